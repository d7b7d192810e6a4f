"""Ranks the clauses of a topic's posts by how much of the topic they say, and how many posts agree."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from streamd.labels import edges, english, events
from streamd.labels.clauses import Clause, find_clauses
from streamd.labels.lexicon import Form, lexicon
from streamd.labels.passage import ELLIPSES, Passage
from streamd.labels.phrases import ASIDE_COST, WORD_COST, Phrase
from streamd.labels.spelling import spelled
from streamd.labels.stems import stems
from streamd.labels.tagging import MOSTLY
from streamd.labels.weights import WordWeights

MOST_CHARACTERS = 84
LEAST_POSTS, LEAST_SUPPORT = 2, 0.05
"""How many of the posts, and what share, must make a statement for a label to make it."""
SUPPORT_POWER = 0.25
REACH_OF_A_SUBJECT, REACH_OF_A_DENIAL = 8, 3
"""In words before the verb."""
EVENT_GAIN, WEAK_VERB_COST, MODAL_COST, STRAY_SUBJECT_COST = 1.25, 0.5, 0.7, 0.65


class _Wording(NamedTuple):
    places: list[int]
    score: float
    support: float


def find_statements(passage: Passage, parts: str, weights: WordWeights) -> Iterator[Phrase]:
    """The best first. Each is in one post's order of words, and has no word that is that post's alone."""
    judge = _Judge(passage, parts, weights)
    wordings = [each for clause in find_clauses(passage, parts) for each in judge.wordings(clause)]
    for places, score, support in sorted(wordings, key=lambda each: -each.score):
        run = spelled(passage, places[:1], places[-1] + 1 - places[0])
        words = tuple(run[place - places[0]] or "and" for place in places)  # An ampersand is no word.
        if len(" ".join(words)) <= MOST_CHARACTERS:
            said = weights.said(places)
            ranks = weights.ranks(said)
            yield Phrase(words, said, score, support, tells_event=True, ranks=ranks, is_statement=True)


class _Judge:
    def __init__(self, passage: Passage, parts: str, weights: WordWeights) -> None:
        self._passage, self._parts, self._weights = passage, parts, weights
        self._verbs = lexicon().verbs
        self._least_posts = max(LEAST_POSTS, LEAST_SUPPORT * passage.post_total)
        self._places_by_meaning: dict[str, list[int]] = defaultdict(list)
        for key in passage.places.keys() & self._verbs.keys():
            self._places_by_meaning[self._meaning(key)] += passage.places[key]

    def wordings(self, clause: Clause) -> Iterator[_Wording]:
        """One for each place where the clause can end.

        A post agrees if it gives the subject this verb, and holds half the weight of what follows.
        """
        passage, weights = self._passage, self._weights
        echoes = self._echoes(clause)
        held = Counter(dict.fromkeys((passage.posts[place] for place in echoes), 0))
        if len(held) < self._least_posts:
            return
        places, worth, to_hold = [], self._newsworthiness(clause), 0.0
        for place in range(clause.subject.start, clause.ends.stop):
            if self._is_ornament(place):
                continue
            key = passage.keys[place]
            if key in english.NOT_IN_A_HEADLINE:
                return
            if passage.is_content[place] and place != clause.verb:
                if len(weights.holders(key)) < LEAST_POSTS:
                    return
                worth *= 1 if key in weights.topical else ASIDE_COST
                if place > clause.verb:
                    to_hold += weights.weight[key]
                    held.update(dict.fromkeys(weights.holders(key) & held.keys(), weights.weight[key]))
            places.append(place)
            worth *= WORD_COST
            if place in clause.ends and (closing := self._closing(place, echoes)):
                agreeing = sum(2 * weight >= to_hold for weight in held.values())
                if agreeing >= self._least_posts:
                    support = agreeing / passage.post_total
                    score = weights.of(places) * worth * closing * support**SUPPORT_POWER
                    yield _Wording(places.copy(), score, support)

    def _echoes(self, clause: Clause) -> list[int]:
        """The places where posts give the subject this verb, in any form, and deny it if the clause does."""
        passage, weights = self._passage, self._weights
        content = [passage.keys[place] for place in clause.subject if passage.is_content[place]]
        if not content:
            return []
        subject = weights.stems[content[-1]]
        if not (passage.is_name(content[-1]) and passage.words[clause.subject[-1]].istitle()):
            subject |= weights.stems[max(content, key=weights.weight.__getitem__)]
        is_denied = self._is_denied(clause.verb)
        return [
            verb
            for verb in self._places_by_meaning[self._meaning(passage.keys[clause.verb])]
            if self._is_denied(verb) == is_denied and self._follows(verb, subject)
        ]

    def _meaning(self, verb: str) -> str:
        lemma = self._verbs[verb].lemma
        return "say" if lemma in english.SAYING else lemma

    def _is_denied(self, verb: int) -> bool:
        return not english.DENIALS.isdisjoint(self._passage.keys[max(verb - REACH_OF_A_DENIAL, 0) : verb])

    def _follows(self, verb: int, subject: frozenset[str]) -> bool:
        for place in range(verb - 1, verb - 1 - REACH_OF_A_SUBJECT, -1):
            if self._parts[place] in ".?":
                break
            if not subject.isdisjoint(self._weights.stems.get(self._passage.keys[place], ())):
                return True
        return False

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
        if not weights.ranks(weights.said(clause.subject)):
            worth *= STRAY_SUBJECT_COST
        return worth

    def _is_ornament(self, place: int) -> bool:
        """An adverb, a quote mark, or an adjective of one author's own: the statement holds without it."""
        passage, key = self._passage, self._passage.keys[place]
        if key in english.TELLING:
            return False
        if self._parts.startswith(("AA", "AN"), place) and self._parts[place - 1] != "D":
            is_plain = passage.is_content[place] and key.isalpha() and passage.words[place] == key
            return is_plain and key not in self._weights.topical
        return self._parts[place] in "RQ" or key == "that"

    def _closing(self, last: int, echoes: list[int]) -> float:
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

    def _needs_no_object(self, place: int, echoes: list[int]) -> bool:
        verb = self._verbs[self._passage.keys[place]]
        is_surely_verb = verb.form is Form.PAST or verb.share >= MOSTLY
        with_object = sum(self._parts[each + 1] in "DANI@" for each in echoes)
        return is_surely_verb and verb.lemma not in english.WEAK_VERBS and 2 * with_object <= len(echoes)
