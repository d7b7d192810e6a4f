import json
import lzma
import subprocess
import sys
from pathlib import Path

import pytest

from tests.evaluation.language import Language


def evaluate(*arguments):
    command = [sys.executable, "-m", "evaluation", "--jobs=1", *map(str, arguments)]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def write(file, text):
    file.parent.mkdir()
    file.write_bytes(lzma.compress(text.encode(), preset=0))


@pytest.mark.parametrize(("subjects", "status", "verdict"), [("xyz", 0, "met"), ("xxx", 1, "MISSED")])
def test_the_exit_status_says_whether_the_targets_are_met(tmp_path, subjects, status, verdict):
    """No model can tell three stories in the same words apart. One-word posts keep the run quick."""
    language = Language(1)
    stories = {
        f"story {number}": language.story([subject + letter for letter in "abcdefgh"], 80)
        for number, subject in enumerate(subjects)
    }
    write(tmp_path / "stories/stories.json.xz", json.dumps({"headlines": stories}))
    write(tmp_path / "planted/background.txt.xz", "".join(f"{word}\n" for word in language.words * 18))
    done = evaluate(tmp_path, "--only", "crowded", "--seeds", 1)
    assert done.returncode == status, done.stdout + done.stderr
    [line] = [line for line in done.stdout.splitlines() if "story F1" in line]
    assert line.split()[-3:] == ["≥", "0.92", verdict]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--only=flood"], "congress-2020.jsonl.xz is missing"),
        (["--set=model.sweps=5"], "unknown setting model.sweps"),
        (["--set=slice.length=1h"], "known by UTC day"),
    ],
)
def test_wrong_usage_is_explained(tmp_path, flags, message):
    done = evaluate(tmp_path, *flags)
    assert done.returncode == 2
    assert message in done.stderr
