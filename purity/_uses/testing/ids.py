"""Matches the IDs of built members with the scan's, which differ where a library was missing."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

_NAME = re.compile(r"[\w.]+")


class ScannedIds:
    """The scan names a type that it could not find as the source does, without its namespace."""

    def __init__(self, ids: Collection[str]) -> None:
        self._ids = ids

    def matching(self, built: str) -> str:
        """The only scanned ID that could stand for this one, or else this one."""
        if built in self._ids:
            return built
        names = _names(built)
        matches = [
            scanned
            for scanned in self._by_outline.get(outline(built), ())
            if all(
                f".{full}".endswith(f".{part}")
                for full, part in zip(names, _names(scanned), strict=True)
            )
        ]
        return matches[0] if len(matches) == 1 else built

    @cached_property
    def _by_outline(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for each in self._ids:
            found[outline(each)].append(each)
        return found


def _names(member: str) -> list[str]:
    """The names of the types in an ID's parameters and result."""
    return _NAME.findall(member.partition("(")[2])


def outline(member: str) -> str:
    """The part of an ID that does not depend on which libraries a scan had."""
    name, _, rest = member.partition("(")
    return f"{name}({_NAME.sub('_', rest)}"
