"""Tells whether a post says that something is so, or only passes it on, supposes it or disputes it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from enum import Enum

from streamd.labels import english
from streamd.labels.passage import BREAK, Passage

REACH_OF_A_HEDGE = 4
"""In words."""

_SENTENCE_ENDS = frozenset([BREAK, ".", "!", "?", "\n", "QT"])


class Stance(Enum):
    """Each value is what such a post adds to a phrase's credit."""

    ASSERTS = 1.0
    PASSES_ON = 0.5
    SUPPOSES = 0.0
    DISPUTES = -1.0


class Stances:
    """Towards runs of words in one passage. A run's own words do not count: "it is a hoax" is asserted."""

    def __init__(self, passage: Passage) -> None:
        self._passage = passage
        self._ends = [place for place, token in enumerate(passage.tokens) if token in _SENTENCE_ENDS]
        self._doubts = self._places(english.DOUBTS, by=passage.posts.__getitem__)
        self._conditions = self._places(english.CONDITIONS, by=self._sentence)
        self._attributions = self._places(english.ATTRIBUTIONS, by=self._sentence)

    def towards(self, run: range) -> Stance:
        def is_outside(places: list[int]) -> bool:
            return bool(places) and (min(places) < run.start or max(places) >= run.stop)

        tokens, sentence = self._passage.tokens, self._sentence(run.start)
        if is_outside(self._doubts[self._passage.posts[run.start]]):
            return Stance.DISPUTES
        if tokens[self._ends[sentence]] == "?" or is_outside(self._conditions[sentence]):
            return Stance.SUPPOSES
        if self._is_hedged(run.start):
            return Stance.SUPPOSES
        if tokens[run.start - 1] in english.QUOTES or is_outside(self._attributions[sentence]):
            return Stance.PASSES_ON
        return Stance.ASSERTS

    def _places(self, words: frozenset[str], by: Callable[[int], int]) -> dict[int, list[int]]:
        grouped = defaultdict(list)
        for key in words & self._passage.places.keys():
            for place in self._passage.places[key]:
                grouped[by(place)].append(place)
        return grouped

    def _sentence(self, place: int) -> int:
        return bisect_right(self._ends, place)

    def _is_hedged(self, first: int) -> bool:
        for place in range(first - 1, first - 1 - REACH_OF_A_HEDGE, -1):
            key = self._passage.keys[place]
            if key == BREAK or key in english.HEDGES:
                return key != BREAK
        return False
