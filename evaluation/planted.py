"""A calm stream with a few known events and some spam, and a score for the words of its topics."""

import math
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from evaluation.streams import (
    WARM_UP_DAYS,
    Draft,
    Events,
    Stream,
    author,
    burst,
    day_at,
    day_of,
    event_by_post,
    ordinary,
    shuffled,
    usual_time,
)

EVENT_SIZES = (15, 300)

_SCORED_DAYS, _QUIET_DAYS, _EVENTS_PER_DAY = 8, 2, 4
_BEST_POSTS, _FEWEST_OWN_WORDS, _OWN_WORD_SHARE = 10, 3, 0.7
_WORD = re.compile(r"\w+")


def generate(
    background: Sequence[str], events: Mapping[str, Sequence[str]], per_day: int, seed: int
) -> Iterator[list[Draft]]:
    """Each day's posts. Volume halves at weekends, and one quiet day and one other carry spam."""
    rng = random.Random(seed)
    texts, unused = shuffled(background, rng), list(events.items())
    rng.shuffle(unused)
    scored = range(WARM_UP_DAYS, WARM_UP_DAYS + _SCORED_DAYS)
    quiet = rng.sample(scored, _QUIET_DAYS)
    eventful = [number for number in scored if number not in quiet]
    with_spam = {quiet[0], rng.choice(eventful)}
    for number in range(scored.stop):
        volume = per_day * rng.uniform(0.9, 1.1) * (0.5 if day_at(number).weekday() >= 5 else 1)
        drafts = ordinary(texts, int(volume), rng)
        for _ in range(_EVENTS_PER_DAY if number in eventful else 0):
            name, posts = unused.pop()
            size = min(len(posts), round(math.exp(rng.uniform(*map(math.log, EVENT_SIZES)))))
            first = rng.randrange(len(posts) - size + 1)
            drafts += burst(posts[first : first + size], name, rng)
        yield drafts + (_spam(rng) if number in with_spam else [])


def _spam(rng: random.Random) -> list[Draft]:
    """One text copied by many accounts, and one account that fills in a template."""
    prize = rng.choice(["sneakers", "headphones", "smartwatch", "voucher"])
    coin = rng.choice(["zorbcoin", "quuxtoken", "glimmerx", "vantacash"])
    copied = f"Claim your {prize} giveaway bundle, retweet and subscribe before midnight"
    copies = [f"{copied} https://t.co/{rng.getrandbits(40):x}" for _ in range(400)]
    varied = [f"{coin} presale airdrop wallet bonus code k{rng.getrandbits(24):x}" for _ in range(200)]
    signed = [(text, author(rng)) for text in copies] + [(text, "promoter") for text in varied]
    return [Draft(usual_time(rng), text, user) for text, user in signed]


class Judge:
    """Tells which of one day's events a list of words describes."""

    def __init__(self, events: Events) -> None:
        self._event_by_post = event_by_post(events)
        self._posts_by_word: dict[str, list[str]] = defaultdict(list)
        self._posts = 0

    def read(self, post_id: str, text: str) -> None:
        self._posts += 1
        for word in set(_WORD.findall(text.lower())):
            self._posts_by_word[word].append(post_id)

    def event_of(self, topic_words: Sequence[str]) -> str | None:
        """The event that has half of the ten best-matching posts, if its posts use most of the words."""
        words = dict.fromkeys(_WORD.findall(" ".join(topic_words).lower()))
        holders = [self._posts_by_word.get(word, []) for word in words]
        match: dict[str, float] = defaultdict(float)
        for rank, ids in enumerate(holders, 1):
            for post_id in ids:
                match[post_id] += math.log(self._posts / len(ids)) / math.sqrt(rank)
        # Ids rise with time, so a tie is broken by their hash.
        best = sorted(match, key=lambda post_id: (-match[post_id], zlib.crc32(post_id.encode())))
        votes = Counter(filter(None, map(self._event_by_post.get, best[:_BEST_POSTS])))
        if not votes or 2 * max(votes.values()) < _BEST_POSTS:
            return None
        [(event, _)] = votes.most_common(1)
        own_words = sum(event in map(self._event_by_post.get, ids) for ids in holders)
        return event if own_words >= max(_FEWEST_OWN_WORDS, _OWN_WORD_SHARE * len(words)) else None


def judges(stream: Stream) -> dict[date, Judge]:
    by_day = {day: Judge(events) for day, events in stream.truth.items()}
    for post in stream.posts():
        if judge := by_day.get(day_of(post)):
            judge.read(post["id"], post["text"])
    return by_day


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    f1: float
    topics_per_found_event: float
    topics_on_quiet_days: int
    found: dict[str, int]
    """The size of each event that a topic describes."""
    missed: dict[str, int]


def score(stream: Stream, topics: Mapping[date, Sequence[Sequence[str]]]) -> Score:
    """`topics` has the top words of each day's topics."""
    verdicts: list[str | None] = []
    found: dict[str, int] = {}
    missed: dict[str, int] = {}
    for day, judge in judges(stream).items():
        described = [judge.event_of(words) for words in topics.get(day, [])]
        verdicts += described
        for name, ids in stream.truth[day].items():
            (found if name in described else missed)[name] = len(ids)
    right = len(verdicts) - verdicts.count(None)
    precision, recall = right / max(len(verdicts), 1), len(found) / (len(found) + len(missed))
    return Score(
        precision=precision,
        recall=recall,
        f1=2 * precision * recall / (precision + recall or 1),
        topics_per_found_event=right / max(len(found), 1),
        topics_on_quiet_days=sum(len(topics.get(day, [])) for day in stream.quiet_days),
        found=found,
        missed=missed,
    )
