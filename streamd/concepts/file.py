"""The stored form of a knowledge base: a NumPy `.npz` archive of plain arrays, with no pickle."""

import json
import struct
from dataclasses import asdict
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from marisa_trie import Trie
from numpy.typing import NDArray

from streamd.concepts.archive import read_arrays
from streamd.concepts.knowledge import KnowledgeBase, Source, Table
from streamd.errors import StreamdError

SHIPPED = Path(__file__).with_name("default.kb")
FORMAT = "streamd knowledge base"
VERSION = 1

_TRIES = ("terms", "concepts")
_TABLES = ("is_a", "attribute_of", "aliases", "attribute_concepts")


class _TrieInPlace(Trie):  # type: ignore[misc]
    """Reads from an array without a copy, and keeps it alive, which `Trie.map` does not."""

    def __init__(self, stored: NDArray[np.uint8]) -> None:
        super().__init__()
        self._stored = stored
        self.map(stored)


def save(knowledge: KnowledgeBase, path: Path) -> None:
    """Write the file whole or not at all. The same knowledge gives the same bytes."""
    header = {"format": FORMAT, "version": VERSION, "sources": [asdict(each) for each in knowledge.sources]}
    arrays: dict[str, Any] = {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "concept_counts": knowledge.concept_counts,
    }
    for name in _TRIES:
        arrays[name] = np.frombuffer(getattr(knowledge, name).tobytes(), np.uint8)
    for name in _TABLES:
        table = getattr(knowledge, name)
        arrays[name], arrays[f"{name}_starts"] = table.records, table.starts
    partial = path.with_name(f"{path.name}.partial")
    try:
        with partial.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise StreamdError(f"cannot write the knowledge base {path}: {error.strerror}") from error


def load(path: Path | None = None) -> KnowledgeBase:
    """Read a knowledge base, by default the shipped one. The archive's checksums catch damage."""
    path = path or SHIPPED
    try:
        return _unpack(read_arrays(path), path)
    except OSError as error:
        raise StreamdError(f"cannot read the knowledge base {path}: {error.strerror}") from error
    except (BadZipFile, KeyError, NotImplementedError, ValueError, struct.error) as error:
        raise StreamdError(
            f"{path} is damaged, or is not a knowledge base; `streamd kb import` makes one from a table"
        ) from error


def _unpack(archive: dict[str, NDArray[Any]], path: Path) -> KnowledgeBase:
    header = json.loads(archive["header"].tobytes())
    if header["format"] != FORMAT:
        raise ValueError(header["format"])
    if header["version"] != VERSION:
        raise StreamdError(
            f"{path} has format version {header['version']}, and this streamd reads version {VERSION}"
        )
    return KnowledgeBase(
        concept_counts=archive["concept_counts"],
        sources=tuple(Source(**source) for source in header["sources"]),
        **{name: _TrieInPlace(archive[name]) for name in _TRIES},
        **{name: Table(archive[f"{name}_starts"], archive[name]) for name in _TABLES},
    )
