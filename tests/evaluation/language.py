"""Made-up talk: a Zipf vocabulary, everyday themes, and stories told in it."""

import random
from itertools import accumulate

from evaluation.streams import made_up_word

# The words of news are also in ordinary use, at ranks spread over the first thousands.
_ENGLISH = """
    people day time good love work home night week happy morning city news world life school family friends
    open long live watch street police video local free breaking road water power fire house team game
    report closed near area state north south river centre station bridge council mayor court plan vote
    workers union strike talks deal price pay service update officials avoid scene crowd park hospital
    sirens smoke bank island coast weather storm wind warning residents chief minister law rights support
    save library budget cuts march sign festival tickets concert stadium helicopters overhead injured
    missing search rescue damage flights airport ferry harbour factory market museum paintings stolen
    arrested trial judge inquiry resigns emergency shelter tunnel tower dam puzzle streak guess sunshine
    monday tuesday wednesday thursday friday saturday sunday
"""
THEMES = {
    "coffee": "coffee cup morning espresso cafe milk beans brew latte barista mug roast",
    "commute": "train late platform commute bus traffic delay station seat driver ticket queue",
    "football": "match goal team league coach season striker score fans keeper penalty derby",
    "cooking": "dinner recipe oven garlic pasta sauce kitchen bake onion soup bread leftovers",
    "music": "album song band listening playlist guitar tour lyrics chorus vinyl singer drums",
    "pets": "dog cat walk puppy vet paws leash kitten treats fur barking sofa",
    "work": "meeting boss office email deadline desk project colleague lunch slides shift salary",
    "delivery": "parcel delivery courier order tracking refund package waiting depot address lost doorstep",
}
_WORDS, _THEMED_SHARE, _STORY_WORDS = 8000, 0.4, 30


class Language:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.words = list(dict.fromkeys(made_up_word(self.rng) for _ in range(_WORDS)))
        for place, word in enumerate(_ENGLISH.split()):
            self.words.insert(place + place**2 // 12, word)
        self._weights = list(accumulate(1 / (rank + 10) for rank in range(len(self.words))))

    def chat(self, fewest, most):
        return self.rng.choices(self.words, cum_weights=self._weights, k=self.rng.randint(fewest, most))

    def everyday(self):
        if self.rng.random() < _THEMED_SHARE:
            return self.on_theme(self.rng.choice(list(THEMES)))
        return " ".join(self.chat(5, 14))

    def on_theme(self, theme):
        return self._post(THEMES[theme].split(), self.chat(3, 8))

    def background(self, posts):
        return [self.everyday() for _ in range(posts)]

    def vocabulary(self, leading):
        """A story's words, most used first: those given, then a tail of ordinary ones."""
        return [*leading, *self.rng.sample(self.words[50:], max(_STORY_WORDS - len(leading), 0))]

    def story(self, vocabulary, posts, asides=(2, 5)):
        return [self._post(vocabulary, self.chat(*asides)) for _ in range(posts)]

    def _post(self, vocabulary, aside):
        """As in real stories, the first word is in four posts of five, and the tenth in one of seven."""
        said = []
        while len(said) < 2:
            said = [word for rank, word in enumerate(vocabulary, 1) if self.rng.random() < 1.6 / (rank + 1)]
        said += aside
        self.rng.shuffle(said)
        return " ".join(said)

    def names(self):
        """Three words to lead a story: one is new, and two are rare."""
        return [made_up_word(self.rng), *self.rng.sample(self.words[1000:], 2)]

    def crowd(self, stories):
        """Vocabularies that overlap: a field's jargon in each, and a well-known name in every other one."""
        rng = self.rng
        fields = [rng.sample(self.words[100:2000], 15) for _ in range(12)]
        well_known = rng.sample(self.words[200:2000], stories // 6)
        vocabularies = []
        for number in range(stories):
            names = self.names()
            if number % 2:
                names[-1] = rng.choice(well_known)
            details = rng.sample(rng.choice(fields), 6) + rng.sample(self.words[50:], 8)
            vocabularies.append(self.vocabulary(rng.sample(names, 3) + rng.sample(details, len(details))))
        return vocabularies
