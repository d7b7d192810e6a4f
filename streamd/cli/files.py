"""The commands that read posts: `demo`, `replay` and `feed`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from streamd.cli.options import json_option, with_settings
from streamd.cli.process import prepare_for_bulk_work, stop_on_signal

if TYPE_CHECKING:
    from streamd.cli.row_files import WriteRows
    from streamd.posts.files import SortedFiles
    from streamd.posts.post import Post, Removal
    from streamd.settings import Settings


def _replay_options(command: Callable[..., Any]) -> Callable[..., Any]:
    html = click.option(
        "--html",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Also write the topic page to this file.",
    )
    early = click.option(
        "--early", is_flag=True, help="Also show when each story would first have been seen."
    )
    assignments = click.option(
        "--assignments",
        type=click.Path(dir_okay=False, readable=False, path_type=Path),
        metavar="OUT",
        help="Also write a row for each post that is in a topic, to a .jsonl, .csv or .parquet file.",
    )
    return json_option(html(assignments(early(command))))


@click.command()
@_replay_options
@click.option(
    "--posts", is_flag=True, help="Print the sample's posts instead, ending now, for `streamd feed -`."
)
@with_settings
def demo(settings: "Settings", posts: bool, assignments: Path | None, **output: Any) -> None:
    """Find the topics of a generated sample, with no server."""
    from streamd.demo import generate
    from streamd.posts.reader import encode_post

    if posts and assignments:
        raise click.UsageError("--posts finds no topics, so it has no --assignments")
    if posts:
        for post in generate(until=datetime.now(UTC)):
            click.echo(encode_post(post))
        return
    with _assigning(assignments, [], output["html"]) as assign:
        click.echo("Two weeks of made-up posts, with five events and some spam hidden in them.", err=True)
        days = [list(day) for _, day in groupby(generate(), lambda post: post.created_at.date())]
        _replay(settings, days, sum(map(len, days)), [], assign, **output)


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@_replay_options
@with_settings
def replay(settings: "Settings", files: Sequence[str], assignments: Path | None, **output: Any) -> None:
    """Find the topics of files of posts, with no server. - is standard input."""
    with _assigning(assignments, files, output["html"]) as assign, _reading(settings, files) as posts:
        _replay(settings, posts.batches(), posts.total, posts.removals, assign, **output)


@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--bluesky", is_flag=True, help="Follow Bluesky's public Jetstream instead.")
@with_settings
def feed(settings: "Settings", files: Sequence[str], bluesky: bool) -> None:
    """Send posts to the input topic, oldest first. - is standard input."""
    if bool(files) == bluesky:
        raise click.UsageError("give either files or --bluesky")
    from streamd.cli.progress import Progress
    from streamd.posts.bluesky import follow
    from streamd.posts.reader import encode_post, encode_removal
    from streamd.service.feed import Feeder
    from streamd.service.kafka import talking
    from streamd.service.logs import configure_logs

    configure_logs(settings.log)
    with talking(settings.kafka), ExitStack() as resources:
        posts = None if bluesky else resources.enter_context(_reading(settings, files))
        feeder = Feeder(settings, resources)
        batches: Iterable[list[bytes]]
        if posts:
            feeder.send([encode_removal(removal) for removal in posts.removals])
            batches = ([encode_post(post) for post in batch] for batch in posts.batches())
        else:
            batches = follow(settings.input, stop_on_signal())
        with Progress("Sending", posts.total if posts else None) as progress:
            for records in batches:
                feeder.send(records)
                progress.advance(len(records))
        click.echo(
            f"Sent {progress.done:,} {'posts' if posts else 'events'} to {settings.kafka.input_topic}.",
            err=True,
        )


@contextmanager
def _assigning(path: Path | None, inputs: Sequence[str], html: Path | None) -> Iterator["WriteRows | None"]:
    if path is None:
        yield None
        return
    from streamd.cli.row_files import RowFile, refuse_overwriting
    from streamd.message import Assignment

    if html and html.resolve() == path.resolve():
        raise click.UsageError("--assignments and --html name the same file")
    refuse_overwriting(path, inputs)
    with RowFile(path, Assignment) as file:
        yield file.write
    click.echo(f"Wrote {file.rows:,} assignments to {path}.", err=True)


@contextmanager
def _reading(settings: "Settings", files: Sequence[str]) -> Iterator["SortedFiles"]:
    from streamd.cli.progress import Progress
    from streamd.cli.terminal import printable
    from streamd.posts.files import SortedFiles
    from streamd.posts.reader import PostReader

    prepare_for_bulk_work()
    paths = [Path(file) for file in files]
    size = sum(path.stat().st_size for path in paths) if all(path.is_file() for path in paths) else None
    with ExitStack() as stack:
        with Progress("Reading", size) as progress:
            reader = PostReader(settings.input, settings.slice.timezone)
            posts = stack.enter_context(SortedFiles(files, reader, progress.advance))
        yield posts
        for line in posts.report.lines():
            click.echo(printable(line), err=True)


def _replay(
    settings: "Settings",
    batches: Iterable[Sequence["Post"]],
    total: int,
    removals: Sequence["Removal"],
    assign: "WriteRows | None",
    *,
    as_json: bool,
    html: Path | None,
    early: bool,
) -> None:
    from streamd.cli.progress import Progress, compile_notice
    from streamd.cli.results import ResultPrinter
    from streamd.pipeline.replay import Replay
    from streamd.service.wall import wall_ms

    prepare_for_bulk_work()
    printer, finals = ResultPrinter(settings.slice, as_json), []
    replaying = Replay(settings, wall_ms(), early=early, assign=assign)
    with compile_notice(), Progress("Finding topics", total) as progress:
        for result in replaying.run(progress.counting(batches), removals):
            with progress.hidden():
                printer.print(result)
            if html and "as_of" not in type(result).model_fields:
                finals.append(result)
    if replaying.future_posts:
        click.echo(
            f"Rejected {replaying.future_posts:,} posts dated more than a day in the future.", err=True
        )
    if html:
        from streamd.web.export import write_page

        write_page(html, finals, settings)
        click.echo(f"Wrote {html}.", err=True)
