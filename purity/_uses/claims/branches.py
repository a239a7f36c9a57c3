"""Reads across `#if`s. A scan is of Release builds, but a claim in the source is in all builds."""

import re
from collections.abc import Container, Iterable
from typing import Final, NamedTuple

from purity._csharp.symbols.members import Method
from purity._csharp.syntax.declarations import Declaration, Extent
from purity._csharp.syntax.preprocessor import CONDITIONAL, branch_directives
from purity._csharp.syntax.scanner import skeleton

_ATTRIBUTE: Final = "System.Diagnostics.ConditionalAttribute"
# The name in `public int Area(`, `override T Get<T>(` or `int IShape.Area(`, and in some others.
_MAY_OVERRIDE: Final = re.compile(
    r"(?:\b(?:override|public)\s[^;{}=]*?|[\w>\]?] +[A-Z]\w*(?:<[^;{}()]*>)?\.)"
    r"\b(\w+)\s*(?:<[^;{}()]*>\s*)?(?:[({]|=>)"
)


def overriding_names(text: str, lines: Container[int] | None) -> set[str]:
    """The names that members may override or implement. `lines` limits the search."""
    numbered = enumerate(all_code(text).split("\n"), 1)
    code = "\n".join(line for number, line in numbered if lines is None or number in lines)
    return set(_MAY_OVERRIDE.findall(code))


def overriding_names_in_markup(text: str) -> set[str]:
    """The names of members that may be overrides in Razor, where a quote starts no string."""
    return set(_MAY_OVERRIDE.findall(text))


def conditional_symbols(method: Method | None) -> list[str]:
    """Any of these keeps the calls of a `[Conditional]` method. An override has its base's."""
    if method is None:
        return []
    own = (each for each in method.attributes if each.name == _ATTRIBUTE)
    return [str(symbol) for each in own for symbol in each.arguments] or conditional_symbols(
        method.overridden
    )


def active_code(text: str, symbols: frozenset[str]) -> str:
    """The tokens that one build compiles, at their offsets in the text. All else is blank."""
    return skeleton(text, symbols)[0].decode()


def all_code(text: str) -> str:
    """The code of every branch of the `#if`s at once."""
    starts = {directive.start() for directive in branch_directives(text)}
    opened = CONDITIONAL.sub(
        lambda found: " " * len(found[0]) if found.start() in starts else found[0], text
    )
    return active_code(opened, frozenset())


class Variation(NamedTuple):
    """The lines of a file on which another build would differ from the scanned ones."""

    unread: set[int]
    release_only: set[int]
    """Those that go when `DEBUG` is defined."""

    def touches(self, extent: Extent) -> bool:
        lines = range(extent.first_line, extent.last_line + 1)
        return not (self.unread.isdisjoint(lines) and self.release_only.isdisjoint(lines))

    def alters(self, declaration: Declaration) -> bool:
        """Whether it would have other code. A member that vanishes whole has no claim left."""
        lines = range(declaration.line, declaration.extent.last_line + 1)
        loses_code = lines[0] not in self.release_only and not self.release_only.isdisjoint(lines)
        return loses_code or not self.unread.isdisjoint(lines)


def variation_of(text: str, builds: Iterable[frozenset[str]]) -> Variation:
    """`builds` has the symbols of each scanned one."""
    if not branch_directives(text):
        return Variation(set(), set())
    unread, release_only = _lines_in(all_code(text)), set[int]()
    for symbols in builds:
        read = _lines_in(active_code(text, symbols))
        unread -= read
        release_only |= read - _lines_in(active_code(text, symbols | {"DEBUG"}))
    return Variation(unread, release_only)


def _lines_in(code: str) -> set[int]:
    return {number for number, line in enumerate(code.split("\n"), 1) if line.strip()}
