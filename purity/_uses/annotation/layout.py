"""Finds places in a file where text may go in, whichever way its `#if`s come out."""

import re
from bisect import bisect_right
from functools import cache
from typing import Final

from purity._csharp.syntax.preprocessor import branch_directives
from purity._uses.annotation.edits import Insertion
from purity._uses.claims.branches import active_code, all_code

_LINE_END: Final = re.compile(r"\r\n|[\r\n]")
_TOKEN: Final = re.compile(r"\S")
_BRACKET: Final = re.compile(r"[\[\]]")


class Layout:
    def __init__(self, text: str) -> None:
        self.text: Final = text
        self.code: Final = all_code(text)
        """The tokens of every branch, at their offsets in the text. All else is blank."""
        self._active_code = cache(lambda symbols: active_code(text, symbols))
        self._offsets: list[int] = [0]
        self._branches: list[tuple[int, ...]] = [()]
        for directive in branch_directives(text):
            branches = self._branches[-1] if directive[1] == "if" else self._branches[-1][:-1]
            opened = () if directive[1] == "endif" else (directive.start(),)
            self._offsets.append(directive.end())
            self._branches.append((*branches, *opened))

    def branches(self, offset: int) -> tuple[int, ...]:
        """The offsets of the `#if`, `#elif` and `#else` directives around it, outermost first."""
        return self._branches[bisect_right(self._offsets, offset) - 1]

    def covers(self, offset: int, other: int) -> bool:
        """Whether what is at `offset` is compiled whenever what is at `other` is."""
        own = self.branches(offset)
        return self.branches(other)[: len(own)] == own

    def after_attributes(self, offset: int, symbols: frozenset[str]) -> int:
        """The first modifier, or else the type, of the declaration that starts at `offset`."""
        code = self._active_code(symbols)
        while (token := _TOKEN.search(code, offset)) and token[0] == "[":
            depth, offset = 0, len(code)
            for bracket in _BRACKET.finditer(code, token.start()):
                depth += 1 if bracket[0] == "[" else -1
                if not depth:
                    offset = bracket.end()
                    break
        return token.start() if token else len(code)

    def attributes_before(self, offset: int) -> str | None:
        """The attribute lists that come just before it, in any branch.

        `None` if some branch has a part of the same declaration there, such as a modifier.
        """
        depth = 0
        for position in reversed(range(offset)):
            character = self.code[position]
            if character in "[]":
                depth += 1 if character == "]" else -1
            elif not depth and not character.isspace():
                return self.code[position + 1 : offset] if character in ";{}" else None
        return None

    def line_start(self, offset: int) -> int:
        return self.code.rfind("\n", 0, offset) + 1

    def indentation(self, offset: int) -> str | None:
        """What comes before it on its line, unless that is more than white space."""
        before = self.text[self.line_start(offset) : offset]
        return None if before.strip() else before

    def line_end(self, offset: int) -> str:
        """The kind that is used there, since a file may mix them."""
        found = _LINE_END.search(self.text, offset) or _LINE_END.search(self.text)
        return found[0] if found else "\n"

    def before(self, offset: int, addition: str) -> Insertion:
        """On a line of its own if what is at `offset` has one, and otherwise beside that."""
        indentation = self.indentation(offset)
        gap = " " if indentation is None else self.line_end(offset) + indentation
        return Insertion(offset, addition + gap)
