"""Events that the real streams are known to hold, and whether each has a topic of its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from evaluation.crowded import A_SECOND_STORY, MOST
from evaluation.replaying import Day, top_words
from evaluation.streams import Record


@dataclass(frozen=True)
class Event:
    name: str
    pattern: str = ""
    """What a post or a topic's top words must hold to name the event, if not just its name."""
    apart_from: tuple[str, ...] = ()
    """Patterns of that day's other news, which need have no topic."""
    most_posts: bool = False
    """Whether its topic must hold most of the posts that name it."""
    once: bool = False
    first: bool = False

    def is_named_in(self, text: str) -> bool:
        return bool(re.search(self.pattern or self.name, text, re.IGNORECASE | re.DOTALL))

    def posts_among(self, posts: Sequence[Record]) -> set[str]:
        return {post["id"] for post in posts if self.is_named_in(post["text"])}


@dataclass(frozen=True)
class Case:
    stream: str
    days: dict[date, tuple[Event, ...]]
    only: tuple[str, str] | None = None
    """A field and its value, which pick a part of the stream."""
    one_story: Event | None = None
    """A subject that runs through the stream."""


_BARRETT = Event("barrett")
_AIG = Event("aig", r"\baig\b")
_ON_HOLD = Event("hold or cancelled", r"\bhold\b|cancelled")

# An event in a stream's first three days has no history to stand out from, and is not listed.
CASES = (
    Case(
        "congress-2020",
        {
            date(2020, 10, 12): (Event("indigenous"),),
            date(2020, 10, 27): (_BARRETT, Event("synagogue")),
            date(2020, 11, 7): (Event("biden", "biden|president-elect"),),
            date(2020, 11, 9): (Event("pfizer", "pfizer|vaccine"),),
            date(2020, 11, 11): (Event("veterans"),),
        },
        one_story=_BARRETT,
    ),
    Case(
        "reuters-2008",
        {
            date(2008, 9, 15): (
                Event("lehman", most_posts=True),
                Event("merrill"),
                _AIG,
                Event("ike", r"\bike\b"),
            ),
            date(2008, 9, 17): (_AIG, Event("hbos"), Event("yemen")),
            date(2008, 9, 26): (Event("wamu", "wamu|washington mutual", apart_from=("bailout",)),),
            date(2008, 9, 29): (Event("wachovia"), Event("fortis"), Event("hypo", r"\bhypo\b")),
            date(2008, 10, 8): (
                Event("iceland"),
                Event("rate cuts", r"^(?=.*\brates?\b)(?=.*\bcuts?\b)", once=True),
            ),
        },
    ),
    Case(
        "russian-2015",
        {date(2015, 11, 14): (Event("париж"),), date(2015, 11, 24): (Event("су-24", "су-?24"),)},
    ),
    Case("weibo-titles-2021", {date(2021, 5, 22): (Event("袁隆平"),), date(2021, 7, 21): (Event("郑州"),)}),
    Case(
        "german-2016",
        {
            date(2016, 7, 21): (Event("merkelmussbleiben", most_posts=True, first=True),),
            date(2016, 7, 22): (Event("münchen"),),
        },
    ),
    Case(
        "crises-2013",
        {
            date(2013, 4, 18): (Event("fertilizer"),),
            date(2013, 4, 19): (Event("mit or watertown", r"\bmit\b|watertown", apart_from=("texas",)),),
        },
    ),
    Case("airlines-2015", {date(2015, 2, 22): (_ON_HOLD,), date(2015, 2, 23): (Event("fleek"),)}),
    Case("airlines-2015", {date(2015, 2, 22): (_ON_HOLD,)}, only=("airline", "US Airways")),
)


@dataclass(frozen=True)
class Verdict:
    event: Event
    words: list[str]
    """Those of the topic that comes closest."""
    faults: list[str]


def judge(events: Sequence[Event], posts: Sequence[Record], day: Day) -> Iterator[Verdict]:
    """`events` and `posts` are those of one day."""
    words = [top_words(topic) for topic in day.result.topics]
    taken: set[int] = set()
    for event in events:
        own = event.posts_among(posts)
        rivals = [*(other for other in events if other != event), *map(Event, event.apart_from)]
        foreign = {rival.name: rival.posts_among(posts) - own for rival in rivals}
        naming = [place for place, each in enumerate(words) if event.is_named_in(" ".join(each))]
        faults = {place: list(_faults(event, place, day.members[place], own, foreign)) for place in naming}
        if free := [place for place in naming if place not in taken]:
            best = min(free, key=lambda place: (len(faults[place]), -len(day.members[place] & own)))
            taken.add(best)
            repeats = [f"told in {len(naming)} topics"] if event.once and len(naming) > 1 else []
            yield Verdict(event, words[best], faults[best] + repeats)
        else:
            yield Verdict(event, [], ["only in another event's topic" if naming else "no topic"])


def _faults(
    event: Event, place: int, members: set[str], own: set[str], foreign: dict[str, set[str]]
) -> Iterator[str]:
    if event.most_posts and len(members & own) <= MOST * len(own):
        yield f"holds {len(members & own):,} of its {len(own):,} posts"
    if event.first and place:
        yield "not the first topic"
    for name, ids in foreign.items():
        if len(members & ids) >= A_SECOND_STORY * len(members):
            yield f"joined with {name}"
