"""The lists of English verbs, adjectives and adverbs by which labels find a clause."""

import json

from lemminflect import getInflection
from wordfreq import zipf_frequency

from scripts.knowledge_base.wordnet import ADJECTIVE, ADVERB, VERB, WordNet
from streamd.labels.lexicon import LEXICON

RAREST_ZIPF = 2.3
FORMS = ("VBZ", "VBD", "VBN", "VBG")


def write(wordnet: WordNet) -> None:
    shares = {
        word: {part: count / sum(uses.values()) for part, count in uses.items()}
        for word, uses in sorted(wordnet.uses.items())
        if word.isalpha() and len(word) > 1
    }

    def mostly(part: str) -> str:
        return " ".join(word for word, share in shares.items() if share.get(part, 0) > 0.5 and _in_use(word))

    verbs = {
        word: " ".join([f"{share[VERB]:.2f}", *forms])
        for word, share in shares.items()
        if VERB in share
        and all(map(str.isalpha, forms := _inflections(word)))
        and any(map(_in_use, [word, *forms]))
    }
    lists = {"adjectives": mostly(ADJECTIVE), "adverbs": mostly(ADVERB), "verbs": verbs}
    LEXICON.write_text(json.dumps(lists, indent=0) + "\n", "utf-8")


def _inflections(verb: str) -> list[str]:
    return [max(getInflection(verb, form), key=lambda word: zipf_frequency(word, "en")) for form in FORMS]


def _in_use(word: str) -> bool:
    return bool(zipf_frequency(word, "en") >= RAREST_ZIPF)
