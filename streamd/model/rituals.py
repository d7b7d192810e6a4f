"""What is new every day is not news: the date, a counter, and the words that always come with them."""

from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache

import numpy as np
from icu4py.messageformat import MessageFormat

from streamd.arrays import Ints, Keys
from streamd.counts.rows import Rows
from streamd.keys import keys_of
from streamd.model import thresholds
from streamd.model.tables import words_of
from streamd.model.words import Words
from streamd.text.settings import TextSettings
from streamd.text.tokenizer import Tokenizer

_LOCALES = "ar de el en en_GB es fa fil fr he hi id it ja ko nl pl pt ru sv th tr uk zh"
_A_MONDAY = date(2024, 1, 1)


@lru_cache(maxsize=4)
def calendar_words(day: date) -> Keys:
    """The sorted keys of a day's date, of the weekdays and of the numbers that a counter goes through."""
    dates = _written("{0,date,long} {0,date,medium} {0,date,short} {0,date,LLLL y-MM-dd dd.MM.y}", day)
    ordinal = MessageFormat("{0,ordinal}", "en").format({"0": day.day})
    return np.union1d(_every_days_words(), _keys([*dates, ordinal]))


def is_ritual(today: Rows, posts: Ints, words: Words, bursty: Ints) -> bool:
    """Whether the posts have one new word, beside a constant one that is written no more than usual."""
    used, holders = np.unique(words_of(today, posts).indices, return_counts=True)
    is_new = np.isin(used, bursty)
    if np.count_nonzero(is_new & (holders >= thresholds.FORMULA_SHARE * len(posts))) > 1:
        return False
    in_formula = holders >= thresholds.FORMULA * len(posts)
    constant = used[in_formula & ~is_new]
    counts = words.counts[constant]
    # Had the posts come on top of the usual ones, the constant word would have risen by their number.
    is_level = (counts > 0) & (counts - words.expected[constant] < len(posts) / 2)
    is_telling = len(posts) >= thresholds.FORMULA_SHARE * counts
    return bool((in_formula & is_new).any() and (is_level & is_telling).any())


@cache
def _every_days_words() -> Keys:
    weekdays = [name for days in range(7) for name in _written("{0,date,EEEE}", _A_MONDAY + timedelta(days))]
    numbers = range(thresholds.HIGHEST_COUNTER + 1)
    plain, grouped = [f"{number:02}" for number in numbers], [f"{number:,}" for number in numbers[1000:]]
    return np.union1d(_keys(weekdays), keys_of([*plain, *grouped, *(n.replace(",", ".") for n in grouped)]))


def _written(pattern: str, day: date) -> list[str]:
    noon = datetime.combine(day, time(12))  # by the machine's clock, which is the one that ICU formats in
    return [form.format({"0": noon}) for form in _formats(pattern)]


@cache
def _formats(pattern: str) -> list[MessageFormat]:
    return [MessageFormat(pattern, locale) for locale in _LOCALES.split()]


def _keys(texts: list[str]) -> Keys:
    return Tokenizer(TextSettings()).tokenize(texts).vocabulary
