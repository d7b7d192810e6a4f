"""Decides what leads a label: a statement where the posts agree on one, or else a phrase."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from streamd.labels.followers import MaySay, followed, overlap
from streamd.labels.phrases import Phrase

FULLER_PHRASE = 0.6
"""The share of the best phrase's score that one needs which says more."""
BESIDE_A_NAME, BESIDE_AN_EVENT, BESIDE_A_STATEMENT = 0.65, 0.95, 1.25
"""The share of the best phrase's score that a statement needs, by what that phrase is."""
LEAST_GIST = 2


def headline(phrases: Sequence[Phrase], statements: Iterable[Phrase], may_say: MaySay) -> list[Phrase]:
    """Both kinds come best first."""
    if not phrases:
        return []
    best = phrases[0]
    plain = followed(best, phrases, may_say)
    if fuller := _fuller(plain, phrases):
        plain = followed(fuller, phrases, may_say)
    for statement in takewhile(lambda each: each.score >= BESIDE_A_NAME * best.score, statements):
        if _outdoes(statement, best):
            stated = followed(statement, phrases, may_say)
            keeps_gist = _gist(stated) >= min(_gist(plain), LEAST_GIST)
            if best.stems < statement.stems or (keeps_gist and any(overlap(best, each) for each in stated)):
                return stated
    return plain


def _fuller(chosen: list[Phrase], phrases: Sequence[Phrase]) -> Phrase | None:
    """A phrase nearly as good as the first that says more: "floods in Zorkton" for "Zorkton"."""
    first, *others = chosen
    if first.text.startswith("#"):
        return None
    lacks_event = not (first.tells_event or first.stands_alone)
    for phrase in takewhile(lambda each: each.score >= FULLER_PHRASE * first.score, phrases):
        joins_two = any(first.stems | other.stems <= phrase.stems for other in others)
        has_most_of_it = 2 * len(first.stems & phrase.stems) > len(first.stems)
        is_whole = not (phrase.asides or phrase.lacks_subject)
        if is_whole and (joins_two or (lacks_event and phrase.tells_event and has_most_of_it)):
            return phrase
    return None


def _outdoes(statement: Phrase, phrase: Phrase) -> bool:
    if phrase.is_statement:
        return statement.score >= BESIDE_A_STATEMENT * phrase.score
    is_as_good, holds_it = statement.score >= BESIDE_AN_EVENT * phrase.score, phrase.stems <= statement.stems
    if phrase.stands_alone:  # The name of an occasion says more than what people say on it.
        return is_as_good and holds_it
    return is_as_good or holds_it or not phrase.tells_event


def _gist(phrases: list[Phrase]) -> int:
    return len(frozenset().union(*(phrase.gist for phrase in phrases)))
