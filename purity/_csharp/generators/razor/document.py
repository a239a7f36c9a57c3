"""What has been read of one Razor file, and the C# that is being written for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, NamedTuple

from purity._base.spans import Lines
from purity._csharp.generators.drafts import Piece
from purity._csharp.generators.razor.dialects import Dialect


class Directive(NamedTuple):
    name: str
    value: str
    line: int


class Flaw(NamedTuple):
    offset: int
    message: str


class Document:
    def __init__(self, text: str, dialect: Dialect) -> None:
        self.text: Final = text
        self.dialect: Final = dialect
        self.lines: Final = Lines(text)
        self.directives: Final[list[Directive]] = []
        self.members: Final[list[Piece]] = []
        self.statements: list[Piece] = []
        """The statements that render the markup."""
        self.flaws: Final[list[Flaw]] = []
        self.unclosed: Final[set[int]] = set()
        """The offsets of the elements that turned out to have no end tag."""

    def write(self, code: str, offset: int) -> None:
        self.statements.append(Piece(code, self.lines.at(offset)))

    def copy(self, start: int, end: int) -> None:
        if (code := self.text[start:end]).strip():
            self.statements.append(Piece(code, self.lines.at(start), start))

    def call(self, opening: str, argument: list[Piece], offset: int) -> None:
        self.write(opening, offset)
        self.statements += argument
        self.write(");", offset)

    @contextmanager
    def aside(self) -> Iterator[list[Piece]]:
        """Collects what is written meanwhile."""
        statements, self.statements = self.statements, []
        try:
            yield self.statements
        finally:
            self.statements = statements

    def mark(self) -> list[int]:
        return [
            len(found) for found in (self.directives, self.members, self.statements, self.flaws)
        ]

    def rewind(self, mark: list[int]) -> None:
        directives, members, statements, flaws = mark
        del self.directives[directives:], self.members[members:]
        del self.statements[statements:], self.flaws[flaws:]
