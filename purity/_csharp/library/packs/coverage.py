"""Tells which shipped packs are for a package or a namespace, without parsing any of them.

Most scans use few packs or none, so this reads only the three lists that decide it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Final

from purity._base.wildcards import matches
from purity._csharp.library.packs.text import COMMENT, Line, expanded, shipped_texts

_LIST: Final = re.compile(r"\n(packages|namespaces|except) (.*(?:\n[ \t].*)*)")


class Coverage:
    """The packages and the namespaces that a pack is for."""

    def __init__(self, lists: Mapping[str, Sequence[str]]) -> None:
        self.packages = tuple(map(str.lower, lists["packages"]))
        self.namespaces = tuple(lists["namespaces"])
        self._prefixes = tuple(f"{namespace}." for namespace in self.namespaces)
        self._excepted = tuple(f"{namespace}." for namespace in lists["except"])

    def has_package(self, package: str) -> bool:
        return any(matches(pattern, package.lower()) for pattern in self.packages)

    def has_namespace(self, namespace: str) -> bool:
        dotted = f"{namespace}."
        return dotted.startswith(self._prefixes) and not dotted.startswith(self._excepted)


class CoverageIndex:
    """Finds packs by the first part of a name, such as `Microsoft`."""

    def __init__(self, coverages: Mapping[str, Coverage]) -> None:
        self._coverages = coverages
        self._by_package: dict[str, list[str]] = {}
        self._by_namespace: dict[str, list[str]] = {}
        for pack, coverage in coverages.items():
            for root in {package.partition(".")[0] for package in coverage.packages}:
                self._by_package.setdefault("*" if "*" in root else root, []).append(pack)
            for root in {namespace.partition(".")[0] for namespace in coverage.namespaces}:
                self._by_namespace.setdefault(root, []).append(pack)

    def for_package(self, package: str) -> Iterator[str]:
        for root in ("*", package.lower().partition(".")[0]):
            for pack in self._by_package.get(root, ()):
                if self._coverages[pack].has_package(package):
                    yield pack

    def for_namespace(self, namespace: str) -> Iterator[str]:
        for pack in self._by_namespace.get(namespace.partition(".")[0], ()):
            if self._coverages[pack].has_namespace(namespace):
                yield pack

    def for_qualified_name(self, name: str) -> Iterator[str]:
        """A namespace's own name, as in a comment, uses nothing that is in it."""
        packs = self.for_namespace(name)
        return (pack for pack in packs if name not in self._coverages[pack].namespaces)


@cache
def shipped_coverage() -> dict[str, Coverage]:
    return {name: _skim(name, text) for name, text in shipped_texts().items()}


def _skim(name: str, text: str) -> Coverage:
    lists: dict[str, list[str]] = {"packages": [], "namespaces": [], "except": []}
    for key, words in _LIST.findall(text.partition("\n[")[0]):
        for word in COMMENT.sub("", words).split():
            lists[key] += expanded(word, Line(name, 1, words)) if "{" in word else (word,)
    return Coverage(lists)
