"""A topic's posts as one run of words, with their spelling kept."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

import regex

from streamd.labels import english
from streamd.text import stop_words
from streamd.text.segmentation import UNSPACED, prepare

BREAK = ""
"""The key of punctuation, links, mentions and the end of a post. No phrase crosses it."""
ELLIPSES = ("…", "...")
MOST_CHARACTERS = 1000
"""Of each post. A long one has said what it is about by then."""
TAG_SHARE = 0.8
"""A word that has its # this often is a hashtag, and any other a word that some posts tag."""
ENGLISH_STOP_SHARE = 0.12
"""English posts have at least this share of English stop words."""

_TOKEN = regex.compile(
    r"(https?://\S+|&\w+;"
    r"|(@\w+|…|\.{3}|(?:\p{L}\.){2,}|\b(?:St|Dr|Mr|Mrs|Ms|Sen|Rep|Gov|Lt|Gen|Mt|Jr|Sr|Inc|Corp|v)\.|(?:[#\p{Sc}]|(?<!\S)-(?=\d))?[\p{L}\p{N}]\w*(?:(?:[-'’&]|(?<=\d)[.,/:](?=\d))\w+)*%?)"
    r"|[^\w\s]\ufe0f?|\n)"
)
_ALWAYS = frozenset(word for words in stop_words.ALWAYS.values() for word in words)
_BY_LANGUAGE = [frozenset(words) for words in stop_words.BY_LANGUAGE.values()]
_PARTICLES = frozenset(word for words in _BY_LANGUAGE for word in words if len(word) <= 2)
"""Stop words in lower case whatever a topic's main language: de, en, la."""
_MARKUP = frozenset(stop_words.MARKUP)


@lru_cache(maxsize=1 << 15)
def word_key(word: str) -> str:
    """What the spellings of one word share: "#Biden", "Biden's" and "biden"."""
    key = word.lower().replace("’", "'").lstrip("#").removesuffix("'s").removesuffix(".")
    return BREAK if key in _MARKUP or word in ELLIPSES or word[:1] == "@" else key


class Passage:
    def __init__(self, texts: Sequence[str]) -> None:
        self.post_total = len(texts)
        self.words: list[str] = [BREAK]
        self.tokens: list[str] = [BREAK]
        """The words, and the punctuation and links that are breaks among them."""
        self.posts: list[int] = [-1]
        """For each word, the post that it is in."""
        for post, text in enumerate(texts):
            tokens, words = zip(*_TOKEN.findall(prepare(text[:MOST_CHARACTERS])), (BREAK, BREAK), strict=True)
            self.tokens += tokens
            self.words += words
            self.posts += [post] * len(words)
        keys = {word: word_key(word) for word in set(self.words)}
        self.keys = [keys[word] for word in self.words]
        self.places: dict[str, list[int]] = {}
        """By key. A place always has a word or a break on either side."""
        for place, key in enumerate(self.keys):
            if key != BREAK:
                self.places.setdefault(key, []).append(place)
        self._counts = Counter({key: len(places) for key, places in self.places.items()})
        self._spellings: dict[str, Counter[str]] = {}
        self._capital_shares: dict[str, float | None] = {}

    @cached_property
    def is_english(self) -> bool:
        return self._count(stop_words.ENGLISH) >= ENGLISH_STOP_SHARE * self._counts.total()

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        return _ALWAYS if self.is_english else _ALWAYS | max(_BY_LANGUAGE, key=self._count)

    @cached_property
    def is_content(self) -> list[bool]:
        """For each place, whether it holds neither a break nor a stop word."""
        # Only a word in capitals, or "least", depends on where it stands.
        anywhere = {word: place for place, word in enumerate(self.words) if self.keys[place] != BREAK}
        is_content = {word: not self._is_stop_word(place) for word, place in anywhere.items()}
        return [
            key != BREAK
            and (not self._is_stop_word(place) if word.isupper() or key == "least" else is_content[word])
            for place, (key, word) in enumerate(zip(self.keys, self.words, strict=True))
        ]

    def spellings(self, key: str) -> Counter[str]:
        if key not in self._spellings:
            self._spellings[key] = Counter(self.words[place] for place in self.places.get(key, []))
        return self._spellings[key]

    @cached_property
    def tags(self) -> frozenset[str]:
        """The keys of the hashtags."""
        tagged = Counter(key for key, word in zip(self.keys, self.words, strict=True) if word[:1] == "#")
        return frozenset(key for key in tagged if key and tagged[key] >= TAG_SHARE * self._counts[key])

    def _is_stop_word(self, place: int) -> bool:
        key, word = self.keys[place], self.words[place]
        is_acronym = 1 < len(word) <= 3 and word.isupper() and not self.is_shouted(place)
        is_lone_letter = len(key) == 1 and key.isalpha() and not UNSPACED.match(key)
        is_listed = (
            key in self._stop_words
            or key in english.PREPOSITIONS
            or key.partition("'")[2] in english.CONTRACTIONS
        )
        is_listed |= key == "least" and self.keys[place - 1] == "at"
        return (is_listed and not is_acronym) or is_lone_letter or word in _PARTICLES

    def is_shouted(self, place: int) -> bool:
        """Whether a word in capitals is so only for emphasis, as in "THE END" but not "the WHO"."""
        key = self.keys[place]
        is_mostly_lower = 2 * self.spellings(key)[key] > self._counts[key]
        return is_mostly_lower or self.words[place + 1].isupper() or self.words[place - 1].isupper()

    def post_count(self, places: Sequence[int]) -> int:
        return len({self.posts[place] for place in places})

    def is_name(self, key: str) -> bool:
        share = self.capital_share(key)
        if share is None:
            return key in self.places and not self.spellings(key)[key]
        return share >= 0.5

    def capital_share(self, key: str) -> float | None:
        """How often the word has a capital where that tells a name. None if it never stands so."""
        if key not in self._capital_shares:
            self._capital_shares[key] = self._count_capitals(key)
        return self._capital_shares[key]

    def _count_capitals(self, key: str) -> float | None:
        telling = [
            not self.words[place].islower()
            for place in self.places.get(key, [])
            if self.words[place].islower() or self._follows_lower_case(place)
        ]
        return sum(telling) / len(telling) if telling else None

    def _follows_lower_case(self, place: int) -> bool:
        """False at the start of a sentence, and in a headline that capitalises every word."""
        near = range(max(place - 4, 0), min(place + 4, len(self.words)))
        return self.keys[place - 1] != BREAK and any(
            self.words[each].islower() and self.posts[each] == self.posts[place] and len(self.words[each]) > 3
            for each in near
        )

    def _count(self, words: frozenset[str]) -> int:
        return sum(self._counts[word] for word in self._counts.keys() & words)
