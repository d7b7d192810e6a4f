"""Posts to the two things that are stored of them: a segment, and their ids and texts."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
import numpy as np
import zstandard

from streamd.arrays import Ints, Keys
from streamd.counts.packing import compress
from streamd.counts.rows import Rows
from streamd.counts.segment import Segment
from streamd.keys import keys_of
from streamd.posts.post import Post
from streamd.text.tokenizer import Tokenizer


def times_ms(posts: Sequence[Post]) -> Ints:
    moments = [post.created_at for post in posts]
    seconds = np.fromiter(map(datetime.timestamp, moments), np.float64, len(posts))
    return np.rint(seconds * 1e6).astype(np.int64) // 1000


def encode(posts: Sequence[Post], times: Ints, tokenizer: Tokenizer) -> Segment:
    tokens = tokenizer.tokenize([post.text for post in posts])
    rows = Rows(tokens.vocabulary, tokens.words, tokens.starts)
    ids, authors = keys_of([post.id for post in posts]), _keys([post.user for post in posts])
    originals = _keys([post.repost_of for post in posts]), _keys([post.repost_of_user for post in posts])
    return Segment(rows, times, ids, tokens.text_keys, authors, *originals)


def _keys(names: list[str | None]) -> Keys:
    return keys_of([name or "" for name in names]) if any(names) else np.zeros(len(names), np.uint64)


def pack_texts(ids: list[str], texts: list[str]) -> bytes:
    return compress(msgspec.msgpack.encode((ids, texts)))


def unpack_ids(packed: bytes) -> list[str]:
    return msgspec.msgpack.decode(zstandard.decompress(packed), type=tuple[list[str], msgspec.Raw])[0]


def unpack_texts(packed: bytes) -> tuple[list[str], list[str]]:
    return msgspec.msgpack.decode(zstandard.decompress(packed), type=tuple[list[str], list[str]])
