"""Places a new `using` where a person would have put it."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from purity._uses.annotation.edits import Insertion
from purity._uses.annotation.layout import Layout

_MUST_COME_FIRST: Final = re.compile(r"(?:\s*(?:extern\s+alias|global\s+using)\s[^;]*;)*\s*")
_USINGS: Final = re.compile(r"(?:\s*using\s[^;{]*;)*\s*")
_PLAIN_USING: Final = re.compile(r"\busing\s+([\w.]+)\s*;")
_NAMESPACE: Final = re.compile(r"\bnamespace\s+[\w.]+\s*[{;]")
_DEFINITION: Final = re.compile(r"#[ \t]*(?:define|undef)\b")
_DOCUMENTATION: Final = re.compile(r"^[ \t]*(?:///|/\*\*(?!\*))", re.MULTILINE)


def new_using(
    layout: Layout, namespace: str, needed_at: Sequence[int], *, in_namespace: bool
) -> Insertion | None:
    """`None` if no place serves all the offsets. `in_namespace` says that none is outside one."""

    def serves(offset: int) -> bool:
        is_early = _DEFINITION.search(layout.text, offset)
        return not is_early and all(layout.covers(offset, each) for each in needed_at)

    directive = f"using {namespace};"
    top = _end_of(_MUST_COME_FIRST, layout.code, 0)
    others = [each for each in _plain_usings(layout, top, in_namespace) if serves(each.start())]
    if earlier := [each for each in others if _order(each[1]) < _order(namespace)]:
        return _after(layout, earlier[-1], directive)
    if others:
        return layout.before(others[0].start(), directive)
    # With no `using` to join, it goes above the first thing in the file, or above that one's `#if`.
    start = next(filter(serves, (*layout.branches(top)[:1], _with_comment(layout, top))), None)
    if start is None:
        return None
    is_set_apart = layout.indentation(start) is not None and not layout.code.startswith(
        "using", top
    )
    return layout.before(start, directive + layout.line_end(start) * is_set_apart)


def _plain_usings(layout: Layout, top: int, in_namespace: bool) -> Iterator[re.Match[str]]:
    """The file's plain `using`s or, if it has none, those inside its only namespace."""
    code, start = layout.code, top
    header = _NAMESPACE.match(code, top)
    if header and in_namespace and not _NAMESPACE.search(code, header.end()):
        start = header.end()
    return _PLAIN_USING.finditer(code, start, _end_of(_USINGS, code, start))


def _order(namespace: str) -> tuple[bool, list[str]]:
    """The editors' default: `System` first, and then by the alphabet."""
    names = namespace.casefold().split(".")
    return names[0] != "system", names


def _after(layout: Layout, using: re.Match[str], directive: str) -> Insertion:
    indentation = layout.indentation(using.start())
    next_line = layout.code.find("\n", using.end()) + 1
    rest = layout.text[using.end() : next_line].strip()
    if indentation is None or not next_line or (rest and not rest.startswith("//")):
        return Insertion(using.end(), f" {directive}")
    return Insertion(next_line, indentation + directive + layout.line_end(using.end()))


def _with_comment(layout: Layout, offset: int) -> int:
    """Where a type's documentation starts, which must stay next to it."""
    if _NAMESPACE.match(layout.code, offset) or layout.code.startswith("using", offset):
        return offset
    comment = _DOCUMENTATION.search(layout.text, len(layout.code[:offset].rstrip()), offset)
    return comment.start() if comment else offset


def _end_of(pattern: re.Pattern[str], code: str, start: int) -> int:
    found = pattern.match(code, start)
    return found.end() if found else start
