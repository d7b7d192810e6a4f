"""The geometry of the timeline: a column for each slice, and a ridge for each story."""

from collections import Counter
from dataclasses import dataclass, replace
from math import sqrt
from typing import NamedTuple

from streamd.web.archive import Archive, Point, Story

HEIGHT = 100
"""Drawings are this high, and each column is one unit wide."""


class Bar(NamedTuple):
    position: int
    height: float


class Ridge(NamedTuple):
    story: Story
    label: str
    first: int
    """The position at which it first rises."""
    posts: int
    path: str


@dataclass(frozen=True)
class Timeline:
    archive: Archive
    positions: range

    def bars(self) -> list[Bar]:
        """How many posts each slice had."""
        posts = {position: self.archive.results[position].posts.total for position in self.positions}
        most = max(1, *posts.values())
        return [Bar(position, round(HEIGHT * count / most, 1)) for position, count in posts.items()]

    def points(self, story: Story) -> list[Point]:
        """Where it has a topic or matching posts, oldest first."""
        return sorted(point for point in story.points.values() if point.position in self.positions)

    def ridges(self) -> list[Ridge]:
        """All on one scale. The largest bursts come first, so that old stories do not crowd out the news."""
        curves = [
            (story, points) for story in self.archive.stories.values() if (points := self.points(story))
        ]
        curves.sort(key=lambda curve: (-sum(p.posts for p in curve[1] if p.has_topic), -_posts(curve[1])))
        tallest = max((point.posts for _, points in curves for point in points), default=0)
        return [
            Ridge(story, self._label(story), points[0].position, _posts(points), self.outline(story, tallest))
            for story, points in curves
        ]

    def outline(self, story: Story, tallest: int) -> str:
        """An SVG path. Heights go by square root, so that a small story still shows beside a huge one."""
        posts = Counter({point.position: point.posts for point in self.points(story)})
        first, last = min(posts), max(posts)
        x, y = first - self.positions.start - 0.5, HEIGHT
        path = [f"M{x} {y}"]
        for position in range(first, last + 2):
            next_y = round(HEIGHT * (1 - 0.95 * sqrt(posts[position] / max(1, tallest))))
            path.append(f"C{x + 0.5:g} {y} {x + 0.5:g} {next_y} {x + 1} {next_y}")
            x, y = x + 1, next_y
        return "".join(path)

    def _label(self, story: Story) -> str:
        """That of its largest topic in these slices, if it has one here."""
        chapters = [chapter for chapter in story.chapters if chapter.position in self.positions]
        return replace(story, chapters=chapters or story.chapters).label


def _posts(points: list[Point]) -> int:
    return sum(point.posts for point in points)


def window_of(archive: Archive, position: int, columns: int) -> Timeline:
    """Windows are counted back from the newest slice, so that stepping through slices seldom moves one."""
    count = len(archive.results)
    start = max(0, count - ((count - 1 - position) // columns + 1) * columns)
    return Timeline(archive, range(start, min(count, start + columns)))


def around(archive: Archive, story: Story, margin: int = 3) -> Timeline:
    first, last = min(story.points), max(story.points)
    return Timeline(archive, range(max(0, first - margin), min(len(archive.results), last + margin + 1)))
