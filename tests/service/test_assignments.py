import json

from streamd.demo import generate
from streamd.posts.post import Removal
from streamd.posts.reader import encode_removal
from tests.deployment import eventually, json_lines, write_posts

POSTS = list(generate(days=9, per_day=600))


def read(daemon, path):
    status, body = daemon.get(path)
    assert status == 200, body
    return json.loads(body)


def pages(daemon, path):
    while path:
        page = read(daemon, path)
        yield from page["posts"]
        path = page["next"]


def test_the_daemon_serves_the_assignments_of_replay_less_those_deleted_since(deployment, tmp_path):
    deployment.send(POSTS)
    daemon = deployment.start()
    stream, out = write_posts(tmp_path / "stream.jsonl", POSTS), tmp_path / "out.jsonl"
    replayed = json_lines(deployment.command("replay", stream, "--json", "--assignments", out).stdout)
    assert deployment.published(at_least=len(replayed)) == replayed
    eventually(lambda: read(daemon, "/api/slices")[::-1] == replayed)

    topics = [topic["id"] for result in replayed for topic in result["topics"]]
    served = [row for topic in topics for row in pages(daemon, f"/api/topics/{topic}/posts?limit=25")]
    assert served == json_lines(out.read_text())

    path = f"/api/topics/{replayed[-1]['topics'][0]['id']}/posts"
    everyone, first_page = list(pages(daemon, path)), read(daemon, f"{path}?limit=10")
    deployment.send([encode_removal(Removal("post", gone := everyone[0]["id"]))])
    eventually(lambda: daemon.metric("streamd_posts_total", outcome="removal"))

    left, topic = list(pages(daemon, path)), read(daemon, "/api/slices/latest")["topics"][0]
    assert gone not in [row["id"] for row in left]
    assert [topic["posts"], topic["copies"]] == [sum(r["is_copy"] == c for r in left) for c in (False, True)]
    unread = {row["id"] for row in everyone[10:]}
    assert list(pages(daemon, first_page["next"])) == [row for row in left if row["id"] in unread]

    daemon.stop()
    deployment.command("rebuild")
    daemon = deployment.start()
    eventually(lambda: daemon.is_ready() and len(deployment.status().closed_slices) == len(replayed))
    eventually(lambda: not deployment.status().open_slices)
    assert deployment.published() == replayed
    assert list(pages(daemon, path)) == left
