"""What one run of the evaluation was asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from evaluation.data import Data
from streamd.settings import Settings, load_settings


@dataclass(frozen=True)
class Run:
    data: Data
    folder: Path
    """Where generated streams are kept."""
    flags: Mapping[str, str]
    """Settings by their dotted names."""
    seeds: Sequence[int] = ()
    half: str | None = None

    @property
    def settings(self) -> Settings:
        return load_settings(flags=self.flags)

    def with_flags(self, flags: Mapping[str, str]) -> Self:
        return replace(self, flags={**self.flags, **flags})

    def seeds_or_first(self, count: int) -> Sequence[int]:
        return self.seeds or range(1, count + 1)
