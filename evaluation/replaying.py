"""Runs a stream through the library, and keeps each day's topics with their posts."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from evaluation.streams import Record
from streamd import Settings, SliceResult, replay
from streamd.message import Topic

_TOP_WORDS = 10


@dataclass(frozen=True)
class Day:
    result: SliceResult
    members: list[set[str]]
    """For each of its topics, the ids of the posts assigned to it."""


def replay_days(source: Path | Iterable[Record], settings: Settings) -> dict[date, Day]:
    days = {}
    for result in replay(source, settings, assignments=True):
        members: dict[str, set[str]] = {topic.id: set() for topic in result.topics}
        for assignment in result.assignments:
            members[assignment.topic].add(assignment.id)
        days[result.slice.start.date()] = Day(result, list(members.values()))
    return days


def top_words(topic: Topic) -> list[str]:
    return [word.word for word in topic.words[:_TOP_WORDS]]
