"""Reads the data folder, whose layout is in docs/evaluation.md."""

import json
import lzma
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from evaluation.streams import Record

STREAMS = (
    "congress-2020",
    "reuters-2008",
    "russian-2015",
    "weibo-titles-2021",
    "german-2016",
    "crises-2013",
    "airlines-2015",
)


@dataclass(frozen=True)
class Data:
    folder: Path

    def background(self) -> list[str]:
        return _lines(self.folder / "planted/background.txt.xz")

    def events(self) -> dict[str, list[str]]:
        """Each event's texts."""
        events = json.loads(_text(self.folder / "planted/events.json.xz"))
        return {event["name"]: event["posts"] for event in events}

    def stories(self) -> dict[str, dict[str, list[str]]]:
        """For each source, each story's texts."""
        return dict(json.loads(_text(self.folder / "stories/stories.json.xz")))

    def posts(self, stream: str) -> list[Record]:
        lines = _text(self.folder / f"streams/{stream}.jsonl.xz").split("\n")
        return [json.loads(line) for line in lines if line]


@cache
def _lines(file: Path) -> list[str]:
    return _text(file).split("\n")[:-1]


def _text(file: Path) -> str:
    with lzma.open(file, "rt", encoding="utf-8") as text:
        return text.read()
