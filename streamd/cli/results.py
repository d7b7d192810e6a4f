"""Results on a terminal."""

from datetime import datetime, timedelta

import click
from rich.text import Text

from streamd.cli.terminal import json_line, out, printable
from streamd.message import SliceResult, Topic
from streamd.pipeline.provisional import LiveUpdate
from streamd.pipeline.settings import SliceSettings
from streamd.volume import loudness

_QUOTE_LENGTH = 200


def slice_name(start: datetime, settings: SliceSettings) -> str:
    whole_days = settings.length >= timedelta(days=1)
    return f"{start.astimezone(settings.timezone):%a %Y-%m-%d{'' if whole_days else ' %H:%M'}}"


class ResultPrinter:
    def __init__(self, settings: SliceSettings, as_json: bool) -> None:
        self._settings, self._as_json = settings, as_json
        self._seen_early: set[str] = set()

    def print(self, result: SliceResult) -> None:
        if self._as_json:
            click.echo(json_line(result.model_dump_json()).encode())
        elif isinstance(result, LiveUpdate):
            self._print_first_sightings(result)
        else:
            self._print_slice(result)

    def _print_first_sightings(self, update: LiveUpdate) -> None:
        if update.status != "provisional":
            self._seen_early.clear()
            return
        for topic in update.topics:
            if topic.story not in self._seen_early:
                self._seen_early.add(topic.story)
                moment = f"{update.as_of.astimezone(self._settings.timezone):%a %Y-%m-%d %H:%M}"
                size = f"  {topic.posts:,} posts so far"
                out.print(
                    Text.assemble(
                        (f"{moment}  provisional  ", "yellow"), printable(topic.label), (size, "dim")
                    )
                )

    def _print_slice(self, result: SliceResult) -> None:
        topics, loud = len(result.topics), loudness(result)
        notes = [f"{result.posts.total:,} posts", *([loud] if loud else [])]
        if result.status == "warming_up":
            notes.append("warming up")
        elif topics:
            notes.append(f"{topics} topic{'s' * (topics > 1)}")
        else:
            notes.append("no topic stands out" if loud else "nothing out of the ordinary")
        if result.revision > 1:
            notes.append(f"revision {result.revision}")
        name = slice_name(result.slice.start, self._settings)
        out.print(Text.assemble((name, "bold"), ("  " + " · ".join(notes), "" if topics or loud else "dim")))
        for rank, topic in enumerate(result.topics, 1):
            _print_topic(rank, topic, self._settings)
        if topics:
            out.print()


def _print_topic(rank: int, topic: Topic, settings: SliceSettings) -> None:
    evidence = [f"{topic.posts:,} posts, {topic.expected_posts:,.1f} expected"]
    evidence += [
        f"{count:,} {name}" for name, count in (("authors", topic.authors), ("copies", topic.copies)) if count
    ]
    since = f"  since {slice_name(topic.story_start, settings)}" * (topic.story_status == "continuing")
    lines = [
        Text.assemble((printable(topic.label), "bold cyan"), (since, "yellow")),
        Text(printable(" ".join(word.word for word in topic.words))),
        Text(" · ".join(evidence), "dim"),
    ]
    if topic.examples and topic.examples[0].text:
        quote = Text(printable(topic.examples[0].text), "italic dim")
        quote.truncate(_QUOTE_LENGTH, overflow="ellipsis")
        lines.append(Text.assemble("“", quote, "”"))
    out.print()
    margin = f"{rank:>3}. "
    for line in lines:
        for part in line.wrap(out, out.width - len(margin)):
            part.rstrip()
            out.print(Text(margin) + part)
            margin = " " * len(margin)
