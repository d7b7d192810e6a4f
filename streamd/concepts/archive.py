"""Reads the flat arrays of an uncompressed `.npz` archive several times as fast as `np.load`."""

import struct
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray
from zlib_ng.zlib_ng import crc32

from streamd.threads import in_parallel

_LOCAL_HEADER = struct.Struct("<26xHH")
"""It ends in the lengths of the two fields that lie between it and the member's bytes."""
_MOST_DESCRIPTION_BYTES = 4096


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Copies, since a mapped file would change under a running daemon when someone overwrites it."""
    with ZipFile(path) as archive:
        members = sorted(archive.infolist(), key=lambda member: -member.file_size)
    return dict(in_parallel(partial(_read_member, path), members))


def _read_member(path: Path, member: ZipInfo) -> tuple[str, NDArray[Any]]:
    with path.open("rb") as file:
        file.seek(member.header_offset)
        skipped = sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size)))
        stored = np.fromfile(file, np.uint8, member.file_size, offset=skipped)
    if crc32(stored.data) != member.CRC:
        raise BadZipFile(member.filename)
    description = BytesIO(stored[:_MOST_DESCRIPTION_BYTES].data)
    np.lib.format.read_magic(description)
    _, _, dtype = np.lib.format.read_array_header_1_0(description)
    return member.filename.removesuffix(".npy"), np.frombuffer(stored.data, dtype, offset=description.tell())
