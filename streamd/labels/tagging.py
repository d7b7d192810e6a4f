"""Gives each word of an English passage its part of speech, as one letter, so that patterns can read them.

N noun, name or number    A adjective     D determiner    I pronoun       R adverb      ! negation
V finite verb             B bare verb     E participle    G gerund        X auxiliary   M modal
P preposition             T "to"          C "and", "or"   W word that opens a clause
, comma                   ? question      @ mention       Q quote mark    . any other break
"""

from streamd.labels import english
from streamd.labels.lexicon import Form, Verb, lexicon
from streamd.labels.passage import BREAK, Passage

OPEN = "*"
"""A word that only its neighbours show to be a verb or not."""
HASHTAG = "#"
POSSIBLY, OFTEN, MOSTLY = 0.03, 0.2, 0.65
"""How often a word must be a verb to be taken for one, the less its neighbours say."""

_CLOSED = {
    word: tag
    for tag, words in {
        "R": "again almost already also always even ever just now once only really still then too very yet "
        "ago away back here so there today tomorrow tonight yesterday else however",
        "A": "more most much many few other own same such less least",
        "N": "one two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty",
        "D": " ".join(english.DETERMINERS) + " another any both each either no",
        "I": " ".join(english.PRONOUNS) + " everyone everything someone something anyone anything "
        "nothing others himself herself itself themselves myself ourselves yourself",
        "!": "not never",
        "X": "am is are was were be been being has have had having do does did isn't wasn't aren't weren't "
        "hasn't haven't hadn't don't doesn't didn't",
        "M": " ".join(english.MODALS) + " may shall cannot can't won't couldn't shouldn't wouldn't",
        "P": " ".join(english.PREPOSITIONS) + " about above after against along among around as at before "
        "below between by down during for from in including into like of off on onto out over per since "
        "than through throughout toward towards under until up upon with within without",
        "T": "to",
        "C": "and or nor",
        "W": "although because but how if that though unless what when where whether which while who whom "
        "whose why",
    }.items()
    for word in words.split()
}
_MARKS = {",": ",", "?": "?", "&": "C", "&amp;": "C"} | dict.fromkeys(english.QUOTES, "Q")
_OBJECT_STARTS = "DNAI@Q" + HASHTAG + OPEN


def parts_of_speech(passage: Passage) -> str:
    """One letter for each place."""
    by_token: dict[str, str] = {}
    letters = []
    for place, token in enumerate(passage.tokens):
        if token not in by_token:
            by_token[token] = _tag_alone(passage, place)
        letters.append(by_token[token])
    verbs = lexicon().verbs
    for place, letter in enumerate(letters):
        if letter == HASHTAG:
            letters[place] = "." if _stands_apart(passage, letters, place) else "N"
        elif letter == OPEN:
            letters[place] = _tag_among_neighbours(passage, letters, place, verbs[passage.keys[place]])
    return "".join(letters)


def _tag_alone(passage: Passage, place: int) -> str:
    token, key = passage.tokens[place], passage.keys[place]
    if key == BREAK:
        return "@" if token[:1] == "@" and token[1:] else _MARKS.get(token, ".")
    if token.lower().replace("’", "'").partition("'")[0] in english.PRONOUNS and token != "US":
        return "I"
    if token.lower().removesuffix("s")[-1:] in ("'", "’"):
        return "W" if key in _CLOSED or key == "let" else "A"  # "that's", but "Ana's"
    if key in _CLOSED and token not in ("US", "May", "WHO"):
        return _CLOSED[key]
    if token[0] == "#":
        return HASHTAG
    words = lexicon()
    is_inflected = key in words.verbs and words.verbs[key].form is not Form.BARE
    may_be_in_a_title = is_inflected and passage.capital_share(key) is None  # "Zork Unveils New Phone"
    if not token.islower() and passage.is_name(key) and not may_be_in_a_title:
        return "N"
    if key in words.verbs:
        return OPEN
    return "R" if key in words.adverbs else "A" if key in words.adjectives else "N"


def _stands_apart(passage: Passage, letters: list[str], place: int) -> bool:
    """Whether a hashtag only files its post, from before or after the sentence."""
    left, right = letters[place - 1], letters[place + 1]
    if right in "." + HASHTAG:
        return left in "N."
    return left in ".@" and passage.tokens[place + 1][0].isupper()


def _tag_among_neighbours(passage: Passage, letters: list[str], place: int, verb: Verb) -> str:
    before = place - 1
    while letters[before] in "R!Q":
        before -= 1
    left, right, previous = letters[before], letters[place + 1], passage.keys[before]
    if verb.form in (Form.PAST, Form.PARTICIPLE):
        return _tag_past(verb, left, right)
    if verb.form is Form.GERUND:
        tag = _tag_gerund(verb, left, right, follows_name=left == "N" and passage.is_name(previous))
    elif left in "NI@":
        is_plural = left == "I" or previous.endswith("s") or previous in english.PLURALS
        agrees = verb.form is Form.PRESENT or is_plural or verb.lemma in english.SAME_IN_THE_PAST
        tag = "V" if agrees and verb.share >= _least_share(passage, letters, place, left) else None
    else:
        tag = _tag_bare(verb, left, right, previous) if verb.form is Form.BARE else None
    return tag or ("A" if passage.keys[place] in lexicon().adjectives else "N")


def _tag_past(verb: Verb, left: str, right: str) -> str:
    if left == "X" or (verb.form is Form.PARTICIPLE and left == "N"):
        return "E"
    if left in "NI@WC,":
        return "V"
    return "A" if left != "." and right in "NA" + OPEN else "E"


def _tag_gerund(verb: Verb, left: str, right: str, follows_name: bool) -> str | None:
    has_object = right in _OBJECT_STARTS + "T" and verb.share >= (POSSIBLY if right == "D" else OFTEN)
    if left == "N":  # "Senate blocking aid", but "a perfect voting record".
        has_object &= follows_name or right in "DI"
    return "G" if left in "XI" or (left in "NPT@.,CV" and has_object) else None


def _tag_bare(verb: Verb, left: str, right: str, previous: str) -> str | None:
    """After anything that could not be its subject."""
    if left == "X" and not previous.startswith(("do", "did")):
        return "E" if verb.lemma in english.SAME_IN_THE_PAST else None
    if left in "TMX":
        return "B" if verb.share >= (OFTEN if left == "T" and right != "D" else POSSIBLY) else None
    return "B" if left in ".,C" and verb.share >= MOSTLY else None


def _least_share(passage: Passage, letters: list[str], place: int, left: str) -> float:
    """For a word after a possible subject: "Ana fires the coach", but "forest fires destroy homes"."""
    right = letters[place + 1]
    if left == "I" or right in "DI":
        return POSSIBLY
    if right in "XM" or passage.keys[place + 1] == "of":
        return 1
    if right == OPEN:
        following = lexicon().verbs[passage.keys[place + 1]]
        return 1 if following.share >= MOSTLY or following.form is Form.PAST else OFTEN
    return OFTEN if right in _OBJECT_STARTS + "T" else MOSTLY
