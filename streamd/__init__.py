"""Tells you what suddenly matters in a stream of posts."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Assignment",
    "Conceptualizer",
    "Settings",
    "SliceResult",
    "StreamdError",
    "Term",
    "conceptualize",
    "replay",
]

if TYPE_CHECKING:
    from streamd.concepts.api import Conceptualizer, Term, conceptualize
    from streamd.errors import StreamdError
    from streamd.library import replay
    from streamd.message import Assignment, SliceResult
    from streamd.settings import Settings
else:
    _MODULES = {
        "Assignment": "message",
        "Conceptualizer": "concepts.api",
        "Settings": "settings",
        "SliceResult": "message",
        "StreamdError": "errors",
        "Term": "concepts.api",
        "conceptualize": "concepts.api",
        "replay": "library",
    }

    def __getattr__(name: str) -> object:
        """Imports on first use, so that `streamd --help` does not wait for NumPy and numba."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
