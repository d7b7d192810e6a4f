"""Results arranged for reading: by slice, by story and by word."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

import regex

from streamd.message import SliceResult, Topic

_MARKS = regex.compile(r"\p{M}")


class Chapter(NamedTuple):
    """A story in one slice."""

    position: int
    result: SliceResult
    topic: Topic


class Point(NamedTuple):
    """A story's posts in one slice, bursting or not."""

    position: int
    posts: int
    has_topic: bool


@dataclass
class Story:
    id: str
    number: int
    """Its place in the order of appearance."""
    chapters: list[Chapter] = field(default_factory=list)
    """Oldest first."""
    points: dict[int, Point] = field(default_factory=dict)
    """By position, the slices in which it has a topic or matching posts."""

    @property
    def quiet(self) -> list[Point]:
        return [point for point in self.points.values() if not point.has_topic]

    def at(self, position: int) -> Point:
        return self.points.get(position, Point(position, 0, False))

    @property
    def peak(self) -> Chapter:
        return max(self.chapters, key=lambda chapter: chapter.topic.posts)

    @property
    def label(self) -> str:
        return self.peak.topic.label

    @property
    def posts(self) -> int:
        return sum(chapter.topic.posts for chapter in self.chapters)

    @property
    def searchable(self) -> str:
        terms: list[str] = []
        for *_, topic in self.chapters:
            terms += [topic.label, *(w.word for w in topic.words), *(c.concept for c in topic.concepts)]
        return _fold(" ".join(terms))


class Archive:
    def __init__(self, results: Sequence[SliceResult]) -> None:
        """Of two results for one slice, the later is kept, unless it is provisional."""
        by_start: dict[datetime, SliceResult] = {}
        for result in results:
            if result.status != "provisional" or result.slice.start not in by_start:
                by_start[result.slice.start] = result
        self.results = [by_start[start] for start in sorted(by_start)]

    @cached_property
    def stories(self) -> dict[str, Story]:
        """Those that have a kept topic, in order of appearance."""
        stories: dict[str, Story] = {}
        for position, result in enumerate(self.results):
            for topic in result.topics:
                story = stories.setdefault(topic.story, Story(topic.story, len(stories)))
                story.chapters.append(Chapter(position, result, topic))
                story.points[position] = Point(position, topic.posts, True)
        for position, result in enumerate(self.results):
            for quiet in result.quiet_stories:
                if quiet.story in stories:
                    stories[quiet.story].points.setdefault(position, Point(position, quiet.posts, False))
        return stories

    def curve(self, story: Story) -> list[Point]:
        """A point for each kept slice from the story's first on, though that one may have expired."""
        first, _, topic = story.chapters[0]
        if topic.story_status == "continuing":
            first = bisect_left(self.results, topic.story_start, hi=first, key=lambda r: r.slice.start)
        return [story.at(position) for position in range(first, len(self.results))]

    def related(self, story: Story) -> list[Story]:
        """The kept stories that it names, or that name it, in order of appearance."""
        return sorted(
            map(self.stories.__getitem__, self._relations.get(story.id, ())), key=lambda s: s.number
        )

    @cached_property
    def _relations(self) -> dict[str, set[str]]:
        relations = defaultdict(set)
        for topic in (topic for result in self.results for topic in result.topics):
            for other in topic.related:
                if other in self.stories and other != topic.story:
                    relations[topic.story].add(other)
                    relations[other].add(topic.story)
        return relations

    def position_at(self, moment: datetime) -> int | None:
        spans = enumerate(result.slice for result in self.results)
        return next((position for position, span in spans if span.start <= moment < span.end), None)

    def topic(self, name: str) -> tuple[SliceResult, int] | None:
        """The result that has a topic, and the topic's place in it."""
        places = (
            (result, at) for result in self.results for at, t in enumerate(result.topics) if t.id == name
        )
        return next(places, None)

    def search(self, query: str) -> list[Story]:
        """The stories whose labels, words and concepts hold every word of the query, latest first."""
        found = list(self.stories.values())
        if wanted := _fold(query).split():
            found = [story for story in found if all(map(story.searchable.__contains__, wanted))]
        return sorted(found, key=lambda story: -story.chapters[-1].position)


def _fold(text: str) -> str:
    """Without case or accents. The script of a saved page folds a query in the same way."""
    return (text if text.isascii() else _MARKS.sub("", normalize("NFKD", text))).upper()
