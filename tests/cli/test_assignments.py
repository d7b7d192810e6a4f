import csv
import json
import sys
from collections import Counter

import pyarrow.parquet
import pytest

from streamd import Assignment, replay
from streamd.cli.row_files import RowFile
from streamd.demo import generate
from streamd.errors import SettingsError
from tests.deployment import json_lines, streamd, write_posts

IDS = ["1321000000000000001", "007", "=1+1", "+1", "-1", "@a", "'a", 'a,"b"\nc', "北京"]
ROWS = [Assignment(name, "T/1", "T/a", 0.93, bool(place % 2)) for place, name in enumerate(IDS)]


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    return write_posts(tmp_path_factory.mktemp("stream") / "posts.jsonl", generate(days=9, per_day=300))


def written(path, rows=ROWS):
    with RowFile(path, Assignment) as file:
        file.write(rows)
    return path


def test_the_command_and_the_library_give_the_posts_that_topics_count(stream, tmp_path):
    out = tmp_path / "out.jsonl"
    printed = streamd("replay", stream, "--json", "--early", "-s", "live.interval=6h", "--assignments", out)

    rows, finals = json_lines(out.read_text()), [m for m in json_lines(printed.stdout) if "as_of" not in m]
    counted = Counter()
    for topic in (topic for result in finals for topic in result["topics"]):
        counted[topic["id"], topic["story"], False] = topic["posts"]
        counted[topic["id"], topic["story"], True] = topic["copies"]
    assert rows
    assert Counter((row["topic"], row["story"], row["is_copy"]) for row in rows) == counted
    results = list(replay(stream, assignments=True))
    assert [row._asdict() for result in results for row in result.assignments] == rows
    assert [json.loads(result.model_dump_json()) for result in results] == finals


def test_the_demo_writes_them_too(tmp_path):
    streamd("demo", "--assignments", tmp_path / "out.parquet")

    assert len(set(pyarrow.parquet.read_table(tmp_path / "out.parquet")["story"].to_pylist())) >= 5


def test_json_lines_and_parquet_hold_ids_unchanged(tmp_path):
    expected = [row._asdict() for row in ROWS]

    assert json_lines(written(tmp_path / "out.jsonl").read_text("utf-8")) == expected
    assert pyarrow.parquet.read_table(written(tmp_path / "out.PARQUET")).to_pylist() == expected


def test_csv_holds_no_formula(tmp_path):
    with written(tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))

    assert rows[0] == {"id": IDS[0], "topic": "T/1", "story": "T/a", "score": "0.93", "is_copy": "false"}
    assert not any(row["id"].startswith(tuple("=+-@")) for row in rows)
    assert [row["id"].removeprefix("'") for row in rows] == IDS


def test_a_file_without_rows_still_names_its_columns(tmp_path):
    assert written(tmp_path / "out.csv", []).read_text() == "id,topic,story,score,is_copy\n"
    assert pyarrow.parquet.read_table(written(tmp_path / "out.parquet", [])).schema.names == [
        *ROWS[0]._fields
    ]


def test_parquet_without_pyarrow_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)

    with pytest.raises(SettingsError, match=r"streamd\[parquet\]"):
        written(tmp_path / "out.parquet")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "status", "cause"),
    [
        ("out.txt", 2, ".jsonl, .csv or .parquet"),
        ("absent/out.csv", 1, "cannot write"),
        ("in.jsonl", 2, "also an input"),
        ("link.jsonl", 2, "also an input"),
        ("old.csv", 1, "No post was readable"),
    ],
)
def test_a_wrong_path_is_refused_before_reading_and_a_failure_changes_no_file(tmp_path, name, status, cause):
    (tmp_path / "in.jsonl").write_text("{broken")
    (tmp_path / "link.jsonl").symlink_to("in.jsonl")
    (tmp_path / "old.csv").write_text("old")
    before = {path: path.read_text() for path in tmp_path.iterdir()}

    failed = streamd("replay", tmp_path / "in.jsonl", "--assignments", tmp_path / name, check=False)

    assert (failed.returncode, failed.stdout) == (status, "")
    assert cause in failed.stderr
    assert {path: path.read_text() for path in tmp_path.iterdir()} == before
