"""Patterns in the syntax of `.gitignore`, matched as git does: name by name, byte by byte.

A stock `.gitignore` has hundreds, so each is compiled only for a path that holds its longest plain
text. The pathspec library, even on re2, is slower to start and differs from git inside brackets.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from purity._project.workspace.paths import composed

_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\0-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_NOTHING = "(?!)"
_IN_BRACKETS = r"\[:([^\]]*):\]|(\\.|[^\\])(?:-(\\.|[^\]\\]))?"
_TOKEN = re.compile(rf"\[[!^]?+(?>{_IN_BRACKETS})(?:(?!\])(?:{_IN_BRACKETS}))*+\]|\\?.", re.DOTALL)
_NOT_PLAIN = re.compile(r"\\.|\[.*\]|[*?/]")


class _Pattern(NamedTuple):
    plain: str
    """Text that every matching path holds."""
    glob: str
    folders_only: bool
    ignores: bool


class Patterns:
    """Paths are relative to the patterns' folder, with `/`. The last pattern to match decides."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._patterns = [*filter(None, map(_parse, lines))][::-1]

    def verdict(self, path: str, *, is_folder: bool) -> bool | None:
        """Whether the path itself is ignored, or `None` if no pattern names it."""
        path = _bytewise(path)
        for pattern in self._patterns:
            applies = pattern.plain in path and (is_folder or not pattern.folders_only)
            if applies and _matches(_compiled(pattern.glob), path.split("/")):
                return pattern.ignores
        return None

    def covers(self, file: str) -> bool:
        """Whether a file is ignored, by its own name or else by the nearest folder's."""
        path = file
        while path and (verdict := self.verdict(path, is_folder=path != file)) is None:
            path = path.rpartition("/")[0]
        return bool(path and verdict)


def _bytewise(text: str) -> str:
    return composed(text).encode(errors="surrogateescape").decode("latin-1")


def _parse(line: str) -> _Pattern | None:
    text = _bytewise(line).rstrip(" ")
    if line.endswith(" ") and (len(text) - len(text.rstrip("\\"))) % 2:
        text += " "  # The first of the trailing spaces is escaped.
    glob = text.removeprefix("!").removesuffix("/")
    if not glob or text.startswith("#"):
        return None
    plain = max(_NOT_PLAIN.split(glob), key=len)
    glob = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
    return _Pattern(plain, glob, text.endswith("/"), not text.startswith("!"))


@cache
def _compiled(glob: str) -> Sequence[re.Pattern[str] | None]:
    """An expression for each name, or `None` where `**` stands for any number of names."""
    names = [[""]]  # Each is the expressions between its stars.
    for token in _TOKEN.finditer(glob):
        if token[0] in ("/", "\\/"):
            names.append([""])
        elif token[0] == "*":
            names[-1].append("")
        else:
            names[-1][-1] += _one_byte(token[0])
    compiled = [None if len(name) > 2 and not any(name) else _starred(*name) for name in names]
    # A final `**` matches what is in a folder, but not the folder.
    return compiled if compiled[-1] else [*compiled, _starred("", "")]


def _starred(first: str, *rest: str) -> re.Pattern[str]:
    """Only the last star may backtrack, which keeps matching polynomial."""
    middle = "".join(f"(?>.*?{part})" for part in rest[:-1])
    return re.compile(f"{first}{middle}.*{rest[-1]}" if rest else first, re.DOTALL)


def _one_byte(token: str) -> str:
    if token in ("[", "\\"):
        return _NOTHING  # It is never closed, or escapes nothing.
    if not token.startswith("["):
        return "." if token == "?" else re.escape(token[-1])
    is_negated = token[1] in "!^"
    members = "^" * is_negated
    for item in re.finditer(_IN_BRACKETS, token[1 + is_negated : -1]):
        class_name, low, high = item.groups()
        if low:
            members += f"{re.escape(low[-1])}-{re.escape(max(low[-1], (high or low)[-1]))}"
        elif class_name in _CLASSES:
            members += _CLASSES[class_name]
        else:
            return _NOTHING
    return f"[{members}]"


def _matches(patterns: Sequence[re.Pattern[str] | None], names: Sequence[str]) -> bool:
    """Works backwards, since most patterns start with `**` and most paths fail on their end."""
    unmatched: Sequence[int] = [len(names)]
    for pattern in reversed(patterns):
        if pattern is None:
            unmatched = range(unmatched[-1] + 1)
        else:
            unmatched = [n - 1 for n in unmatched if n and pattern.fullmatch(names[n - 1])]
            if not unmatched:
                return False
    return unmatched[0] == 0
