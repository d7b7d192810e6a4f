"""Reads the database files of Princeton WordNet 3.0."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

NOUN, VERB, ADJECTIVE, ADVERB = "1234"
SATELLITE = "5"
"""An adjective that WordNet files under another."""
PERSON_FILE = 18
UNTAGGED_COUNT = 0.3
OFFENSIVE_USAGES = {"disparagement", "ethnic slur", "obscenity"}
OFFENSIVE_GLOSS = re.compile(r"(offensive|derogatory|disparaging|obscene|vulgar) (term|name|slang|word)")


@dataclass(frozen=True)
class Synset:
    offset: int
    file: int
    """Its lexicographer file, a coarse class such as animals or acts."""
    lemmas: tuple[str, ...]
    parents: tuple[int, ...]
    is_instance: bool
    usages: tuple[int, ...]
    """Synsets such as "slang" and "ethnic slur" that mark its use."""
    gloss: str


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.synsets = {synset.offset: synset for synset in map(_synset, self._rows("data.noun"))}
        self.senses: dict[str, list[tuple[Synset, int]]] = {}
        """A lower-case noun's synsets in WordNet's order, each with its count in the tagged corpus."""
        self.uses: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        """A word's tagged count by part of speech, plus a little for each sense."""
        numbered = defaultdict(list)
        for key, offset, number, count in map(str.split, self._rows("index.sense")):
            lemma, _, code = key.replace("_", " ").partition("%")
            self.uses[lemma][code[0].replace(SATELLITE, ADJECTIVE)] += int(count) + UNTAGGED_COUNT
            if code.startswith(NOUN):
                numbered[lemma].append((int(number), int(offset), int(count)))
        self.other_uses = {
            lemma: sum(count for part, count in uses.items() if part != NOUN)
            for lemma, uses in self.uses.items()
            if uses.keys() != {NOUN}
        }
        """The same as a verb, adjective or adverb together."""
        for lemma, senses in numbered.items():
            self.senses[lemma] = [(self.synsets[offset], count) for _, offset, count in sorted(senses)]

    def synset(self, name: str) -> Synset:
        """The synset "bank.2": the second noun sense of "bank". The first needs no number."""
        lemma, _, number = name.lower().partition(".")
        return self.senses[lemma][int(number or 1) - 1][0]

    def ancestors(self, synset: Synset) -> dict[int, int]:
        """The offset of each synset above this one, with its distance, nearest first."""
        distances: dict[int, int] = {}
        level, distance = list(synset.parents), 1
        while level:
            level = [offset for offset in level if offset not in distances]
            distances.update(dict.fromkeys(level, distance))
            level, distance = [up for offset in level for up in self.synsets[offset].parents], distance + 1
        return distances

    def is_offensive(self, synset: Synset) -> bool:
        marks = {self.synsets[usage].lemmas[0] for usage in synset.usages}
        return bool(marks & OFFENSIVE_USAGES or OFFENSIVE_GLOSS.search(synset.gloss))

    def irregular_forms(self, part_of_speech: str) -> Iterator[tuple[str, str]]:
        """Pairs such as ("mice", "mouse")."""
        for form, base, *_ in map(str.split, self._rows(f"{part_of_speech}.exc")):
            yield form.replace("_", " "), base.replace("_", " ")

    def proper_adjectives(self) -> set[str]:
        """Those written with a capital, such as "Italian" and "Catholic", in lower case."""
        lemmas = (lemma for row in self._rows("data.adj") for lemma in _synset(row).lemmas)
        return {lemma.lower() for lemma in lemmas if lemma.istitle() and lemma.isalpha()}

    def _rows(self, name: str) -> list[str]:
        return [row for row in (self._folder / name).read_text().splitlines() if not row.startswith(" ")]


def _synset(row: str) -> Synset:
    head, _, gloss = row.partition(" | ")
    fields = head.split()
    pointers_at = 4 + 2 * int(fields[3], 16)
    pointers = list(zip(fields[pointers_at + 1 :: 4], map(int, fields[pointers_at + 2 :: 4]), strict=True))
    return Synset(
        offset=int(fields[0]),
        file=int(fields[1]),
        lemmas=tuple(lemma.replace("_", " ") for lemma in fields[4:pointers_at:2]),
        parents=tuple(target for kind, target in pointers if kind in ("@", "@i")),
        is_instance=any(kind == "@i" for kind, _ in pointers),
        usages=tuple(target for kind, target in pointers if kind == ";u"),
        gloss=gloss.strip(),
    )
