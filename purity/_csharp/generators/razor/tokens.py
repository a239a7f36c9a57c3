"""Finds where C# tokens end. In Razor only they tell where the code stops and markup resumes."""

import re
from typing import Final

from purity._csharp.syntax.parser import parse

TRIVIA: Final = r"\s+ | //[^\r\n]* | /\*[\s\S]*?\*/"
_TOKEN: Final = re.compile(
    rf"""
      (?P<trivia> {TRIVIA} | \#[^\r\n]* )
    | (?P<quotes>"{{3,}}) [\s\S]*? (?P=quotes)
    | (?P<interpolated> (?:\$@|@\$)" | \$"(?!"") )
    | @"(?:[^"]|"")*+"
    | "(?:[^"\\\r\n]|\\.)*+"
    | '(?:[^'\\\r\n]|\\.\w{{0,8}})'
    | \w+ | .
    """,
    re.VERBOSE,
)
_TEXT: Final = re.compile(r'(?:[^"\\\r\n{]|\\.|\{\{)*+')
_VERBATIM_TEXT: Final = re.compile(r'(?:[^"{]|""|\{\{)*+')
_FORMAT: Final = re.compile(r':[^}"\r\n]*+')
_NESTING: Final = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def token_at(text: str, start: int) -> tuple[int, bool]:
    """Its end, and whether it is white space, a comment or a directive."""
    token = _TOKEN.match(text, start)
    assert token
    if not (opener := token["interpolated"]):
        return token.end(), token["trivia"] is not None
    position = end_of(_VERBATIM_TEXT if "@" in opener else _TEXT, text, token.end())
    while text.startswith("{", position):
        position = _hole_end(text, position + 1)
        position = end_of(_VERBATIM_TEXT if "@" in opener else _TEXT, text, position)
    return position + text.startswith('"', position), False


def end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    """`start` itself if the pattern does not match there."""
    return found.end() if (found := pattern.match(text, start)) else start


def _hole_end(text: str, position: int) -> int:
    depth = 1
    while depth and position < len(text):
        if depth == 1 and text[position] == ":":
            position = end_of(_FORMAT, text, position)
        else:
            depth += _NESTING.get(text[position], 0)
            position = token_at(text, position)[0]
    return position


def is_expression(code: str) -> bool:
    return (
        bool(code.strip())
        and not parse(f"class C {{ object f = ({code}\n); }}", frozenset()).problems
    )
