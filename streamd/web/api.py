"""The same results as JSON, for scripts."""

from bisect import bisect_left

from flask import Blueprint, Response, abort, request, url_for
from pydantic_core import to_json

from streamd.errors import UnavailableError
from streamd.web.archive import Story
from streamd.web.reading import Reader

_PAGE_POSTS, _MOST_PAGE_POSTS = 1000, 10_000


def api(reader: Reader) -> Blueprint:
    routes = Blueprint("api", __name__, url_prefix="/api")

    @routes.get("/slices")
    def slices() -> Response:
        results = reader.archive().results
        if since := request.args.get("since"):
            start = reader.moment(since)
            results = [result for result in results if result.slice.end > start]
        if until := request.args.get("until"):
            end = reader.moment(until)
            results = [result for result in results if result.slice.start < end]
        return _json(results[::-1][: _limit()])

    @routes.get("/slices/<name>")
    def one_slice(name: str) -> Response:
        archive = reader.archive()
        return _json(archive.results[reader.position(archive, name)])

    @routes.get("/stories")
    def stories() -> Response:
        found = reader.archive().search(request.args.get("q", ""))
        return _json([_summary(story) for story in found[: _limit()]])

    @routes.get("/stories/<path:name>")
    def one_story(name: str) -> Response:
        archive = reader.archive()
        story = reader.story(archive, name)
        chapters = [
            {"slice": result.slice, "status": result.status, "topic": topic}
            for _, result, topic in story.chapters
        ]
        curve = [
            {"slice": archive.results[position].slice, "posts": posts, "has_topic": has_topic}
            for position, posts, has_topic in archive.curve(story)
        ]
        related = [other.id for other in archive.related(story)]
        return _json(_summary(story) | {"slices": chapters, "curve": curve, "related": related})

    @routes.get("/topics/<path:name>/posts")
    def topic_posts(name: str) -> Response:
        limit, cursor = min(_limit() or _PAGE_POSTS, _MOST_PAGE_POSTS), _number("cursor", least=0) or 0
        result, topic, posts = reader.posts(name)
        if _number("revision", least=1) not in (None, result.revision):
            abort(409, "The slice has been revised since the first page. Start again from there.")
        rows = posts.members.rows
        first = bisect_left(rows, cursor, key=int)
        end, following = first + limit, None
        if end < len(rows):
            following = url_for(
                ".topic_posts", name=name, limit=limit, cursor=rows[end], revision=result.revision
            )
        page = [row._asdict() for row in posts.assignments(topic, slice(first, end))]
        return _json({"revision": result.revision, "total": len(rows), "posts": page, "next": following})

    @routes.get("/status")
    def status() -> Response:
        if not (known := reader.source.status()):
            raise UnavailableError(reader.source.problems().get("monitor", "starting"))
        return _json(known)

    return routes


def _summary(story: Story) -> dict[str, object]:
    return {
        "story": story.id,
        "label": story.label,
        "posts": story.posts,
        "start": story.chapters[0].result.slice.start,
        "end": story.chapters[-1].result.slice.end,
    }


def _limit() -> int | None:
    return _number("limit", least=1)


def _number(name: str, least: int) -> int | None:
    if name not in request.args:
        return None
    if (number := request.args.get(name, least - 1, type=int)) < least:
        abort(400, f"{name} must be a whole number, {least} or more.")
    return number


def _json(value: object) -> Response:
    return Response(to_json(value), mimetype="application/json")
