"""Small made-up slices, built from texts."""

import random
from datetime import date

import numpy as np

from streamd.counts.rows import DistinctPosts, PastSlice, Rows
from streamd.keys import keys_of
from streamd.model.detect import detect
from streamd.model.rituals import calendar_words
from streamd.model.settings import ModelSettings
from streamd.text.settings import TextSettings
from streamd.text.tokenizer import Tokenizer

TOKENIZER = Tokenizer(TextSettings())
CALENDAR_WORDS = calendar_words(date(2024, 3, 5))
_WORDS = [f"word{rank}" for rank in range(3000)]
_WEIGHTS = np.cumsum([1 / (rank + 10) for rank in range(len(_WORDS))]).tolist()


def rows_of(texts):
    tokens = TOKENIZER.tokenize(texts)
    return Rows(tokens.vocabulary, tokens.words, tokens.starts).take(np.arange(len(texts)))


def history_of(days):
    """From lists of texts, yesterday's first."""
    return [PastSlice(rows_of(texts), days_ago) for days_ago, texts in enumerate(days, 1)]


class Stream:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def chatter(self, posts, words=8):
        return [" ".join(self.rng.choices(_WORDS, cum_weights=_WEIGHTS, k=words)) for _ in range(posts)]

    def event(self, vocabulary, posts, words=3):
        """Posts that each hold some of the event's words among ordinary ones."""
        return [
            f"{' '.join(self.rng.sample(vocabulary.split(), words))} {text}"
            for text in self.chatter(posts, 5)
        ]

    def past(self, days=10, posts=1000):
        return [self.chatter(posts) for _ in range(days)]

    def topics(self, today, past, authors=None, looks=1, **settings):
        """Each topic with its words. `authors` names the author of some texts, or is False for none."""
        texts = self.rng.sample(today, len(today))
        names = [(authors or {}).get(text, f"user{number}") for number, text in enumerate(texts)]
        keys = np.zeros(len(texts), np.uint64) if authors is False else keys_of(names)
        posts = DistinctPosts(rows_of(texts), keys, np.zeros(len(texts), np.int64))
        found = detect(posts, history_of(past), CALENDAR_WORDS, ModelSettings(**settings), looks)
        spelling = TOKENIZER.spell(posts.rows.vocabulary, texts)
        return [(topic, [spelling[key] for key in topic.words.tolist()]) for topic in found]
