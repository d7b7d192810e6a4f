"""Whether a subject that runs for weeks is one story, with no gap in its curve."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from evaluation.crowded import MOST
from evaluation.replaying import Day
from streamd.message import QuietStory, SliceResult, Topic

_NOTICEABLE_POSTS = 20


@dataclass(frozen=True)
class Score:
    stories: int
    """How many stories the subject's main topic of each day belongs to."""
    gaps: Sequence[date]
    """Days on which the subject is talked about and the curve of its largest story, once begun, is at 0."""


def score(subject: Mapping[date, set[str]], days: Mapping[date, Day]) -> Score:
    """`subject` has the ids of each day's posts that name it."""
    sizes: Counter[str] = Counter()
    starts: dict[str, date] = {}
    for day, own in sorted(subject.items()):
        topics = zip(days[day].result.topics, days[day].members, strict=True)
        about_it = [
            (len(ids & own), topic.story) for topic, ids in topics if len(ids & own) > MOST * len(ids)
        ]
        if about_it:
            posts, story = max(about_it)
            sizes[story] += posts
            starts.setdefault(story, day)
    talked_about = [day for day, own in sorted(subject.items()) if len(own) >= _NOTICEABLE_POSTS]
    if not sizes:
        return Score(0, talked_about)
    [(story, _)] = sizes.most_common(1)
    since = [day for day in talked_about if day >= starts[story]]
    return Score(len(sizes), [day for day in since if not _posts_on_curve(story, days[day].result)])


def _posts_on_curve(story: str, result: SliceResult) -> int:
    entries: list[Topic | QuietStory] = [*result.topics, *result.quiet_stories]
    return sum(entry.posts for entry in entries if entry.story == story)
