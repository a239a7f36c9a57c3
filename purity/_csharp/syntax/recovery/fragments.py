"""Parses a stretch of a file on its own, with the lines and offsets that it has in the file."""

import re

from msgspec.structs import replace

from purity._base.spans import Lines, PackedSpan
from purity._base.vocabulary import Cause
from purity._csharp.syntax import grammar, limits
from purity._csharp.syntax.conversion import bodies, units
from purity._csharp.syntax.declarations import (
    CompilationUnit,
    Extent,
    Member,
    Problem,
    TypeDeclaration,
)
from purity._csharp.syntax.literals import words
from purity._csharp.syntax.recovery.outline import Outline, Segment
from purity._csharp.syntax.tree import Failure

_MEMBER_HEADING = re.compile(
    rb"\b(?:public|override)\b[^;{}=]{0,200}?(\w++)\s*+(?:<[\w, ]*+>)?(?:[({\[]|=>)"
)


class Fragments:
    """A file to be read piecemeal, and the problems found in it so far."""

    def __init__(self, text: str, code: bytes, excuse: Failure | None) -> None:
        self.outline = Outline(code)
        self.excuse = excuse
        """Why the file's code is not to be read."""
        self.problems = [Problem(excuse.line, excuse.message)] if excuse else []
        self.unread: dict[str, None] = {}
        self._text = text
        self._lines = Lines(text)

    def line(self, position: int) -> int:
        return self._lines.at(position)

    def span(self, position: int) -> PackedSpan:
        """That of one character."""
        return self._lines.packed(position, position + 1)

    def extent(self, segment: Segment, name_offset: int) -> Extent:
        start = segment.start
        written = self.outline.code[start : segment.end].rstrip()
        return Extent(self._lines.span(start, start + len(written)), start, name_offset)

    def syntax_error(self, position: int, detail: str) -> Failure:
        return Failure(self.span(position), Cause.SYNTAX_ERROR, f"syntax error: {detail}")

    def about(self, failure: Failure, start: int, end: int) -> Failure:
        """The failure, as it stands for the code in a range."""
        return replace(failure, names=words(self._text[start:end]))

    def pass_over(self, start: int, end: int) -> None:
        """Notes the overrides and implementations that may be lost with this text."""
        for found in _MEMBER_HEADING.finditer(self.outline.code, start, end):
            self.unread[found[1].decode()] = None

    def report(self, failure: Failure) -> None:
        self.problems.append(Problem(failure.line, failure.message))

    def unit(
        self, start: int, end: int, before: str = "", after: str = ""
    ) -> CompilationUnit | Failure:
        """Parses the range as a file, between two pieces of ASCII that complete it."""
        span = self.span(start)
        code = self.outline.code[start:end]
        if grammar.size_of(code) > limits.MOST_CODE_AT_ONCE:
            excess = f"more than {limits.MOST_CODE_AT_ONCE:,} characters of code"
            return replace(
                self.excuse or Failure(1, Cause.LIMIT, f"a declaration has {excess}"), span=span
            )
        text = before + self._text[start:end] + after
        source = units.Excerpt(text, lines=self._lines, start=start, end=end, added=len(before))
        root = grammar.read(before.encode() + code + after.encode())
        if root.has_error:
            written = code.rstrip()
            error = start + grammar.first_error(root).start_byte - len(before)
            position = max(start, min(error, start + len(written) - 1))
            return Failure(self.span(position), Cause.SYNTAX_ERROR, "syntax error")
        try:
            unit = units.file(source, root)
        except Exception as error:
            return bodies.failure(span, error)
        self.problems += source.problems
        return unit

    def members(
        self, start: int, end: int, before: str = "", after: str = "", holder: str = "class"
    ) -> tuple[Member, ...] | Failure:
        """Parses the range as members of a type."""
        match self.unit(start, end, f"{holder} _{{{before}", f"{after}}}"):
            case Failure() as failure:
                return failure
            case CompilationUnit(members=[TypeDeclaration(members=members)], statements=None):
                return members
        return self.syntax_error(start, "unexpected }")

    def member(self, start: int, end: int, before: str = "", after: str = "") -> Member | None:
        """The range's first member, if it can be read."""
        members = self.members(start, end, before, after)
        return None if isinstance(members, Failure) or not members else members[0]
