"""The settings that make the .NET SDK's rule CA1806 warn when a pure call's result is dropped."""

import re
from collections.abc import Iterable
from typing import Final

from purity._uses.claims.proofs import Candidate
from purity._uses.exports.identifiers import proven_ids

_HEADER: Final = "# Written by purity export ca1806. Export again instead of editing this.\n"

# `#` and `;` start a comment, which would swallow every later ID, and the rule reads `*` as a
# wildcard and not as a pointer.
_MISREAD: Final = re.compile(r"[#;*|]")


def as_settings(candidates: Iterable[Candidate], *, is_global: bool) -> str:
    """The text of an `.editorconfig` section, or of a `.globalconfig` file."""
    ids = "|".join(each for each in proven_ids(candidates) if not _MISREAD.search(each))
    lines = (
        "is_global = true" if is_global else "[*.cs]",
        "dotnet_diagnostic.CA1806.severity = warning",
        f"dotnet_code_quality.CA1806.additional_use_results_methods = {ids}".rstrip(),
    )
    return _HEADER + "".join(f"{each}\n" for each in lines)


def is_unedited(text: str) -> bool:
    """Whether it is an export and nothing more."""
    empty = (as_settings((), is_global=each).rstrip() for each in (True, False))
    return any(re.fullmatch(rf"{re.escape(each)}.*\s*", text) for each in empty)
