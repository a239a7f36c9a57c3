"""Narrows a check to a few files, so that an editor's costs what they hold and not the project."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from purity._csharp.symbols.members import Method
from purity._scan.analysis import Program

_Item = TypeVar("_Item")


class Focus(NamedTuple):
    files: frozenset[str] | None = None
    """Those whose findings are wanted. `None` means all."""
    pause: Callable[[], None] = lambda: None
    """It is called between members. It may use the scan, or raise to end the check."""

    def admits(self, file: str) -> bool:
        return self.files is None or file in self.files

    def paced(self, items: Iterable[_Item]) -> Iterator[_Item]:
        for item in items:
            self.pause()
            yield item

    def methods_of(self, program: Program) -> Iterator[Method]:
        """Of each type with a part in the files: a constructor runs every part's initialisers."""
        if self.files is None or not self.files.isdisjoint(program.compilation.files):
            for definition in self.paced(program.compilation.source_types):
                if any(self.admits(part.file) for part in definition.parts):
                    members = definition.all_members
                    yield from (member for member in members if isinstance(member, Method))
