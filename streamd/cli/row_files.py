"""Writes rows to a file, in the format that its extension names."""

import csv
import io
import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, Self, get_type_hints

import msgspec

from streamd.errors import SettingsError, StreamdError

Row = tuple[Any, ...]
Columns = dict[str, type]
WriteRows = Callable[[Iterable[Row]], None]

_ROWS_AT_ONCE = 100_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
"""The apostrophe is one of them so that a reader can always take a leading one off again."""


class RowFile:
    """Opens when entered, and takes the place of any older file only when left without an error."""

    def __init__(self, path: Path, row_type: type[Row]) -> None:
        """`row_type` is a NamedTuple. Raises SettingsError if the extension names no format."""
        if path.suffix.lower() not in _FORMATS:
            raise SettingsError(f"cannot tell the format of {path}: end it in .jsonl, .csv or .parquet")
        self._path, self._columns = path, get_type_hints(row_type)
        self._target = Path(os.path.realpath(path))
        self._draft = self._target.with_name(f".streamd-{secrets.token_hex(4)}.part")
        self.rows = 0

    def __enter__(self) -> Self:
        with self._explaining(), ExitStack() as stack:
            if self._target.exists():
                if not self._target.is_file():
                    raise StreamdError(f"cannot write {self._path}: it is not a regular file")
                self._target.open("ab").close()  # a rename would replace even a read-only file
            file = self._draft.open("xb")
            stack.callback(self._draft.unlink, missing_ok=True)
            self._writing = stack.enter_context(ExitStack())
            self._writing.enter_context(file)
            self._write = self._writing.enter_context(
                _FORMATS[self._path.suffix.lower()](file, self._columns)
            )
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        with self._explaining(), self._cleanup:
            if not error:
                self._writing.close()
                self._draft.replace(self._target)

    def write(self, rows: Iterable[Row]) -> None:
        rest = iter(rows)
        with self._explaining():
            while chunk := list(islice(rest, _ROWS_AT_ONCE)):
                self._write(chunk)
                self.rows += len(chunk)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StreamdError(f"cannot write {self._path}: {error.strerror or error}") from None


def refuse_overwriting(path: Path, inputs: Sequence[str]) -> None:
    """Raises SettingsError if the path is one of the inputs, by whatever name. `-` is standard input."""
    for name in inputs:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(0) if name == "-" else Path(name).stat()):
                raise SettingsError(f"{path} is also an input, and would be overwritten: name another file")


@contextmanager
def _json_lines(file: BinaryIO, columns: Columns) -> Iterator[Callable[[list[Row]], object]]:
    record, encoder = msgspec.defstruct("Record", list(columns), gc=False), msgspec.json.Encoder()
    yield lambda rows: file.write(encoder.encode_lines([record(*row) for row in rows]))


@contextmanager
def _csv(file: BinaryIO, columns: Columns) -> Iterator[Callable[[list[Row]], object]]:
    def write(rows: list[Row]) -> None:
        cells = map(_csv_cells, zip(*rows, strict=True), columns.values())
        writer.writerows(zip(*cells, strict=True))

    with io.TextIOWrapper(file, "utf-8", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(columns)
        yield write


def _csv_cells(values: Row, kind: type) -> Sequence[object]:
    if kind is str:
        return [f"'{value}" if value.startswith(_FORMULA_STARTS) else value for value in values]
    return ["true" if value else "false" for value in values] if kind is bool else values


@contextmanager
def _parquet(file: BinaryIO, columns: Columns) -> Iterator[Callable[[list[Row]], object]]:
    try:
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise SettingsError(
            "Parquet needs the extra streamd[parquet]: in a checkout, pip install '.[parquet]'"
        ) from None

    types = {str: pa.string(), float: pa.float64(), bool: pa.bool_()}
    schema = pa.schema({name: types[kind] for name, kind in columns.items()})
    with ParquetWriter(file, schema, compression="zstd") as writer:
        yield lambda rows: writer.write_table(pa.table(list(zip(*rows, strict=True)), schema=schema))


_FORMATS = {".jsonl": _json_lines, ".csv": _csv, ".parquet": _parquet}
