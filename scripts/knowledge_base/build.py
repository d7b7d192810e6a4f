"""Builds the shipped knowledge base. docs/concepts.md says what to install first."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import click
from wordfreq import zipf_frequency

from scripts.knowledge_base import directories, guesses, nouns, parts_of_speech, tables, word_lists
from scripts.knowledge_base.sense import SIDE_WEIGHT, Alias, Sense
from scripts.knowledge_base.wordnet import WordNet
from streamd.concepts.builder import Builder
from streamd.concepts.file import SHIPPED, save
from streamd.concepts.knowledge import Trait
from streamd.concepts.spelling import term_key
from streamd.labels.wording import Wording
from streamd.text.stop_words import ENGLISH

LISTED_ZIPF, PHRASE_ZIPF = 4.0, 2.0
"""Stand-ins for the frequency of a name in the tables, and of any other term of several words."""
GUESS_WEIGHT = 0.6
SURE_GUESS = 0.15
"""A word that only the language model knows needs an answer this likely."""
WIDER_WEIGHT = 0.4
LEAST_SHOWN_SHARE = {True: 0.25, False: 0.7}
"""Of a term's weight, by whether the sense is a name, which its capital helps to tell."""
SHARED_SURNAME_SHARE = 0.2
INSTANCES_WITH_ATTRIBUTES = 80


class Build:
    """Weighs the senses of each term against each other, and turns them into counts."""

    def __init__(self, wordnet: WordNet, wording: Wording, cache: Path) -> None:
        self._wordnet, self._wording = wordnet, wording
        self._nouns = nouns.Nouns(wordnet, wording)
        self._lists = tables.Lists()
        self._table = tables.read("concepts")
        self._listed = {term_key(sense.term) for sense in self._lists.senses}
        self._plain_concepts = {
            *self._table["classes"],
            *self._table["occupations"],
            *self._table["wider"].values(),
            *(concept for sense in self._lists.senses for concept in sense.concepts),
            *chain.from_iterable(self._lists.further_concepts.values()),
            "brand",
        }
        self._wider = {
            concept: wider
            for listing, wider in self._table["wider"].items()
            for concept in tables.items(listing)
        }
        self._guesses = guesses.guess(wordnet, self._plain_concepts, cache)
        for word in wording.personal | wording.accusing:  # the model's guesses about these are prejudice
            if word in wording.people:
                self._guesses.pop(word, None)
        self._instances: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        """For each concept, the counts of the instances that a source vouches for."""
        self._builder = Builder()

    def run(self) -> Builder:
        for source in (nouns.SOURCE, tables.SOURCE, *directories.SOURCES, *guesses.SOURCES):
            self._builder.add_source(source)
        senses = self._senses()
        aliased = {term_key(alias.alias) for alias in self._add_aliases(senses)}
        for key in sorted({*senses, *self._guesses, *self._lists.further_concepts}):
            if not self._wording.offends(key) and (senses.get(key) or key not in aliased):
                self._add_term(key, senses.get(key, []))
        self._add_attributes()
        return self._builder

    def _senses(self) -> dict[str, list[Sense]]:
        senses = defaultdict(list)
        from_wordnet = (
            self._nouns.senses(word, self._guesses.get(word, {})) for word in self._wordnet.senses
        )
        for sense in chain(self._lists.senses, directories.places()):
            senses[term_key(sense.term)].append(sense)
        for sense in chain.from_iterable(from_wordnet):
            key = term_key(sense.term)
            if not (sense.is_name and " " in key and key in self._listed):  # the tables have the same thing
                senses[key].append(sense)
        for sense in chain(directories.companies(), directories.basketball_players()):
            if (key := term_key(sense.term)) not in self._listed:
                senses[key].append(sense)
        for key in {*senses, *directories.common_first_names()}:
            senses[key] += directories.personal_names(key)
        return senses

    def _add_term(self, key: str, senses: list[Sense]) -> None:
        mass = self._mass(key, senses)
        total = sum(sense.weight for sense in senses)
        for sense in senses:
            share = sense.weight / total
            traits = self._in_text(key) | (Trait.NAME if sense.is_name else Trait.COMMON)
            shown = sense.shown and share >= LEAST_SHOWN_SHARE[sense.is_name] and Trait.IN_TEXT in traits
            main = Trait.MAIN | (Trait.SHOWN if shown else Trait(0))
            for rank, (concept, weight) in enumerate(self._with_wider(sense.concepts).items()):
                self._builder.add_instance(
                    concept, key, mass * share * weight, traits if rank else traits | main
                )
                self._instances[concept][key] += mass * share * weight * share
        for concept in self._lists.further_concepts.get(key, []):
            self._builder.add_instance(concept, key, mass * SIDE_WEIGHT, self._in_text(key))
        is_listed_name = key in self._listed and all(sense.is_name for sense in senses)
        if not senses or (key in self._wordnet.senses and not is_listed_name):
            for concept, probability in self._guesses.get(key, {}).items():
                if senses or probability >= SURE_GUESS:
                    self._builder.add_instance(
                        concept, key, mass * GUESS_WEIGHT * probability, self._in_text(key)
                    )

    def _mass(self, key: str, senses: list[Sense]) -> float:
        """The square root of the term's frequency as a noun, so that common words do not drown the rest."""
        zipf = PHRASE_ZIPF if " " in key else zipf_frequency(key, "en")
        is_prominent = any(sense.is_name and sense.weight >= tables.NAME_WEIGHT for sense in senses)
        if is_prominent or key in self._listed or key in self._lists.further_concepts:
            return float(10 ** (min(max(zipf, LISTED_ZIPF), 5) / 2))
        return float(10 ** (min(max(zipf, 1), 5) / 2) * max(self._nouns.noun_share(key), 0.1) ** 0.5)

    def _in_text(self, key: str) -> Trait:
        is_noun = key not in ENGLISH and self._nouns.noun_share(key) >= 0.4
        return Trait.IN_TEXT if is_noun and (len(key) > 2 or key in self._listed) else Trait(0)

    def _with_wider(self, concepts: dict[str, float]) -> dict[str, float]:
        widened = dict(concepts)
        for concept, weight in concepts.items():
            while wider := self._wider.get(concept) or self._head(concept):
                concept, weight = wider, weight * WIDER_WEIGHT
                widened.setdefault(concept, weight)
        return widened

    def _head(self, concept: str) -> str | None:
        head = concept.rpartition(" ")[2]
        return head if head != concept and head in ("company", "brand", "organization") else None

    def _add_aliases(self, senses: dict[str, list[Sense]]) -> list[Alias]:
        listed = {term_key(alias.alias) for alias in self._lists.aliases}
        surnames = [each for each in self._surnames() if term_key(each.alias) not in listed]
        plurals = [Alias(*forms) for forms in self._wordnet.irregular_forms("noun") if forms[0] not in senses]
        aliases = [*self._lists.aliases, *surnames, *plurals]
        for alias in aliases:
            key = term_key(alias.alias)
            if key != term_key(alias.term):
                traits = Trait.NAME | Trait.COMMON | Trait.MAIN | self._in_text(key)
                self._builder.add_alias(key, alias.term, alias.share, traits | Trait.SHOWN * alias.shown)
        return aliases

    def _surnames(self) -> Iterator[Alias]:
        """A rare surname stands for its first bearer in the tables. A common one hints at each."""
        taken = set()
        for person in self._lists.people:
            *given, surname = term_key(person).removesuffix(" jr").split()
            if given and len(surname) > 1:
                is_distinctive = not (
                    surname in taken
                    or self._nouns.is_ordinary(surname)
                    or any(directories.personal_names(surname))
                )
                yield Alias(surname, person, 1 if is_distinctive else SHARED_SURNAME_SHARE, is_distinctive)
                taken.add(surname)

    def _add_attributes(self) -> None:
        """Attributes belong to instances, as in the paper, so a concept's go to its most typical ones."""
        for concept, listing in self._table["attributes"].items():
            typical = sorted(self._instances[concept].items(), key=lambda pair: (-pair[1], pair[0]))
            for rank, (attribute, *variants) in enumerate(item.split("/") for item in tables.items(listing)):
                for spelling in (attribute, *variants):
                    for instance, count in typical[:INSTANCES_WITH_ATTRIBUTES]:
                        self._builder.add_attribute(spelling, instance, count / (rank + 3))


@click.command(help=__doc__)
@click.option(
    "--wordnet", "folder", type=click.Path(exists=True, path_type=Path), default="/usr/share/wordnet"
)
@click.option("--cache", type=click.Path(path_type=Path), default=Path.home() / ".cache/streamd/cloze.json")
@click.option("--output", type=click.Path(path_type=Path), default=SHIPPED)
def main(folder: Path, cache: Path, output: Path) -> None:
    wordnet = WordNet(folder)
    wording = word_lists.collect(wordnet)
    word_lists.write(wording)
    parts_of_speech.write(wordnet)
    save(Build(wordnet, wording, cache).run().build(), output)
    click.echo(f"Wrote {output}: {output.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
