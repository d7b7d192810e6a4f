"""The geometry of the timeline: a column for each slice, and a ridge for each story."""

from collections import Counter
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from streamd.web.archive import Archive, Story

HEIGHT = 100
"""Drawings are this high, and each column is one unit wide."""


class Bar(NamedTuple):
    position: int
    height: float


class Ridge(NamedTuple):
    story: Story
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

    def ridges(self) -> list[Ridge]:
        """Largest first, all on one scale."""
        stories = sorted(self.archive.stories_in(self.positions).values(), key=lambda story: -story.posts)
        tallest = max((story.peak.topic.posts for story in stories), default=0)
        return [Ridge(story, self.outline(story, tallest)) for story in stories]

    def outline(self, story: Story, tallest: int) -> str:
        """An SVG path. Heights go by square root, so that a small story still shows beside a huge one."""
        posts = Counter({chapter.position: chapter.topic.posts for chapter in story.chapters})
        first, last = min(posts), max(posts)
        x, y = first - self.positions.start - 0.5, HEIGHT
        path = [f"M{x} {y}"]
        for position in range(first, last + 2):
            next_y = round(HEIGHT * (1 - 0.95 * sqrt(posts[position] / max(1, tallest))))
            path.append(f"C{x + 0.5:g} {y} {x + 0.5:g} {next_y} {x + 1} {next_y}")
            x, y = x + 1, next_y
        return "".join(path)


def window_of(archive: Archive, position: int, columns: int) -> Timeline:
    """Windows are counted back from the newest slice, so that stepping through slices seldom moves one."""
    count = len(archive.results)
    start = max(0, count - ((count - 1 - position) // columns + 1) * columns)
    return Timeline(archive, range(start, min(count, start + columns)))


def around(archive: Archive, story: Story, margin: int = 3) -> Timeline:
    first, last = story.chapters[0].position, story.chapters[-1].position
    return Timeline(archive, range(max(0, first - margin), min(len(archive.results), last + margin + 1)))
