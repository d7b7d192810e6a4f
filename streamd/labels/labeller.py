"""Puts a topic's phrases and their concepts together as a label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from streamd.concepts.api import Group
from streamd.concepts.file import load
from streamd.concepts.settings import ConceptSettings
from streamd.concepts.spotting import find_terms
from streamd.concepts.terms import Entry, look_up
from streamd.labels import events
from streamd.labels.charges import Charges
from streamd.labels.followers import distinct
from streamd.labels.headline import headline
from streamd.labels.mentions import Mention, find_mentions
from streamd.labels.passage import Passage
from streamd.labels.phrases import Phrase, find_phrases
from streamd.labels.senses import Senses
from streamd.labels.stance import Stances
from streamd.labels.statements import find_statements
from streamd.labels.stems import stems
from streamd.labels.tagging import parts_of_speech
from streamd.labels.weights import WordWeights
from streamd.labels.wording import Wording

MOST_POSTS = 80
MOST_TOP_WORDS = 15
PHRASES_READ = 8
"""How many phrases give concepts, and context to each other."""
KNOWN_SHARE = 0.75
"""A word or two of any language pass for known terms, but not this share of a topic's top words."""
NO_WORDS = "(no label)"


@dataclass(frozen=True)
class Label:
    text: str
    """Never empty."""
    concepts: list[Group]
    """The sure concepts of the topic's phrases. A score is a share against the next best reading."""


@dataclass(frozen=True)
class _Reading:
    mention: Mention
    concept: str
    confidence: float


class Labeller:
    """Labels topics. It opens the knowledge base once, and is safe to share between threads."""

    def __init__(self, settings: ConceptSettings) -> None:
        self._settings = settings
        self._knowledge = load(settings.knowledge_base)
        self._wording = Wording.shipped()
        self._is_noun = lru_cache(maxsize=1 << 14)(self._finds_term)

    def label(self, words: Sequence[tuple[str, float]], texts: Sequence[str]) -> Label:
        """`words` are the top words with their φ, strongest first; `texts` the posts, most typical first."""
        words = [(word, weight) for word, weight in words[:MOST_TOP_WORDS] if word.strip()]
        passage = Passage(texts[:MOST_POSTS] or [", ".join(word for word, _ in words)])
        is_known = self._knows_language(passage, words)
        parts, stances = parts_of_speech(passage), Stances(passage)
        weights, charges = WordWeights(passage, parts, words), Charges(passage, self._wording)

        def is_decent(phrase: Phrase) -> bool:
            return not any(map(self._wording.offends, phrase.words)) and charges.are_shared([phrase])

        found = find_phrases(passage, parts, weights, stances, self._is_noun if is_known else None)
        last_resorts = (Phrase((word,), stems(word), 0, 0) for word, _ in words)
        decent = list(filter(is_decent, chain(found, last_resorts)))
        statements = filter(
            is_decent, find_statements(passage, parts, weights, stances) if passage.is_english else []
        )
        chosen = headline(decent, statements, charges.are_shared)
        phrases = list(islice(distinct(chosen, decent), PHRASES_READ))
        readings = list(self._read(passage, phrases)) if is_known else []
        return Label(_written(chosen, readings) or NO_WORDS, _grouped(readings))

    def _finds_term(self, word: str) -> bool:
        return any(isinstance(found, Entry) for found in find_terms(self._knowledge, word))

    def _knows_language(self, passage: Passage, words: Sequence[tuple[str, float]]) -> bool:
        if passage.is_english:
            return True
        return sum(look_up(self._knowledge, word) is not None for word, _ in words) > KNOWN_SHARE * len(words)

    def _read(self, passage: Passage, phrases: list[Phrase]) -> Iterator[_Reading]:
        mentions = [each for phrase in phrases for each in find_mentions(self._knowledge, passage, phrase)]
        senses = Senses(self._knowledge, [mention.entry for mention in mentions], self._settings)
        for mention in mentions:
            if sense := senses.concept(mention.entry, mention.cases):
                concept = self._knowledge.concept_name(sense[0])
                if self._wording.allows_concept(concept):
                    yield _Reading(mention, concept, sense[1])


def _written(phrases: list[Phrase], readings: list[_Reading]) -> str:
    """Each phrase with the concept of the term that ends it, unless the label has that word already."""
    said = {stem for phrase in phrases for stem in phrase.stems}
    parts = []
    for phrase in phrases:
        concept = _closing_concept(phrase, readings)
        if concept and said.isdisjoint(stems(concept)):
            said |= stems(concept)
            parts.append(f"{phrase.text} ({concept})")
        else:
            parts.append(phrase.text)
    # After a sentence, a comma would make the next name stand for its last one.
    text = ("; " if phrases and phrases[0].is_statement else ", ").join(parts)
    return text[0].upper() + text[1:] if text and text.split()[0].islower() else text


def _closing_concept(phrase: Phrase, readings: list[_Reading]) -> str | None:
    if events.is_noun(phrase.words[-1].lower()):  # Nobody needs telling what a flood is.
        return None
    for reading in readings:
        if reading.mention.phrase == phrase and f" {phrase.text}".endswith(f" {reading.mention.text}"):
            return reading.concept
    return None


def _grouped(readings: list[_Reading]) -> list[Group]:
    by_concept: dict[str, list[_Reading]] = {}
    for reading in readings:
        by_concept.setdefault(reading.concept, []).append(reading)
    return [
        Group(
            concept,
            min(each.confidence for each in members),
            list(dict.fromkeys(each.mention.entry.key for each in members)),
        )
        for concept, members in by_concept.items()
    ]
