"""Settings: light to import, because every command loads them."""

from typing import Literal

from pydantic import Field

from streamd.section import Section


class ModelSettings(Section):
    """How a slice's topics are found."""

    method: Literal["tested", "paper", "bbtm-s", "btm"] = "tested"
    """`tested` is BBTM with every burst tested against history. `paper` is BBTM exactly as published,
    and `bbtm-s` and `btm` are the paper's two simpler models."""
    topics: int | None = Field(default=None, ge=1, le=1000)
    """A fixed number of topics, published whether or not they are significant. Unset, the data decides
    under `tested`, and the other methods take 10."""
    false_alarms: float = Field(default=0.02, gt=0, le=1)
    """How many topics that are mere chance to tolerate in a slice, on average. Lower gives fewer topics."""
    sweeps: int | None = Field(default=None, ge=0)
    """How often the Gibbs sampler visits every pair occurrence. Unset, it is 20, or 200 when the number of
    topics is fixed and the sampler starts at random. With 0, topics start from their seeds alone."""
    alpha: float | None = Field(default=None, ge=1e-4, le=1e4)
    """The prior on topics' weights. Unset, it is the paper's 50 / K."""
    beta: float = Field(default=0.01, ge=1e-4, le=1e4)
    """The prior on a topic's words."""
    words: int = Field(default=10, ge=1, le=100)
    """How many words describe a topic."""
    seed: int = Field(default=0, ge=0)
    """Starts the sampler's random numbers."""
