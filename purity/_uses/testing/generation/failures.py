"""Runs one compiled test, and says how it failed."""

import re
from collections.abc import Callable
from typing import Final

from msgspec import Struct

from purity._uses.testing.runner import Runner

_SECONDS: Final = 5
"""The first test of a process also pays for the type initialisers."""
_QUOTED: Final = re.compile(r"""("(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])+')""")


class Shown(Struct, frozen=True):
    """A value, as in `data/runner/Replay/Shown.cs`."""

    text: str
    is_exact: bool
    count: int | None = None

    def spelled(self, spell_types: Callable[[str], str]) -> str:
        pieces = enumerate(_QUOTED.split(self.text))
        return "".join(piece if index % 2 else spell_types(piece) for index, piece in pieces)


class Failure(Struct, frozen=True):
    """As in `data/runner/Replay/Replayer.cs`."""

    line: int
    code: str | None = None
    expected: Shown | None = None
    actual: Shown | None = None
    message: str | None = None

    @property
    def ends_test(self) -> bool:
        return self.expected is None


class Ending(Struct, frozen=True):
    failures: list[Failure]
    reads_culture: bool


def run_test(runner: Runner, owner: str, method: str, culture: str | None) -> Ending | None:
    """`None` if the process was lost. With no `culture`, it runs in the machine's own."""
    request = {"type": owner, "method": method, "culture": culture}
    return runner.ask("replay", request, Ending, _SECONDS)
