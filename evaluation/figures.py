"""A measured figure, and the range that it should be in."""

from dataclasses import dataclass
from math import inf


@dataclass(frozen=True)
class Target:
    least: float = -inf
    most: float = inf

    def __contains__(self, value: float) -> bool:
        return self.least <= value <= self.most

    def __str__(self) -> str:
        if self.least == self.most:
            return f"{self.least:g}"
        if self.most == inf:
            return f"≥ {self.least:g}"
        return f"≤ {self.most:g}" if self.least == -inf else f"{self.least:g} to {self.most:g}"


NONE, ONE = Target(0, 0), Target(1, 1)


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    target: Target | None = None
    note: str = ""

    @property
    def is_missed(self) -> bool:
        return self.target is not None and self.value not in self.target

    def __str__(self) -> str:
        value = f"{self.value:.3f}" if isinstance(self.value, float) else str(self.value)
        verdict = "" if self.target is None else "MISSED" if self.is_missed else "met"
        return f"  {self.name:58} {value:>6}  {self.target or ''!s:10} {verdict:6}  {self.note}".rstrip()
