"""Adds to a label's first phrase those that tell what it leaves out."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from streamd.concepts.spelling import TITLES, term_key
from streamd.labels.phrases import MOST_CHARACTERS, Phrase
from streamd.text.segmentation import UNSPACED

MOST_PHRASES, MOST_HASHTAGS = 3, 2
ROOM_FOR_THE_EVENT = 16
"""In characters, beyond those that the phrases may have together."""
LEAST_SUPPORT = 0.06
"""The share of the posts that must use a phrase for it to speak for them."""
LEAST_SUPPORT_OF_A_NOUN = 0.15
LEAST_SCORE_PER_WORD = 0.04
"""What a further phrase must add, as a share of the scores before it, for each word said already."""
MOST_WORDS_AFTER_THE_FIRST = 6
MOST_WORDS_BEFORE_A_LONE_ONE = 7
MOST_WORDS_OF_A_TERSE_STATEMENT = 3
NOT_A_NAME_WEIGHT = 2
EVENT_WEIGHT = 4
"""How much less a phrase must add if it tells the event, and the label does not yet."""
SHORTEST_IN_TAG = 3

MaySay = Callable[[list[Phrase]], bool]


def followed(first: Phrase, phrases: Sequence[Phrase], may_say: MaySay) -> list[Phrase]:
    """The first phrase, and the best of the others while they fit, repeat no word and add enough."""
    chosen, rest = [first], [each for each in phrases if _may_follow(each)]
    while len(chosen) < MOST_PHRASES:
        rest = [each for each in rest if not overlap(each, chosen[-1]) and _fits([*chosen, each])]
        rest = [each for each in rest if may_say([*chosen, each])]
        if not (best := _best_addition(rest, chosen)):
            break
        chosen.append(best)
    return [first, *sorted(chosen[1:], key=lambda phrase: -phrase.score)]


def distinct(chosen: Sequence[Phrase], others: Iterable[Phrase]) -> Iterator[Phrase]:
    """The chosen phrases, and each other one that speaks for the posts and repeats no word."""
    taken = list(chosen)
    yield from chosen
    for phrase in others:
        if _may_follow(phrase) and not any(overlap(phrase, each) for each in taken):
            taken.append(phrase)
            yield phrase


def _best_addition(rest: list[Phrase], chosen: list[Phrase]) -> Phrase | None:
    said = sum(len(each.stems) for each in chosen)
    least = LEAST_SCORE_PER_WORD * said * sum(each.score for each in chosen)
    if not _tell_event(chosen):
        telling = (each for each in rest if each.tells_event and (each.ranks or _is_bare(chosen)))
        if event := next((each for each in telling if each.score * EVENT_WEIGHT >= least), None):
            return event
    rest = [each for each in rest if _adds_detail(each, chosen)]
    best = max(rest, key=lambda phrase: _worth(phrase, chosen), default=None)
    return best if best and _worth(best, chosen) >= least else None


def _adds_detail(phrase: Phrase, chosen: list[Phrase]) -> bool:
    """A lone word is only clutter after a long label, and a lone noun also after an event."""
    if phrase.support < LEAST_SUPPORT or phrase.asides or phrase.lacks_subject:
        return False
    if _tell_event(chosen) and not (phrase.ranks or phrase.tells_event):
        return False
    if chosen[0].stands_alone:
        return len(chosen) == 1 and _names_what_it_lacks(phrase, chosen[0])
    if len(phrase.words) > 1:
        return True
    if sum(len(each.words) for each in chosen) > MOST_WORDS_BEFORE_A_LONE_ONE:
        return False
    if not (phrase.text.isalpha() and phrase.text.islower()):
        return True
    return phrase.support >= LEAST_SUPPORT_OF_A_NOUN and not _tell_event(chosen)


def _names_what_it_lacks(phrase: Phrase, whole: Phrase) -> bool:
    is_terse = whole.is_statement and len(whole.words) <= MOST_WORDS_OF_A_TERSE_STATEMENT
    if is_terse and len(phrase.words) > 1:  # "Six days left" needs to say until what.
        return bool(phrase.ranks)
    is_name = (_is_name(phrase) or phrase.text[0] == "#") and phrase.text.lower() not in TITLES
    return is_name and bool(phrase.ranks if is_terse else phrase.gist)


def _tell_event(phrases: list[Phrase]) -> bool:
    return phrases[0].stands_alone or any(each.tells_event for each in phrases)


def _fits(phrases: list[Phrase]) -> bool:
    texts = [phrase.text for phrase in phrases]
    is_late_event = phrases[-1].tells_event and not _tell_event(phrases[:-1])
    room = MOST_CHARACTERS + (ROOM_FOR_THE_EVENT if is_late_event else 0)
    return len(", ".join(texts)) <= room and sum(text[0] == "#" for text in texts) <= MOST_HASHTAGS


def _worth(phrase: Phrase, chosen: list[Phrase]) -> float:
    """Names tell who and where. A label that has nothing else still needs to tell what happened."""
    is_needed = _is_bare(chosen) and not _is_name(phrase) and "#" not in phrase.text
    return phrase.score * (NOT_A_NAME_WEIGHT if is_needed else 1)


def _is_bare(phrases: list[Phrase]) -> bool:
    return all(len(each.words) == 1 or _is_name(each) for each in phrases)


def _is_name(phrase: Phrase) -> bool:
    return phrase.words[0][0].isupper() and phrase.words[-1][0].isupper()


def _may_follow(phrase: Phrase) -> bool:
    is_common = phrase.support >= LEAST_SUPPORT or (
        phrase.tells_event and phrase.support > 0 and not phrase.asides
    )
    return is_common and len(phrase.words) <= MOST_WORDS_AFTER_THE_FIRST


def overlap(one: Phrase, other: Phrase) -> bool:
    """Whether they repeat a word. "Five days left" and "Election Day" do not."""
    shared = one.stems & other.stems
    return bool(shared - {"day"}) or shared == one.stems or _holds(one, other) or _holds(other, one)


def _holds(outer: Phrase, inner: Phrase) -> bool:
    """Finds words where no space or capital sets them apart: in "#prayfortexas", or in Chinese."""
    tags = [term_key(word) for word in outer.words if word.startswith("#")]
    return any(
        stem in outer.text
        if UNSPACED.match(stem)
        else len(stem) >= SHORTEST_IN_TAG and stem in " ".join(tags)
        for stem in inner.stems
    )
