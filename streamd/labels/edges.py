"""Judges from its neighbours whether a run of words can stand alone, or is cut out of something longer."""

import regex

from streamd.labels import english, events
from streamd.labels.lexicon import lexicon
from streamd.labels.passage import BREAK, ELLIPSES, Passage
from streamd.text.segmentation import UNSPACED

CLEAN, NEARLY_CLEAN, LIKELY, EVEN, DOUBTFUL, CUT = 1.0, 0.95, 0.8, 0.55, 0.35, 0.05

_CYRILLIC = regex.compile(r"\p{Cyrillic}")


def opening(passage: Passage, first: int) -> float:
    """How well a phrase starts at this place."""
    before = first - 1
    is_number = passage.keys[first][0].isdigit()
    if is_number and not english.MONTHS.isdisjoint(passage.keys[max(first - 2, 0) : first]):
        return CUT  # The day of a date.
    if _is_border(passage, first, before):
        return CLEAN
    if passage.keys[before] in english.NEGATIONS and not is_number:
        return CUT
    if passage.keys[before] == "one":
        return DOUBTFUL
    if not passage.is_content[first]:  # An opener: "not going to resign", "one week left".
        return LIKELY if passage.is_content[before] else NEARLY_CLEAN
    if passage.is_content[before]:
        return _between_content(passage, before, first)
    if passage.keys[before] in english.DETERMINERS:
        return NEARLY_CLEAN
    if passage.keys[first].endswith("ing") and passage.keys[first] in events.INFLECTED_VERBS:
        return NEARLY_CLEAN
    is_declined = _CYRILLIC.match(passage.keys[first])  # by the preposition that it would lose
    return DOUBTFUL if is_declined or passage.keys[before] in english.BEFORE_A_VERB else LIKELY


def closing(passage: Passage, last: int) -> float:
    """How well a phrase ends at this place. A verb before its object is no end."""
    after = last + 1
    if passage.words[after] in ELLIPSES or passage.words[after][:1] == "@":
        return EVEN  # The post was cut off here, or goes on with a name that no label shows.
    if _is_border(passage, last, after):
        return CLEAN
    if passage.is_content[after]:
        return CUT if _only_qualifies(passage, last) else _between_content(passage, last, after)
    if passage.keys[after] in english.COMPLETING:
        return EVEN
    if passage.keys[after] in english.DETERMINERS or passage.keys[after] in english.PRONOUNS:
        return CUT if events.is_verb(passage.keys[last]) else DOUBTFUL
    return LIKELY


def lacks_its_verb(passage: Passage, starts: list[int], length: int) -> bool:
    """True of "wolf from the list", where the posts say "remove the wolf from the list"."""
    keys = passage.keys[starts[0] : starts[0] + length]
    preposition = next((place for place, key in enumerate(keys) if key in english.AFTER_A_VERB), None)
    if preposition is None or any(events.is_verb(key) or events.is_noun(key) for key in keys[:preposition]):
        return False
    return all(passage.keys[start - 1] != BREAK for start in starts)


def _is_border(passage: Passage, inside: int, outside: int) -> bool:
    keys = passage.keys
    return keys[outside] == BREAK or keys[inside] in passage.tags or keys[outside] in passage.tags


def _only_qualifies(passage: Passage, place: int) -> bool:
    """True of the middle word of "the 2020 prize" and "the Zorkov cabinet"."""
    is_noun_next = passage.keys[place + 1] not in lexicon().verbs
    return is_noun_next and passage.keys[place - 1] == "the" and not passage.words[place].islower()


def _between_content(passage: Passage, left: int, right: int) -> float:
    """Two capitals are one name, and a name beside a plain word is often whole."""
    if UNSPACED.match(passage.keys[left]):  # These scripts mark few borders, so most are unseen.
        return LIKELY
    capitals = sum(passage.words[place][0].isupper() for place in (left, right))
    return (DOUBTFUL, EVEN, CUT)[capitals]
