"""The command line."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluation.crowded import HALVES
from evaluation.data import Data
from evaluation.figures import Figure
from evaluation.parts import DEFAULT_PARTS, PARTS
from evaluation.run import Run
from streamd.cli.process import prepare_for_bulk_work
from streamd.errors import SettingsError
from streamd.pipeline.settings import DAY
from streamd.settings import load_settings
from streamd.threads import cores


def main() -> int:
    arguments = _arguments()
    figures: list[Figure] = []
    with (
        TemporaryDirectory() as scratch,
        ProcessPoolExecutor(arguments.jobs, get_context("spawn"), prepare_for_bulk_work) as pool,
    ):
        folder = arguments.keep or Path(scratch)
        run = Run(Data(arguments.data), folder, dict(arguments.set), arguments.seeds, arguments.half)
        for name in arguments.only:
            print(name, flush=True)
            for line in PARTS[name](run, pool):
                print(line, flush=True)
                if isinstance(line, Figure) and line.target:
                    figures.append(line)
    missed = sum(figure.is_missed for figure in figures)
    if figures:
        print(f"{len(figures) - missed} of {len(figures)} targets met")
    return 1 if missed else 0


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m evaluation", description="Measures topics against targets.")
    parser.add_argument(
        "data", type=Path, metavar="DATA", help="the folder that docs/evaluation.md describes"
    )
    parser.add_argument(
        "--only", nargs="+", choices=PARTS, default=DEFAULT_PARTS, metavar="PART", help=", ".join(PARTS)
    )
    parser.add_argument(
        "--set", action="append", type=_flag, default=[], metavar="NAME=VALUE", help="one setting of streamd"
    )
    parser.add_argument(
        "--seeds", nargs="+", type=int, default=(), metavar="SEED", help="in place of each part's own"
    )
    parser.add_argument("--half", choices=HALVES, help="build the crowded days from that half of the stories")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep generated streams between runs")
    parser.add_argument("--jobs", type=int, default=cores(), help="how many streams to replay at once")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    if arguments.jobs < 1:
        parser.error("--jobs must be 1 or more")
    arguments.seeds = tuple(dict.fromkeys(arguments.seeds))
    try:
        slices = load_settings(flags=dict(arguments.set)).slice
    except SettingsError as error:
        parser.error(str(error))
    if (slices.length, slices.timezone.key) != (DAY, "UTC"):
        parser.error("the truth is known by UTC day, so slice.length and slice.timezone cannot change")
    return arguments


def _flag(assignment: str) -> tuple[str, str]:
    name, equals, value = assignment.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("give NAME=VALUE, such as model.sweeps=5")
    return name, value


if __name__ == "__main__":
    try:
        sys.exit(main())
    except FileNotFoundError as error:
        print(f"{error.filename} is missing: docs/evaluation.md describes the data folder", file=sys.stderr)
        sys.exit(2)
