"""The stored format. version-1.kb was written by format version 1 and is never rewritten."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from streamd.concepts import builder as building
from streamd.concepts.builder import Builder
from streamd.concepts.file import load, save
from streamd.concepts.knowledge import Source, Trait
from streamd.errors import StreamdError

VERSION_1 = Path(__file__).with_name("version-1.kb")
PAIRS = [("fruit", "apple", 6), ("US company", "apple", 2, Trait.NAME), ("fruit", "Crème pear", 2)]


def small(pairs=PAIRS):
    builder = Builder()
    builder.add_source(Source("a test", "CC0"))
    for pair in pairs:
        builder.add_instance(*pair)
    builder.add_attribute("color", "apple", 3)
    builder.add_alias("AAPL", "apple", 0.5, Trait.NAME)
    return builder.build()


def contents(knowledge):
    def rows(table, targets):
        return {
            (term, targets.restore_key(target)): tuple(values)
            for term, term_id in knowledge.terms.items()
            for target, *values in table[term_id].tolist()
        }

    return {
        "is_a": rows(knowledge.is_a, knowledge.concepts),
        "attribute_of": rows(knowledge.attribute_of, knowledge.terms),
        "aliases": rows(knowledge.aliases, knowledge.terms),
        "attribute_concepts": rows(knowledge.attribute_concepts, knowledge.concepts),
        "counts": {name: knowledge.concept_counts[at] for name, at in knowledge.concepts.items()},
        "sources": knowledge.sources,
    }


EXPECTED = {
    "is_a": {("apple", "fruit"): (6, 31), ("apple", "US company"): (2, 1), ("creme pear", "fruit"): (2, 31)},
    "attribute_of": {("color", "apple"): (3, 0)},
    "aliases": {("aapl", "apple"): (0.5, 1)},
    "attribute_concepts": {("color", "fruit"): (0.75, 0.75), ("color", "US company"): (1, 0.25)},
    "counts": {"fruit": 8, "US company": 2},
    "sources": (Source("a test", "CC0"),),
}


def test_a_version_1_file_opens_whole():
    assert contents(load(VERSION_1)) == EXPECTED


def test_a_copy_through_the_builder_keeps_every_fact(tmp_path):
    builder = Builder()
    builder.add_all(small())
    save(builder.build(), tmp_path / "copy.kb")
    assert contents(load(tmp_path / "copy.kb")) == EXPECTED


def test_the_bytes_depend_on_neither_order_nor_chunks(tmp_path, monkeypatch):
    save(small(), tmp_path / "first.kb")
    monkeypatch.setattr(building, "CHUNK_ROWS", 2)
    save(small([("fruit", "APPLE", 1), *reversed(PAIRS[1:]), ("fruit", "apple", 5)]), tmp_path / "second.kb")
    assert (tmp_path / "first.kb").read_bytes() == (tmp_path / "second.kb").read_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"fruit\tapple\t3\n",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"We love Marisa.", b"We lose Marisa."),
    ],
)
def test_a_damaged_file_is_named(tmp_path, damage):
    (tmp_path / "bad.kb").write_bytes(damage(VERSION_1.read_bytes()))
    with pytest.raises(StreamdError, match=r"bad\.kb is damaged, or is not a knowledge base"):
        load(tmp_path / "bad.kb")


def test_no_damaged_byte_goes_unseen(tmp_path):
    data = VERSION_1.read_bytes()
    for place in range(0, len(data), 7):
        (tmp_path / "bad.kb").write_bytes(data[:place] + bytes([data[place] ^ 0xFF]) + data[place + 1 :])
        with suppress(StreamdError):
            assert contents(load(tmp_path / "bad.kb")) == EXPECTED


def test_an_open_knowledge_base_outlives_its_file(tmp_path):
    (tmp_path / "own.kb").write_bytes(VERSION_1.read_bytes())
    knowledge = load(tmp_path / "own.kb")
    (tmp_path / "own.kb").write_bytes(b"")
    assert contents(knowledge) == EXPECTED


def test_a_later_version_is_refused(tmp_path):
    header = json.dumps({"format": "streamd knowledge base", "version": 2}).encode()
    np.savez(tmp_path / "later.npz", header=np.frombuffer(header, np.uint8))
    with pytest.raises(StreamdError, match="format version 2"):
        load(tmp_path / "later.npz")


def test_pickled_data_is_refused(tmp_path):
    np.savez(tmp_path / "pickled.npz", **{**np.load(VERSION_1), "concept_counts": np.array([8, 2], object)})
    with pytest.raises(StreamdError, match="not a knowledge base"):
        load(tmp_path / "pickled.npz")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(StreamdError, match=r"absent\.kb: No such file"):
        load(tmp_path / "absent.kb")
