"""The server, over real connections."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import numpy as np
import pytest

from scripts.services.servers import is_listening
from streamd.errors import StreamdError
from streamd.pipeline.members import Members, TopicPosts
from streamd.settings import load_settings
from streamd.web.app import create_app
from streamd.web.export import write_page
from streamd.web.reading import MOST_READERS
from streamd.web.server import serving
from tests.deployment import eventually
from tests.web.samples import (
    DAY,
    HOUR,
    START,
    VOLCANO,
    Source,
    a_story_with_a_lull,
    five_days,
    result,
    status,
    topic,
)


def ask(home, path, method="GET", **headers):
    with closing(HTTPConnection(urlsplit(home).netloc, timeout=60)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def read(home, path):
    response = ask(home, path)
    assert (response.status, response.headers["Content-Type"]) == (200, "application/json")
    return json.loads(response.text)


def test_slices_are_the_published_messages(serve):
    home = serve(Source(five_days()))
    messages = [json.loads(each.model_dump_json()) for each in five_days()]
    assert read(home, "/api/slices") == messages[::-1]
    assert read(home, "/api/slices?limit=1") == [read(home, "/api/slices/latest")] == messages[-1:]
    assert read(home, "/api/slices?since=2025-03-02&until=2025-03-04") == [messages[2], messages[1]]
    assert read(home, "/api/slices/2025-03-03T23:59:59Z") == messages[2]


def test_a_date_is_read_in_the_slices_time_zone(serve):
    results = [result(day, start=START - 9 * HOUR) for day in range(3)]
    home = serve(Source(results), {"slice.timezone": "Asia/Tokyo"})
    assert read(home, "/api/slices/2025-03-02T23:00")["slice"]["start"] == "2025-03-01T15:00:00Z"


def test_stories_can_be_searched_and_followed(serve):
    home = serve(Source(five_days()))
    (found,) = read(home, "/api/stories?q=ash")
    assert found == {
        "story": VOLCANO,
        "label": "Volcano erupts",
        "posts": 125,
        "start": "2025-03-03T00:00:00Z",
        "end": "2025-03-05T00:00:00Z",
    }
    assert [each["topic"]["posts"] for each in read(home, f"/api/stories/{VOLCANO}")["slices"]] == [100, 25]


def curve(story):
    return [(int(at["slice"]["start"][8:10]), at["posts"], at["has_topic"]) for at in story["curve"]]


def test_a_story_has_a_point_for_each_slice_from_its_first_and_relations_go_both_ways(serve):
    home = serve(Source(a_story_with_a_lull()))

    judge, court = read(home, "/api/stories/judge"), read(home, "/api/stories/court")

    assert curve(judge) == [
        (2, 400, True),
        (3, 112, False),
        (4, 0, False),
        (5, 250, True),
        (6, 30, False),
        (7, 0, False),
    ]
    assert (judge["posts"], len(judge["slices"]), judge["end"]) == (650, 2, "2025-03-06T00:00:00Z")
    assert (judge["related"], court["related"]) == (["court"], ["judge"])
    assert ask(home, "/api/stories/expired").status == 404


def test_a_curve_whose_first_slice_has_expired_starts_with_the_oldest_that_is_kept(serve):
    home = serve(Source(a_story_with_a_lull()[2:]))

    assert curve(read(home, "/api/stories/judge"))[:3] == [(3, 112, False), (4, 0, False), (5, 250, True)]


def test_a_story_has_a_ridge_in_a_window_where_it_is_only_quiet(serve):
    results = [
        result(0, topic("Judge nominated", "judge")),
        *(result(n, quiet={"judge": 5}) for n in range(1, 20)),
    ]

    assert "<bdi>Judge nominated</bdi><span>70 posts</span>" in ask(serve(Source(results)), "/").text


@pytest.mark.parametrize("options", [{}, {"status": "warming_up"}, {"status": "provisional"}])
@pytest.mark.parametrize("topics", [[], [topic("Volcano")]])
def test_a_loud_slice_is_never_called_ordinary(serve, topics, options):
    page = ask(serve(Source([result(0, *topics, volume=11.2, **options)])), "/").text

    assert '<span class="loud">11 times the usual volume' in page
    assert "ordinary" not in page


def test_a_topics_posts_come_in_pages_of_one_revision(serve):
    home, count = serve(source := Source([result(0, topic("Volcano"))])), 10_001
    members = Members(np.arange(count), np.zeros(count, bool), np.ones(count), np.zeros((count, 4), "u8"))
    source.kept_posts = source.held[0], (posts := TopicPosts(members, list(map(str, range(count)))))
    name = "2025-03-01T00:00:00Z/1"
    path = f"/api/topics/{name}/posts"

    first = read(home, f"{path}?limit=99999")

    assert (len(read(home, path)["posts"]), len(first["posts"]), first["total"]) == (1000, 10_000, count)
    last = {"id": "10000", "topic": name, "story": "volcano", "score": 1, "is_copy": False}
    assert read(home, first["next"]) == {"revision": 1, "total": count, "posts": [last], "next": None}
    assert read(home, f"{path}?cursor={10**30}")["posts"] == []
    source.kept_posts = source.held[0].model_copy(update={"revision": 2}), posts
    assert ask(home, first["next"]).status == 409


def test_a_final_result_outranks_a_provisional_one_of_its_slice(serve):
    home = serve(Source([result(0, topic("Final")), result(0, topic("Early"), status="provisional")]))
    assert [each["status"] for each in read(home, "/api/slices")] == ["final"]


def test_wrong_requests_get_a_reason(serve):
    home = serve(Source(five_days()))
    for path, code in {
        "/api/slices/yesterday": 400,
        "/api/slices?since=2025-13-01": 400,
        "/api/slices?limit=-1": 400,
        "/api/stories?limit=many": 400,
        "/api/slices/0001-01-01T00:00+23:00": 404,
        "/api/stories/none": 404,
        "/api/topics/2025-03-03T00:00:00Z/3/posts": 404,
        "/api/topics/2025-03-03T00:00:00Z/1/posts?cursor=-1": 400,
        "/api/topics/2025-03-03T00:00:00Z/1/posts": 410,
        "/api/topics/2025-03-05T00:00:00Z/1/posts": 409,
        "/api/none": 404,
    }.items():
        response = ask(home, path)
        assert response.status == code, path
        assert json.loads(response.text)["error"]
    assert ask(home, "/api/slices", "POST").status == 405


@pytest.mark.parametrize(
    ("results", "known", "words"),
    [
        ([], status(), "None has been counted from the Kafka topic “tweets”"),
        ([], status(0), "321 posts so far. streamd is warming up: it needs 3 earlier days"),
        ([result(0, status="warming_up", history=1)], status(1), "streamd is warming up"),
        ([result(0, status="warming_up", history=2)], status(1), "as soon as one stands out"),
        ([result(0)], status(1, lag=50_000), "50,000 records to read"),
    ],
)
def test_the_page_says_what_the_service_is_waiting_for(serve, results, known, words):
    source = Source(results)
    source.known = known
    assert words in ask(serve(source), "/").text


def test_health_fails_when_stuck_and_readiness_when_a_server_is_away(serve):
    home = serve(source := Source(five_days()))

    def codes():
        return [ask(home, path).status for path in ("/healthz", "/readyz", "/", "/api/slices", "/metrics")]

    assert codes() == [200, 200, 200, 200, 200]
    source.troubles = {"ingest": "Kafka is away"}
    assert codes() == [200, 503, 200, 200, 200]
    assert "Kafka is away" in ask(home, "/").text
    source.troubles = {"monitor": "Redis is away"}
    assert codes() == [200, 503, 503, 503, 200]
    assert "Redis is away" in ask(home, "/").text
    source.troubles, source.stuck_roles = {}, ["close"]
    assert codes() == [503, 200, 200, 200, 200]


def test_health_answers_while_readers_wait_for_a_frozen_redis(serve):
    source, thawed, waiting = Source([]), threading.Event(), []
    source.results = lambda: (waiting.append(1), thawed.wait(), [])[-1]
    home = serve(source)
    with ThreadPoolExecutor(MOST_READERS) as pool:
        answers = [pool.submit(ask, home, "/api/slices") for _ in range(MOST_READERS)]
        try:
            eventually(lambda: len(waiting) == MOST_READERS, every_s=0.02)
            assert (ask(home, "/api/slices").status, ask(home, "/healthz").status) == (503, 200)
        finally:
            thawed.set()
    assert {answer.result().status for answer in answers} == {200}


def test_a_fault_is_not_shown_to_the_reader(serve):
    source = Source([])
    source.results = lambda: {}["a secret"]
    response = ask(serve(source), "/")
    assert response.status == 500
    assert "a secret" not in response.text


def test_nothing_may_be_cached_framed_or_loaded(serve):
    home = serve(Source(five_days()))
    for path in ("/", "/api/slices", "/none"):
        headers = ask(home, path).headers
        assert headers["Cache-Control"] == "no-store"
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy


def test_on_loopback_only_its_own_names_are_answered(serve):
    home = serve(Source(five_days()))
    for host in ("localhost:9464", "LOCALHOST", "127.0.0.1:1", "[::1]:9464", "streamd.localhost"):
        assert ask(home, "/", Host=host).status == 200, host
    for host in ("example.com", "localhost.example.com", "127.0.0.1.example.com", "notlocalhost"):
        for path in ("/", "/api/slices", "/metrics"):
            assert ask(home, path, Host=host).status == 421, host


def test_on_a_network_any_name_is_answered():
    client = create_app(load_settings(), Source([]), on_loopback=False).test_client()
    assert client.get("/metrics", headers={"Host": "streamd:9464"}).status_code == 200


def test_it_listens_on_a_name_and_stops_on_exit():
    with serving(load_settings(flags={"http.host": "localhost", "http.port": 0}), Source([])) as port:
        assert ask(f"http://localhost:{port}", "/healthz").status == 200
        with (
            pytest.raises(StreamdError, match=f"cannot listen on 127.0.0.1:{port}"),
            serving(load_settings(flags={"http.port": port}), Source([])),
        ):
            pass
    eventually(lambda: not is_listening(port))
    eventually(lambda: not any(thread.name == "http" for thread in threading.enumerate()))


def test_a_week_is_named_by_its_first_and_last_days(serve):
    home = serve(Source([result(0, length=7 * DAY)]), {"slice.length": "7d"})
    assert "1 Mar to Friday 7 March 2025" in ask(home, "/").text


def test_a_file_that_cannot_be_written_is_one_line(tmp_path):
    with pytest.raises(StreamdError, match=r"cannot write .*page.html: No such file"):
        write_page(tmp_path / "none" / "page.html", [], load_settings())
