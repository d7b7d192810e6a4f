"""Made-up chatter with a daily ritual and no news."""

import random
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import accumulate

from evaluation.streams import DAY_S, Draft, Record, made_up_word

RITUALS = ("wordle", "morning")

_FIRST_DAY, _DAYS = date(2024, 3, 4), 16
_WORDS, _AUTHORS = 3000, 5000


def generate(ritual: str, seed: int) -> Iterator[Record]:
    rng = random.Random(seed)
    words = [made_up_word(rng) for _ in range(_WORDS)]
    weights = list(accumulate(1 / (rank + 10) for rank in range(_WORDS)))

    def chat(fewest: int, most: int) -> str:
        return " ".join(rng.choices(words, cum_weights=weights, k=rng.randint(fewest, most)))

    for number in range(_DAYS):
        day = _FIRST_DAY + timedelta(days=number)
        texts = [chat(6, 14) for _ in range(400)]
        if ritual == "wordle":
            grid = "⬛🟨⬛⬛⬛\n🟩🟩🟩🟩🟩"
            texts += [f"Wordle {800 + number} {rng.randint(2, 6)}/6\n{grid}\n{chat(0, 6)}" for _ in range(40)]
        else:
            texts += [f"Good morning! Happy {day:%A} {chat(2, 6)}" for _ in range(30)]
        for place, text in enumerate(texts):
            draft = Draft(rng.randrange(DAY_S), text, f"u{rng.randrange(_AUTHORS)}")
            yield draft.record(f"{number}-{place}", day)
