"""The message that subscribers read: one for each revision of each slice."""

from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

Status = Literal["final", "warming_up", "provisional"]


_ADDED_FIELDS = {"usual_posts", "volume", "related", "quiet_stories"}


def _allow_older_messages(schema: dict[str, Any]) -> None:
    """An output topic keeps everything, so the schema must fit messages from before a field was added."""
    schema["required"] = [name for name in schema["required"] if name not in _ADDED_FIELDS]


class Part(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        use_attribute_docstrings=True,
        serialize_by_alias=True,
        validate_by_name=True,
        json_schema_serialization_defaults_required=True,
        json_schema_extra=_allow_older_messages,
    )


class Span(Part):
    start: datetime
    end: datetime
    """Not included."""


class PostTotals(Part):
    """A redelivered id is in none of these."""

    counted: int
    """Distinct texts with at least one word."""
    duplicate: int
    """Their retweets and repeats."""
    empty: int
    """Posts with no word."""

    @property
    def total(self) -> int:
        return self.counted + self.duplicate + self.empty


class Word(Part):
    word: str
    """As the topic's posts most often write it."""
    weight: float
    """φ, its probability in the topic."""


class Concept(Part):
    concept: str
    score: float
    terms: list[str]


class Example(Part):
    id: str
    created_at: datetime
    text: str | None
    """Null when `output.example_text` is off."""


class Topic(Part):
    id: str
    story: str
    """Shared by the topics of one story over several slices."""
    story_start: datetime
    """The start of the slice in which the story was first reported."""
    story_status: Literal["new", "continuing"]
    label: str
    weight: float
    """θ, its share of the slice's bursty word pairs."""
    words: list[Word]
    concepts: list[Concept]
    posts: int
    """Distinct texts: its assignments that are not copies."""
    expected_posts: float
    """How many such texts the history predicts."""
    authors: int
    """Distinct authors, or 0 in a stream that names none."""
    copies: int
    """Retweets and repeats of its texts: its assignments that are copies."""
    strength: float
    """How unlikely so many posts are by chance, as -ln of the probability. Comparable across slices."""
    coherence: float
    """The mean pointwise mutual information of its words, in the slice's own posts."""
    examples: list[Example]
    """Three to five typical posts that differ from each other, less any that were deleted."""
    related: list[str] = []
    """The ids of stories that are related to its own, but distinct."""


class QuietStory(Part):
    story: str
    posts: int
    """Distinct texts that match it."""


class SliceResult(Part):
    """The bursty topics of one slice of time."""

    schema_version: Literal[1] = Field(default=1, alias="schema")
    slice: Span
    status: Status
    revision: int
    """A higher revision of a slice replaces a lower one."""
    history_slices: int
    """How many slices with posts it was compared with."""
    posts: PostTotals
    usual_posts: float | None = None
    """The median total of posts in those slices: if provisional, by this time of day. Null with none."""
    volume: float | None = None
    """Its own total over `usual_posts`. Null if that is null or 0."""
    novelty: float | None = None
    """The share of the topics' words that the slice before did not have. Null with no topics."""
    topics: list[Topic]
    """Strongest first, after any that has most of the slice's posts."""
    quiet_stories: list[QuietStory] = []
    """Earlier stories that have matching posts in this slice, but no topic."""


class Assignment(NamedTuple):
    """A post in its topic. These are too many to be part of the message."""

    id: str
    topic: str
    story: str
    score: float
    """The probability that its text belongs in the topic."""
    is_copy: bool
    """Whether an earlier post of the slice, and one that is not deleted, has the same text."""
