"""A slice's volume against the usual, and when that is worth saying."""

from collections.abc import Sequence
from statistics import median

from streamd.message import SliceResult

_LOUD = 2
"""From this many times its usual volume, a slice is not ordinary, whatever its topics."""


def with_volume(result: SliceResult, past_totals: Sequence[float]) -> SliceResult:
    """`past_totals` has the posts of each slice of its history."""
    if not past_totals:
        return result
    usual = round(float(median(past_totals)), 1)
    volume = round(result.posts.total / usual, 2) if usual else None
    return result.model_copy(update={"usual_posts": usual, "volume": volume})


def loudness(result: SliceResult) -> str | None:
    """Such as "11 times the usual volume", or None if the volume is nothing to remark on."""
    if result.volume is None or result.volume < _LOUD:
        return None
    times = f"{result.volume:,.{0 if result.volume >= 10 else 1}f}".removesuffix(".0")
    return f"{times} times the usual volume"
