"""How much each word of a topic's posts says about it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress

from streamd.labels import english, events
from streamd.labels.lexicon import Form, lexicon
from streamd.labels.passage import Passage, word_key
from streamd.labels.stems import stems

UNRANKED_WEIGHT = 0.5
"""Of a word that is frequent in the posts, though the model did not rank it."""
NAME_WEIGHT, VAGUE_WEIGHT = 1.3, 0.5
LEAST_REACH = 0.1
"""The share of the posts that must hold a word for it to be the topic's, unless it is a top word."""
LEAST_POSTS = 3
LEADING_WORDS = 8
"""Among so many of the top words, any past tense is taken for the event."""
WORDS_OF_THE_GIST = 3
VERB_SHARE = 0.3
REST_OF_A_NAME = 0.5
"""What a name's words weigh beside its weightiest: in full, it still names one thing."""


class WordWeights:
    """By key. The forms of one word, such as "flood" and "#Floods", pool their weight."""

    def __init__(self, passage: Passage, parts: str, words: Sequence[tuple[str, float]]) -> None:
        self._passage, self._parts = passage, parts
        heaviest = max((weight for _, weight in words), default=0) or 1
        ranked = {word_key(word): weight / heaviest for word, weight in reversed(words)}
        content = set(compress(passage.keys, passage.is_content))
        posts = {
            key: set(map(passage.posts.__getitem__, places))
            for key, places in passage.places.items()
            if key in ranked or key in content
        }
        self.reach = {key: len(each) / passage.post_total for key, each in posts.items()}
        self._holders: dict[frozenset[str], set[int]] = defaultdict(set)
        self.stems = {key: stems(self._clearest_spelling(key)) for key in self.reach}
        by_stem: dict[str, float] = defaultdict(float)
        reach_by_stems: dict[frozenset[str], float] = defaultdict(float)
        for key, reach in self.reach.items():
            weight = (reach + ranked[key]) / 2 if key in ranked else UNRANKED_WEIGHT * reach
            if key in ranked and key not in passage.tags and passage.is_name(key):
                weight *= NAME_WEIGHT
            if key in english.VAGUE:
                weight *= VAGUE_WEIGHT
            reach_by_stems[self.stems[key]] += reach
            self._holders[self.stems[key]] |= posts[key]
            for stem in self.stems[key]:
                by_stem[stem] += weight / len(self.stems[key])
        self.weight = {key: sum(by_stem[stem] for stem in sorted(self.stems[key])) for key in self.reach}
        least = max(LEAST_REACH, min(LEAST_POSTS / passage.post_total, 0.5))
        self.topical = {
            key for key in self.reach if key in ranked or reach_by_stems[self.stems[key]] >= least
        }
        leading = list(dict.fromkeys(word_key(word) for word, _ in words[:LEADING_WORDS]))
        self._leading = [self.stems.get(key, frozenset()) for key in leading if key not in english.VAGUE]
        main = frozenset().union(*self._leading[:WORDS_OF_THE_GIST])
        self.gist = frozenset(stem for stem in main if stem.isalpha())
        """The stems of the words, not numbers, that the topic is most about."""
        common = {key for key in self.topical if reach_by_stems[self.stems[key]] >= least}
        self.events = {
            key for key in self.topical if events.is_noun(key) and (key in common or key in leading)
        }
        marked = {key for key in common if key in ranked or reach_by_stems[self.stems[key]] >= 2 * least}
        self.events |= {key for key in marked if self._is_deed(key, key in leading)}
        self.events |= {key for key in common & passage.tags if events.is_in_tag(key)}

    def of(self, places: Iterable[int]) -> float:
        """The weight of the words at these places. One that comes again adds nothing."""
        passage, said = self._passage, set()
        total = heaviest_in_name = 0.0
        for place in places:
            key = passage.keys[place]
            weight = 0.0
            if passage.is_content[place] and self.stems[key] not in said:
                weight = self.weight[key]
                said.add(self.stems[key])
            if weight and passage.is_name(key):
                total += weight - (1 - REST_OF_A_NAME) * min(weight, heaviest_in_name)
                heaviest_in_name = max(weight, heaviest_in_name)
            else:
                total += weight
                heaviest_in_name = 0
        return total

    def holders(self, key: str) -> set[int]:
        """The posts that hold the word in any form."""
        return self._holders[self.stems[key]]

    def said(self, places: Iterable[int]) -> frozenset[str]:
        """The stems of the content words at these places."""
        keys = (self._passage.keys[place] for place in places if self._passage.is_content[place])
        return frozenset().union(*(self.stems[key] for key in keys))

    def ranks(self, said: frozenset[str]) -> frozenset[int]:
        """Which of the leading words these stems hold, counted from 0."""
        return frozenset(rank for rank, each in enumerate(self._leading) if each and each <= said)

    def _is_deed(self, key: str, is_leading: bool) -> bool:
        verb = lexicon().verbs.get(key)
        if not verb or verb.lemma in english.WEAK_VERBS:
            return False
        parts = [self._parts[place] for place in self._passage.places[key]]
        as_verb = sum(part in "VEGB" for part in parts) / len(parts)
        if verb.lemma in events.VERBS:
            return as_verb >= VERB_SHARE or (verb.form is not Form.BARE and not self._passage.is_name(key))
        return (
            is_leading
            and self.reach[key] >= 2 * LEAST_REACH
            and verb.form is Form.PAST
            and as_verb >= 2 * VERB_SHARE
        )

    def _clearest_spelling(self, key: str) -> str:
        """Of a hashtag, the spelling whose capitals split it into the most words."""
        if key not in self._passage.tags:
            return key
        return max(self._passage.spellings(key), key=lambda word: len(stems(word)))
