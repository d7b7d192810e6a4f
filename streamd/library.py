"""`streamd replay` as a function."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Literal, overload

from pydantic import Field

from streamd.message import Assignment, SliceResult
from streamd.pipeline.replay import Replay
from streamd.posts.files import SortedFiles, Stream
from streamd.posts.reader import PostReader
from streamd.service.wall import wall_ms
from streamd.settings import Settings, load_settings

FilePath = str | os.PathLike[str]
Record = Mapping[str, object]
Source = FilePath | Iterable[FilePath] | Iterable[Record]

_RECORDS_IN_CHUNK = 1000


class RejectedPostsWarning(UserWarning):
    """Some of the input was left out. The message says how much, where and why."""


class AssignedResult(SliceResult):
    """A result with the posts of its topics. As JSON it is the message alone."""

    assignments: list[Assignment] = Field(exclude=True, repr=False)


@overload
def replay(
    source: Source, settings: Settings | None = None, *, assignments: Literal[True]
) -> Iterator[AssignedResult]: ...
@overload
def replay(
    source: Source, settings: Settings | None = None, *, assignments: bool = False
) -> Iterator[SliceResult]: ...
def replay(
    source: Source, settings: Settings | None = None, *, assignments: bool = False
) -> Iterator[SliceResult]:
    """The result of each slice, oldest first, from a file, several files or posts as dicts.

    With `assignments`, each result has an attribute of that name: a row for each post that is in a topic.

    The input need not be sorted, so all of it is read before the first result. Iterating raises
    StreamdError if a file cannot be read or nothing in the input can, and warns of rejected records.
    """
    return _results(_sources(source), settings or load_settings(), assignments)


def _results(sources: list[str | Stream], settings: Settings, assignments: bool) -> Iterator[SliceResult]:
    rows: list[Assignment] = []
    replaying = Replay(settings, wall_ms(), assign=rows.extend if assignments else None)
    with SortedFiles(sources, PostReader(settings.input, settings.slice.timezone)) as posts:
        if posts.report.rejected:
            warnings.warn("\n".join(posts.report.lines()), RejectedPostsWarning, stacklevel=2)
        for result in replaying.run(posts.batches(), posts.removals):
            yield (
                AssignedResult.model_construct(**dict(result), assignments=rows[:]) if assignments else result
            )
            rows.clear()
    if replaying.future_posts:
        summary = f"Rejected {replaying.future_posts:,} posts dated more than a day in the future."
        warnings.warn(summary, RejectedPostsWarning, stacklevel=2)


def _sources(source: Source) -> list[str | Stream]:
    if isinstance(source, str | os.PathLike):
        return [os.fspath(source)]
    if isinstance(source, Mapping):
        raise TypeError("replay takes an iterable of posts, not one post")
    rest = iter(source)
    first = list(islice(rest, 1))
    if first and not isinstance(first[0], Mapping):
        return [_path(each) for each in chain(first, rest)]
    return [Stream("posts", _json_lines(chain(first, rest)))]


def _path(item: object) -> str:
    if not isinstance(item, str | os.PathLike):
        raise TypeError(f"replay takes either paths or dicts, and got a {type(item).__name__} among paths")
    return str(os.fspath(item))


def _json_lines(records: Iterator[object]) -> Iterator[bytes]:
    """Dicts go through the reader of files, so that its formats, limits and privacy rules all hold."""
    while chunk := list(islice(records, _RECORDS_IN_CHUNK)):
        yield "".join(json.dumps(record, default=_plain) + "\n" for record in chunk).encode()


def _plain(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else str(value)
