"""Renders the page's views, for the server and for a saved file alike."""

from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256
from importlib.resources import files
from itertools import groupby
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from streamd.message import SliceResult
from streamd.pipeline.calendar import to_iso, to_ms
from streamd.settings import Settings
from streamd.volume import loudness
from streamd.web import timeline
from streamd.web.archive import Archive, Story
from streamd.web.wording import Dates, count, without_controls

MOST_FOUND = 100
_FRONT_PAGE_SLICES = 3
_COLOURS = 8


def _asset(name: str) -> Markup:
    return Markup((files("streamd.web") / "assets" / name).read_text("utf-8"))


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _as_text(value: object) -> object:
    return without_controls(value) if type(value) is str else value


_STYLE = _asset("page.css") + _asset("topics.css") + _asset("timeline.css")
_templates = Environment(
    loader=PackageLoader("streamd.web"),
    autoescape=True,
    auto_reload=False,
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(count=count, loudness=loudness, HEIGHT=timeline.HEIGHT, MOST_FOUND=MOST_FOUND)


class Site:
    """The page as the daemon serves it: one view for each request."""

    root = "/"
    script = _asset("keys.js") + _asset("refresh.js")

    def __init__(self, archive: Archive, settings: Settings) -> None:
        self.archive, self.settings = archive, settings
        self.dates = Dates(settings.slice)
        self.warm_at = min(settings.slice.min_history, settings.slice.history)

    @property
    def history_needed(self) -> str:
        if self.dates.whole_days:
            return f"{count(self.warm_at, f'earlier {self.dates.unit}')} with posts"
        return f"{count(self.warm_at, 'earlier day')} with posts at this time of day"

    @classmethod
    def policy(cls) -> str:
        """The Content-Security-Policy: only our own style and script apply, and nothing else loads."""
        return (
            f"default-src 'none'; style-src {_digest(_STYLE)}; script-src {_digest(cls.script)}; "
            "img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'"
        )

    def document(self, view: Markup, template: str = "page.html", **values: object) -> str:
        return self.render(template, view=view, style=_STYLE, **values)

    def render(self, template: str, **values: object) -> Markup:
        return Markup(_templates.get_template(template).render(site=self, dates=self.dates, **values))

    def front(self) -> Markup:
        """The newest slice, and the last few before it that had topics or were loud."""
        results = self.archive.results
        if not results:
            return self.message("No results yet", "Topics appear here once there are posts to compare.")
        earlier = [
            position for position, result in enumerate(results[:-1]) if result.topics or loudness(result)
        ]
        return self.slices([len(results) - 1, *earlier[:-_FRONT_PAGE_SLICES:-1]])

    def slices(self, positions: list[int]) -> Markup:
        window = timeline.window_of(self.archive, positions[0], 14 if self.dates.whole_days else 24)
        return self.render("slices.html", positions=positions, timeline=window)

    def story(self, story: Story) -> Markup:
        return self.render("story.html", story=story, timeline=timeline.around(self.archive, story))

    def search(self, query: str, most: int | None = MOST_FOUND) -> Markup:
        found = self.archive.search(query)
        return self.render("search.html", query=query, stories=found[:most], total=len(found))

    def calendar(self) -> Markup:
        groups = groupby(self.archive.results, lambda result: self.dates.group(result.slice))
        return self.render("calendar.html", groups=[(name, list(results)) for name, results in groups])

    def message(self, title: str, detail: str) -> Markup:
        return self.render("message.html", title=title, detail=detail)

    def shared(self, name: str, caller: Callable[[], Markup]) -> Markup:
        """A part of a template that several views have in common."""
        return caller()

    def slice_link(self, result: SliceResult) -> str:
        return f"{self.root}slices/{to_iso(to_ms(result.slice.start))}"

    def story_link(self, story: str) -> str:
        return f"{self.root}stories/{quote(story, safe='/:')}"

    def search_link(self, query: str) -> str:
        return f"{self.root}stories?q={quote(without_controls(query))}"

    def colour(self, story: str) -> str:
        """Stories take the colours in turn, so that neighbours differ."""
        return f"colour-{self.archive.stories[story].number % _COLOURS}"


class SavedSite(Site):
    """The page as one file, which holds every view. A script shows the one that the address names."""

    root = "#/"
    script = _asset("keys.js") + _asset("saved.js")

    def __init__(self, archive: Archive, settings: Settings) -> None:
        super().__init__(archive, settings)
        self.parts: dict[str, Markup] = {}

    def shared(self, name: str, caller: Callable[[], Markup]) -> Markup:
        if name not in self.parts:
            self.parts[name] = caller()
        return Markup('<slot name="{}"></slot>').format(name)

    def whole(self) -> str:
        archive = self.archive
        views = {
            self.root: self.front(),
            f"{self.root}slices": self.calendar(),
            f"{self.root}stories": self.search("", most=None),
            "missing": self.message("Not found", "This file has no such slice or story."),
            **{self.slice_link(result): self.slices([at]) for at, result in enumerate(archive.results)},
            **{self.story_link(story.id): self.story(story) for story in archive.stories.values()},
        }
        without_script = Site(archive, self.settings)
        without_script.root = self.root
        return self.document(without_script.front(), "saved.html", templates=views | self.parts)
