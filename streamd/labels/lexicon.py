"""What an English word can be in a sentence. The knowledge base's build writes the lists."""

import json
from dataclasses import dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from typing import NamedTuple

LEXICON = Path(__file__).with_name("lexicon.json")


class Form(Enum):
    BARE = "take"
    PRESENT = "takes"
    PAST = "took"
    PARTICIPLE = "taken"
    GERUND = "taking"


class Verb(NamedTuple):
    lemma: str
    form: Form
    """`PAST` where the participle is spelled the same."""
    share: float
    """How often the lemma is a verb: nearly always for "announce", seldom for "house"."""


@dataclass(frozen=True)
class Lexicon:
    verbs: dict[str, Verb]
    """By each of their forms."""
    adjectives: frozenset[str]
    adverbs: frozenset[str]


@cache
def lexicon() -> Lexicon:
    lists = json.loads(LEXICON.read_text("utf-8"))
    verbs: dict[str, Verb] = {}
    for lemma, listing in lists["verbs"].items():
        share, *inflected = listing.split()
        for word, form in zip([lemma, *inflected], Form, strict=True):
            # "left" and "found" are past tenses before they are verbs of their own.
            if word not in verbs or (verbs[word].lemma == word != lemma):
                verbs[word] = Verb(lemma, form, float(share))
    return Lexicon(verbs, frozenset(lists["adjectives"].split()), frozenset(lists["adverbs"].split()))
