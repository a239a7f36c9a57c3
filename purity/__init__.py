"""Tells which methods of a C# codebase are pure.

The names exported here are the whole public API. Every module with an underscore may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from purity._api import scan
    from purity._base.errors import InputError, Notice
    from purity._base.vocabulary import Basis, Cause, Definition, Effect, Kind, Level, Verdict
    from purity._scan.records import Blocker, Endpoint, Method, Report, Summary

__version__ = "0.2.0"

__all__ = [
    "Basis",
    "Blocker",
    "Cause",
    "Definition",
    "Effect",
    "Endpoint",
    "InputError",
    "Kind",
    "Level",
    "Method",
    "Notice",
    "Report",
    "Summary",
    "Verdict",
    "__version__",
    "scan",
]

_HOMES = ("_scan.records", "_base.vocabulary", "_base.errors", "_api")


def __getattr__(name: str) -> object:
    """Imports a name on first use, since the command cannot handle Ctrl-C until this has loaded."""
    for home in _HOMES if name in __all__ else ():
        if (found := getattr(import_module(f"purity.{home}"), name, None)) is not None:
            globals()[name] = found
            return found
    raise AttributeError(f"module 'purity' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
