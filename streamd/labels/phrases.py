"""Ranks the runs of words that a topic's posts share by how well each would head it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import regex

from streamd.concepts.spelling import term_key
from streamd.labels import edges, english, events
from streamd.labels.passage import BREAK, Passage
from streamd.labels.spelling import spelled
from streamd.labels.stance import Stance, Stances
from streamd.labels.weights import WORDS_OF_THE_GIST, WordWeights
from streamd.text.segmentation import UNSPACED

MOST_WORDS, MOST_CHARACTERS = 12, 74
MOST_CANDIDATES = 100
SUPPORT_POWER = 0.2
"""A phrase that a thirty-second as many posts use must say twice as much."""
EVENT_GAIN = 1.5
WORD_COST = 0.96
ASIDE_COST = 0.87
"""For each word that is not the topic's, and so is what only some post went on to say."""
TAG_COST = 0.85
TAG_BOND = 0.3
"""A hashtag is part of a phrase only if this share of its posts use it so."""
NOT_A_NOUN_COST = 0.6

_SPACE_IN_UNSPACED = regex.compile(rf"(?<={UNSPACED.pattern}) | (?={UNSPACED.pattern})")
# These read the letters of `tagging`.
_STATEMENT = regex.compile("[NR][R!]*[VXM].")
_FINITE = regex.compile("[VXM]")
_VERB_AFTER_A_WORD = regex.compile(".[VXMG]")
_PREDICATE = regex.compile("NX[RN]*A$")

IsNoun = Callable[[str], bool]


@dataclass(frozen=True)
class Phrase:
    words: tuple[str, ...]
    stems: frozenset[str]
    score: float
    """Comparable within one topic."""
    support: float
    """The share of the topic's other posts that use it, once one does."""
    tells_event: bool = False
    asides: int = 0
    """How many of its words are not the topic's."""
    ranks: frozenset[int] = frozenset()
    """Which of the leading top words it holds, counted from 0."""
    is_statement: bool = False
    """Whether it has a subject and a verb."""
    lacks_subject: bool = False
    """Whether it starts on a verb that had one: "wins the vote"."""

    @property
    def gist(self) -> frozenset[int]:
        """Which it holds of the few top words that the topic is most about."""
        return self.ranks.intersection(range(WORDS_OF_THE_GIST))

    @cached_property
    def stands_alone(self) -> bool:
        """Whether it is a headline by itself."""
        return self.is_statement or events.is_occasion(self.text)

    @cached_property
    def text(self) -> str:
        text = " ".join(self.words)
        return text if text.isascii() else _SPACE_IN_UNSPACED.sub("", text)


def find_phrases(
    passage: Passage, parts: str, weights: WordWeights, stances: Stances, is_noun: IsNoun | None
) -> Iterator[Phrase]:
    """The best first. `is_noun` is None in an unknown language."""
    judge = _Judge(passage, parts, weights, stances, is_noun)
    scored = (
        (judge.score(starts, length), starts, length) for starts, length in _shared_runs(passage, weights)
    )
    ranked = sorted((run for run in scored if run[0] > 0), key=lambda run: -run[0])
    # Variants of the best phrase crowd out the lone words, which may be all that fits beside it.
    best = [run for rank, run in enumerate(ranked) if rank < MOST_CANDIDATES or run[2] == 1]
    phrases = [judge.phrase(starts, length, score) for score, starts, length in best]
    phrases = [phrase for phrase in phrases if len(phrase.text) <= MOST_CHARACTERS]
    in_words = {_letters(phrase): phrase for phrase in reversed(phrases) if "#" not in phrase.text}
    for phrase in phrases:  # Words are easier to read than the hashtag that says the same.
        plain = in_words.get(_letters(phrase)) if phrase.text.startswith("#") else None
        yield replace(phrase, words=plain.words, stems=phrase.stems | plain.stems) if plain else phrase


def _letters(phrase: Phrase) -> str:
    return term_key(phrase.text).replace(" ", "")


def _mostly(votes: list[bool]) -> bool:
    return 2 * sum(votes) > len(votes)


def _shared_runs(passage: Passage, weights: WordWeights) -> Iterator[tuple[list[int], int]]:
    """The starts and length of each run that two posts share, or a lone word of the topic.

    A run ends on a content word, and starts on one or on an opener.
    """
    wanted = (places for key, places in passage.places.items() if len(places) > 1 or key in weights.topical)
    runs = [[place for place in places if passage.is_content[place]] for places in wanted]
    yield from ((starts, 1) for starts in runs if starts and passage.keys[starts[0]] in weights.topical)
    runs += [places for key, places in passage.places.items() if key in english.OPENERS]
    runs = [starts for starts in runs if len(starts) > 1]
    for length in range(2, MOST_WORDS + 1):
        longer: dict[tuple[int, str], list[int]] = defaultdict(list)
        for run, starts in enumerate(runs):
            for start in starts:
                key = passage.keys[start + length - 1]
                if key != BREAK and key not in english.NOT_IN_A_HEADLINE:
                    longer[run, key].append(start)
        runs = [starts for starts in longer.values() if passage.posts[starts[0]] != passage.posts[starts[-1]]]
        yield from ((starts, length) for starts in runs if passage.is_content[starts[0] + length - 1])


class _Judge:
    """A good phrase holds the topic's weighty words and its event, is used by many posts, and is whole."""

    def __init__(
        self, passage: Passage, parts: str, weights: WordWeights, stances: Stances, is_noun: IsNoun | None
    ) -> None:
        self._passage, self._parts, self._weights = passage, parts, weights
        self._stances, self._is_noun = stances, is_noun
        reach_of_tags = {
            weights.stems[tag]: weights.reach[tag] for tag in sorted(passage.tags & weights.topical)
        }
        self._outshone = {
            key
            for key in weights.topical - passage.tags
            if reach_of_tags.get(weights.stems[key], 0) > 2 * weights.reach[key]
        }
        """Words whose weight is a hashtag's: "name" beside #MyNameIs."""
        self._opening = cache(partial(edges.opening, passage))
        self._closing = cache(partial(edges.closing, passage))

    def score(self, starts: list[int], length: int) -> float:
        passage, weights = self._passage, self._weights
        keys = self._content_keys(starts[0], length)
        if weights.topical.isdisjoint(keys) or (length == 1 and keys[0] in self._outshone):
            return 0
        said = [stem for key in keys if key not in english.VAGUE for stem in weights.stems[key]]
        support = passage.post_count(starts) / passage.post_total
        tags = [key for key in keys if key in passage.tags]
        if (
            len(set(said)) < len(said)
            or all(key in english.VAGUE or len(key) < 2 or not any(map(str.isalpha, key)) for key in keys)
            or any(support < TAG_BOND * weights.reach[tag] for tag in tags)
        ):
            return 0
        asides = sum(key not in weights.topical for key in keys)
        cost = WORD_COST**length * TAG_COST ** len(tags) * ASIDE_COST**asides
        gain = EVENT_GAIN if len(keys) > 1 and not weights.events.isdisjoint(keys) else 1
        weight = weights.of(range(starts[0], starts[0] + length))
        return float(weight * support**SUPPORT_POWER * gain * cost * self._wholeness(starts, length))

    def phrase(self, starts: list[int], length: int, score: float) -> Phrase:
        keys = self._content_keys(starts[0], length)
        said = self._weights.said(range(starts[0], starts[0] + length))
        others = self._passage.post_total - 1
        return Phrase(
            spelled(self._passage, starts, length),
            said,
            score,
            support=(self._passage.post_count(starts) - 1) / others if others else 1,
            tells_event=not self._weights.events.isdisjoint(keys),
            asides=sum(key not in self._weights.topical for key in keys),
            ranks=self._weights.ranks(said),
            is_statement=_mostly([bool(_STATEMENT.search(self._parts, at, at + length)) for at in starts]),
            lacks_subject=_mostly([self._parts[start] == "V" for start in starts]),
        )

    def _wholeness(self, starts: list[int], length: int) -> float:
        passage, first = self._passage, starts[0]
        opening = sum(map(self._opening, starts)) / len(starts)
        closing = sum(self._closing(start + length - 1) for start in starts) / len(starts)
        if not all(passage.is_content[first : first + length]):
            opening **= 2  # A clause, unlike a name, is spoilt by losing its start.
            if edges.lacks_its_verb(passage, starts, length):
                opening *= edges.EVEN
        keys = passage.keys[first : first + length]
        parts = self._parts[first : first + length]
        if length > 1 and (any(map(events.is_verb, keys)) or _VERB_AFTER_A_WORD.search(parts)):
            opening *= self._credit(starts, length)
        if _FINITE.search(parts) and all(self._parts[start + length] in "VXM" for start in starts):
            closing *= edges.CUT  # Its last noun is the next verb's subject.
        if parts[-1] == "R" and keys[-1].endswith("ly"):
            return 0
        if _PREDICATE.search(parts) or (
            self._names_a_thing(keys[-1]) and english.MODALS.isdisjoint(keys[-2:])
        ):
            return opening * closing
        return opening * closing**2 * NOT_A_NOUN_COST if length > 1 else 0

    def _credit(self, starts: list[int], length: int) -> float:
        """How far the posts stand behind a run with a verb. A denial harms nobody, whoever made it."""
        stances = [self._stances.towards(range(start, start + length)) for start in starts]
        if not english.DENIALS.isdisjoint(self._passage.keys[starts[0] : starts[0] + length]):
            stances = [each if each is Stance.SUPPOSES else Stance.ASSERTS for each in stances]
        return max(sum(each.value for each in stances), 0) / len(starts)

    def _names_a_thing(self, key: str) -> bool:
        if not self._is_noun or key in self._passage.tags or not key.isalpha():
            return True
        return self._passage.is_name(key) or events.is_noun(key) or self._is_noun(key)

    def _content_keys(self, start: int, length: int) -> list[str]:
        passage = self._passage
        return [passage.keys[place] for place in range(start, start + length) if passage.is_content[place]]
