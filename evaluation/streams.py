"""What generated streams share: who posts when, and the files that hold the posts and the truth."""

import json
import math
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

FIRST_DAY = date(2024, 3, 1)
WARM_UP_DAYS = 10
DAY_S, HOUR_S = 86_400, 3_600

_AUTHORS = 200_000
_FIRST_ID = 1_700_000_000_000_000_001
_RETWEET_MARK = re.compile(r"\bRT\b:? ?(@user:? ?)?")  # common in the events, rare in the background

Record = dict[str, str]
"""A post in the plain input form."""
Events = dict[str, list[str]]
"""The ids of each event's posts."""


class Draft(NamedTuple):
    """A post that has no id or day yet."""

    second: float
    text: str
    user: str
    event: str | None = None

    def record(self, post_id: str, day: date) -> Record:
        minutes, second = divmod(int(self.second), 60)
        time = f"{day}T{minutes // 60:02}:{minutes % 60:02}:{second:02}Z"
        return {"id": post_id, "created_at": time, "text": self.text, "user": self.user}


@dataclass(frozen=True)
class Stream:
    file: Path
    truth: dict[date, Events]
    """Every day after the warm-up. A quiet day has no events."""

    @classmethod
    def kept_in(cls, folder: Path, days: Iterable[list[Draft]]) -> Self:
        """Writes the days, unless the folder has them from an earlier run."""
        file, truth_file = folder / "stream.jsonl", folder / "truth.json"
        if not truth_file.exists():
            folder.mkdir(parents=True, exist_ok=True)
            truth_file.write_text(json.dumps(_write(file, days)))
        truth = json.loads(truth_file.read_text())
        return cls(file, {date.fromisoformat(day): events for day, events in truth.items()})

    @property
    def quiet_days(self) -> list[date]:
        return [day for day, events in self.truth.items() if not events]

    def posts(self) -> Iterator[Record]:
        with self.file.open(encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def _write(file: Path, days: Iterable[list[Draft]]) -> dict[str, Events]:
    truth: dict[str, Events] = {}
    ids, encode = map(str, count(_FIRST_ID)), json.JSONEncoder(ensure_ascii=False).encode
    with file.open("w", encoding="utf-8") as out:
        for number, drafts in enumerate(days):
            day = day_at(number)
            events: Events = {}
            for draft, post_id in zip(sorted(drafts, key=lambda draft: draft.second), ids, strict=False):
                out.write(encode(draft.record(post_id, day)) + "\n")
                if draft.event:
                    events.setdefault(draft.event, []).append(post_id)
            if number >= WARM_UP_DAYS:
                truth[day.isoformat()] = events
    return truth


def day_at(number: int) -> date:
    return FIRST_DAY + timedelta(days=number)


def day_of(post: Record) -> date:
    return date.fromisoformat(post["created_at"][:10])


def event_by_post(events: Events) -> dict[str, str]:
    return {post_id: name for name, ids in events.items() for post_id in ids}


def shuffled(texts: Sequence[str], rng: random.Random) -> Iterator[str]:
    """Every text once, then splices of two with a long tail of new words. Shuffling leaves no burst."""
    yield from rng.sample(texts, len(texts))
    while True:
        head, tail = rng.choice(texts).split(), rng.choice(texts).split()
        new = [f"w{int(math.exp(rng.uniform(8, 20))):x}"] if rng.random() < 0.2 else []
        yield " ".join(head[: len(head) // 2] + new + tail[len(tail) // 2 :])


def ordinary(texts: Iterator[str], posts: int, rng: random.Random) -> list[Draft]:
    return [Draft(usual_time(rng), next(texts), author(rng)) for _ in range(posts)]


def burst(texts: Sequence[str], event: str, rng: random.Random, onset: float | None = None) -> list[Draft]:
    """An event that starts at `onset`, or else at an hour of its own, and fades."""
    onset = rng.uniform(0, 18 * HOUR_S) if onset is None else onset
    delays = sorted(rng.expovariate(1 / (2 * HOUR_S)) % (DAY_S - onset) for _ in texts)
    return [
        Draft(onset + delay, _RETWEET_MARK.sub("", text), author(rng), event)
        for delay, text in zip(delays, texts, strict=True)
    ]


def usual_time(rng: random.Random) -> float:
    """A second of the day, most often in the evening."""
    return rng.uniform(0, DAY_S) if rng.random() < 0.4 else rng.triangular(0, DAY_S, 19 * HOUR_S)


def author(rng: random.Random) -> str:
    return f"u{rng.randrange(_AUTHORS)}"


def made_up_word(rng: random.Random) -> str:
    return "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3))
