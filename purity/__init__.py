"""Tells which methods of a C# codebase are pure.

The names exported here are the whole public API. Every module with an underscore may change.
"""

from purity._api import scan
from purity._errors import InputError, Notice
from purity._reports.records import Blocker, Method, Report, Summary
from purity._vocabulary import Basis, Cause, Definition, Effect, Level, Verdict

__version__ = "0.1.0"

__all__ = [
    "Basis",
    "Blocker",
    "Cause",
    "Definition",
    "Effect",
    "InputError",
    "Level",
    "Method",
    "Notice",
    "Report",
    "Summary",
    "Verdict",
    "__version__",
    "scan",
]
