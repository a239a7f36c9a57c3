"""Narrows a check to a few files, so that an editor's costs what they hold and not the project."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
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
        source = program.compilation.source
        files = filter(self.admits, source.files)
        for definition in self.paced(
            dict.fromkeys(chain.from_iterable(map(source.types_in, files)))
        ):
            yield from (member for member in definition.all_members if isinstance(member, Method))
