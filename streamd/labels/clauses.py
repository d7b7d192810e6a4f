"""Reads English posts for clauses: a subject, its verb and what follows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from streamd.labels import english
from streamd.labels.lexicon import lexicon
from streamd.labels.passage import Passage

MOST_WORDS = 18

# These read the letters of `tagging`. They look ahead, since one clause may lie within another.
_NOUN_PHRASE = "D*+(?:[AN]|R(?=A))*N"
_SUBJECT = f"{_NOUN_PHRASE}(?:[PC]{_NOUN_PHRASE})?"
_CLAUSE = re.compile(
    rf"(?<![DANR])(?=R*+(?P<subject>{_SUBJECT})[R!XM]*+(?P<verb>[VEGB])(?P<rest>[DANRPTBEGC!]*))"
)
_REPORTED = re.compile(rf"W?Q?(?:{_SUBJECT}|I)[RQ]*+[VXM](?P<rest>[DANIRPTBEGXQ!]*)")


@dataclass(frozen=True)
class Clause:
    """Places in a passage."""

    subject: range
    verb: int
    ends: range
    """Where it might end. For "Ana says the dam is safe", that is only after "is"."""


def find_clauses(passage: Passage, parts: str) -> Iterator[Clause]:
    keys = passage.keys
    for found in _CLAUSE.finditer(parts):
        (start, end), verb = found.span("subject"), found.start("verb")
        if (
            _may_open(passage, parts, found.start(), is_gerund=parts[end] == "G")
            and english.IDLE_ADVERBS.issuperset(keys[found.start() : start])
            and keys[start] not in english.POINTING
            and not english.VAGUE.issuperset(keys[start:end])
        ):
            is_reporting = lexicon().verbs[keys[verb]].lemma in english.REPORTING
            reported = _REPORTED.match(parts, verb + 1) if is_reporting else None
            first, limit = reported.span("rest") if reported else (verb, found.end("rest"))
            subject = range(start + (keys[start] in english.ARTICLES), end)
            yield Clause(subject, verb, range(first, min(limit, start + MOST_WORDS)))


def _may_open(passage: Passage, parts: str, first: int, is_gerund: bool) -> bool:
    if is_gerund:  # This kind stands anywhere: "a video of the mayor leaving".
        return parts[first - 1] != "C"
    follows_a_break = parts.endswith((".", ",", "?", "@", ".Q", ",C"), 0, first)
    return follows_a_break or passage.keys[first - 1] in english.BEFORE_A_STATEMENT
