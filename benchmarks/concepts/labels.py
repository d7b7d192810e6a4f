"""Draws topics at random from the output of `streamd replay --json`, for someone to judge their labels.

python benchmarks/concepts/labels.py SEED RESULTS.jsonl...

Each file gives an equal share of the 100 topics. Judge whether a label says what happened, and whether any
of its concepts is wrong. A label that names only who or where, is garbled or misleads does not say it. The
name of a holiday, a hashtag game or a campaign does.
"""

import json
import random
import sys
from pathlib import Path

from streamd.cli.terminal import printable

TOPICS = 100
EXAMPLE_CHARACTERS = 400


def main(seed: str, *paths: str) -> None:
    for path in paths:
        topics = [
            topic
            for line in Path(path).read_text("utf-8").splitlines()
            for topic in json.loads(line)["topics"]
        ]
        for topic in random.Random(int(seed)).sample(topics, min(len(topics), TOPICS // len(paths))):
            concepts = "; ".join(
                f"{', '.join(each['terms'])}: {each['concept']}" for each in topic["concepts"]
            )
            print(printable(f"{topic['label']} [{concepts}]"))
            print("   ", printable(" ".join(each["word"] for each in topic["words"])))
            for example in topic["examples"]:
                print("    -", printable(example["text"] or "")[:EXAMPLE_CHARACTERS])


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
