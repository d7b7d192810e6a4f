"""Ranks the clauses of a topic's posts by how much of the topic they say, and how many posts agree."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from streamd.labels import edges, english, events
from streamd.labels.agreement import Agreement, Echo
from streamd.labels.clauses import Clause, find_clauses
from streamd.labels.lexicon import Form, lexicon
from streamd.labels.passage import ELLIPSES, Passage
from streamd.labels.phrases import ASIDE_COST, WORD_COST, Phrase
from streamd.labels.spelling import spelled
from streamd.labels.stance import Stances
from streamd.labels.stems import stems
from streamd.labels.tagging import MOSTLY
from streamd.labels.weights import WordWeights

MOST_CHARACTERS = 84
LEAST_POSTS, LEAST_SUPPORT = 2, 0.05
"""How many of the posts, and what share, must make a statement for a label to make it."""
SUPPORT_POWER = 0.25
EVENT_GAIN, WEAK_VERB_COST, MODAL_COST, STRAY_SUBJECT_COST = 1.25, 0.5, 0.7, 0.65
GERUND_COST = 0.85

_OBJECT = re.compile("P?[DAR]*N+")


class _Wording(NamedTuple):
    places: list[int]
    score: float
    support: float


def find_statements(passage: Passage, parts: str, weights: WordWeights, stances: Stances) -> Iterator[Phrase]:
    """The best first. Each is in one post's order of words, and has no word that is that post's alone."""
    judge = _Judge(passage, parts, weights, stances)
    distinct = {
        tuple(passage.tokens[clause.subject.start : clause.ends.stop + 1]): clause
        for clause in find_clauses(passage, parts)
        if stances.towards(range(clause.subject.start, clause.ends.stop)).value > 0
    }
    wordings = [each for clause in distinct.values() for each in judge.wordings(clause)]
    for places, score, support in sorted(wordings, key=lambda each: -each.score):
        run = spelled(passage, places[:1], places[-1] + 1 - places[0])
        words = tuple(run[place - places[0]] or "and" for place in places)  # An ampersand is no word.
        if len(" ".join(words)) <= MOST_CHARACTERS:
            said = weights.said(places)
            ranks = weights.ranks(said)
            yield Phrase(words, said, score, support, tells_event=True, ranks=ranks, is_statement=True)


class _Judge:
    def __init__(self, passage: Passage, parts: str, weights: WordWeights, stances: Stances) -> None:
        self._passage, self._parts, self._weights = passage, parts, weights
        self._agreement = Agreement(passage, parts, weights, stances)
        self._verbs = lexicon().verbs
        self._least_posts = max(LEAST_POSTS, LEAST_SUPPORT * passage.post_total)

    def wordings(self, clause: Clause) -> Iterator[_Wording]:
        """One for each place where the clause can end."""
        passage, weights = self._passage, self._weights
        echoes = self._agreement.echoes(clause)
        if len(echoes) < self._least_posts:
            return
        places, worth = [], self._newsworthiness(clause)
        for place in range(clause.subject.start, clause.ends.stop):
            key = passage.keys[place]
            if self._is_idle(place):
                continue
            if key in english.NOT_IN_A_HEADLINE:
                return
            if passage.is_content[place] and place != clause.verb:
                if len(weights.holders(key)) < LEAST_POSTS:
                    return
                worth *= 1 if key in weights.topical else ASIDE_COST
            places.append(place)
            worth *= WORD_COST
            if place in clause.ends and (closing := self._closing(place, echoes)):
                agreeing = self._count_agreeing(echoes, range(clause.verb + 1, place + 1))
                if agreeing >= self._least_posts:
                    support = agreeing / passage.post_total
                    score = weights.of(places) * worth * closing * support**SUPPORT_POWER
                    yield _Wording(places.copy(), score, support)

    def _count_agreeing(self, echoes: list[Echo], rest: range) -> int:
        """The echoes that hold half the weight of the words after the verb, if two have its very object.

        One of the topic's main words is taken on trust as the object. A number never is.
        """
        passage, weights = self._passage, self._weights
        found = _OBJECT.match(self._parts, rest.start, rest.stop)
        objects = self._agreement.objects(range(*found.span())) if found else frozenset()
        objects -= weights.gist
        if sum(objects <= echo.objects for echo in echoes) < LEAST_POSTS:
            return 0
        keys = [passage.keys[place] for place in rest if passage.is_content[place]]
        words = [(weights.weight[key], weights.holders(key)) for key in keys]
        half = sum(weight for weight, _ in words) / 2
        return sum(sum(weight for weight, posts in words if echo.post in posts) >= half for echo in echoes)

    def _newsworthiness(self, clause: Clause) -> float:
        """A deed by someone whom the topic is about is news. A wish or an opinion is less so."""
        weights, key = self._weights, self._passage.keys[clause.verb]
        lemma, worth = self._verbs[key].lemma, 1.0
        is_quality = key in lexicon().adjectives and self._passage.keys[clause.verb - 1] in ("is", "are")
        if is_quality or (lemma in english.WEAK_VERBS and clause.verb in clause.ends):
            worth *= WEAK_VERB_COST
        elif lemma in events.VERBS or lemma in events.NOUNS or weights.ranks(stems(lemma)):
            worth *= EVENT_GAIN
        if "M" in self._parts[clause.subject.stop : clause.verb]:
            worth *= MODAL_COST
        if self._parts[clause.subject.stop] == "G":
            worth *= GERUND_COST
        if not weights.ranks(weights.said(clause.subject)):
            worth *= STRAY_SUBJECT_COST
        return worth

    def _is_idle(self, place: int) -> bool:
        key, following = self._passage.keys[place : place + 2]
        is_emphasis = key in english.IDLE_ADVERBS or (key in ("once", "yet") and following == "again")
        return is_emphasis or key == "that" or self._parts[place] == "Q"

    def _closing(self, last: int, echoes: list[Echo]) -> float:
        """How well a statement ends here, and 0 if it cannot."""
        passage, part = self._passage, self._parts[last]
        after = last + 1 + (self._parts[last + 1] == "Q")
        following, token = self._parts[after], passage.tokens[after]
        if following in "NAD@" or token in ELLIPSES or passage.keys[last] in english.PRONOUNS:
            return 0
        if following in ".," and token not in english.JOINING_MARKS:
            if part in "VEB":
                return edges.LIKELY if self._needs_no_object(last, echoes) else 0
            return edges.CLEAN if part in "NAI" else 0
        if part != "N":
            return 0
        if following in "VXM":  # This noun is the next verb's subject.
            return edges.CUT
        is_incomplete = following in ".," or passage.keys[after] in english.COMPLETING | english.AFTER_A_VERB
        return edges.EVEN if is_incomplete else edges.LIKELY

    def _needs_no_object(self, place: int, echoes: list[Echo]) -> bool:
        verb = self._verbs[self._passage.keys[place]]
        is_surely_verb = verb.form is Form.PAST or verb.share >= MOSTLY
        with_object = sum(self._parts[each.verb + 1] in "DANI@" for each in echoes)
        return is_surely_verb and verb.lemma not in english.WEAK_VERBS and 2 * with_object <= len(echoes)
