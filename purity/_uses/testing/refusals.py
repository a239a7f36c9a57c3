"""Words what confinement refused, for both commands' reports."""

from collections.abc import Mapping
from typing import Final

from purity._uses.reports.names import signature
from purity._uses.reports.text import counted

_MOST_NAMED: Final = 10


def as_refusals(blocked: Mapping[str, str], lead: str) -> list[str]:
    """`blocked` has what each member tried, by its ID. Their number follows `lead`."""
    if not blocked:
        return []
    named = sorted(blocked)[:_MOST_NAMED]
    more = len(blocked) - len(named)
    return [
        f"{lead} {counted(len(blocked), 'member')} whose input or output was blocked:",
        *(f"  {signature(member)} tried to {blocked[member]}" for member in named),
        *([f"  and {more:,} more"] if more else []),
    ]
