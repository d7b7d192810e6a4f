"""Finds the posts that make the same statement as a clause, whatever their words between."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from streamd.labels import english
from streamd.labels.clauses import Clause
from streamd.labels.lexicon import lexicon
from streamd.labels.passage import Passage
from streamd.labels.stance import Stance, Stances
from streamd.labels.weights import WordWeights

REACH_OF_A_SUBJECT, REACH_OF_A_DENIAL = 8, 3
"""In words before the verb."""

_COMPLEMENT = re.compile("[^.?,VW]{0,16}")
_REPORT = re.compile("[^.?]{0,16}")


class Echo(NamedTuple):
    """A post that gives a clause's subject its verb, in any form, and denies it only if the clause does."""

    post: int
    verb: int
    objects: frozenset[str]
    """The stems of the numbers and the main nouns after the verb."""


class Agreement:
    def __init__(self, passage: Passage, parts: str, weights: WordWeights, stances: Stances) -> None:
        self._passage, self._parts, self._weights, self._stances = passage, parts, weights, stances
        self._places: dict[str, list[int]] = defaultdict(list)
        """Of the verbs, by meaning."""
        for key in sorted(passage.places.keys() & lexicon().verbs.keys()):
            self._places[_meaning(key)] += passage.places[key]
        self._echoes = cache(self._find_echoes)

    def echoes(self, clause: Clause) -> list[Echo]:
        """One for each post. There are none if most only pass it on, or half as many posts dispute it."""
        passage, weights = self._passage, self._weights
        content = [passage.keys[place] for place in clause.subject if passage.is_content[place]]
        if not content:
            return []
        subject = weights.stems[content[-1]]
        if not (passage.is_name(content[-1]) and passage.words[clause.subject[-1]].istitle()):
            subject |= weights.stems[max(content, key=weights.weight.__getitem__)]
        return self._echoes(subject, _meaning(passage.keys[clause.verb]), self._is_denied(clause.verb))

    def objects(self, places: Iterable[int]) -> frozenset[str]:
        """The stems of the numbers and main nouns: those of "12" and "shares" in "12 Zork shares"."""
        parts, keys = self._parts, self._passage.keys
        return self._weights.said(
            place
            for place in places
            if parts[place] == "N" and (parts[place + 1] != "N" or any(map(str.isdigit, keys[place][:2])))
        )

    def _find_echoes(self, subject: frozenset[str], meaning: str, is_denied: bool) -> list[Echo]:
        echoes, asserting, disputing = {}, 0, set()
        for verb in self._places[meaning]:
            post, start = self._passage.posts[verb], self._subject_before(verb, subject)
            if start is None or post in echoes:
                continue
            rest = (_REPORT if meaning in english.REPORTING else _COMPLEMENT).match(self._parts, verb + 1)
            run = range(start, rest.end() if rest else verb + 1)
            stance = self._stances.towards(run)
            if self._is_denied(verb) != is_denied or stance is Stance.DISPUTES:
                disputing.add(post)
            elif stance is not Stance.SUPPOSES:
                echoes[post] = Echo(post, verb, self.objects(range(verb + 1, run.stop)))
                asserting += stance is Stance.ASSERTS
        stands = 2 * len(disputing - echoes.keys()) < len(echoes) <= 2 * asserting
        return list(echoes.values()) if stands else []

    def _is_denied(self, verb: int) -> bool:
        return not english.DENIALS.isdisjoint(self._passage.keys[max(verb - REACH_OF_A_DENIAL, 0) : verb])

    def _subject_before(self, verb: int, subject: frozenset[str]) -> int | None:
        for place in range(verb - 1, verb - 1 - REACH_OF_A_SUBJECT, -1):
            if self._parts[place] in ".?":
                break
            if not subject.isdisjoint(self._weights.stems.get(self._passage.keys[place], ())):
                return place
        return None


def _meaning(verb: str) -> str:
    lemma = lexicon().verbs[verb].lemma
    return "say" if lemma in english.SAYING else lemma
