"""Parses `$(Property)` and property functions. Each text is parsed once, for all projects."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_MAX_NESTED = 100
"""Expressions within one expression. Each is parsed again when it is evaluated."""

_QUOTES = "'\"`"
_BRACKET = re.compile(f"[(){_QUOTES}]")
_HEAD = re.compile(r"\s*(?:\[([\w.]+)\]::(\w+)|([\w-]+))\s*")
_MEMBER = re.compile(r"\s*\.(\w+)\s*")


class Call(NamedTuple):
    function: str
    """In lower case: `trim`, or `system.io.path::combine`."""
    arguments: tuple[str, ...]
    """Not yet expanded."""


class Expression(NamedTuple):
    """What stands between `$(` and `)`: a start, and the methods applied to it in turn."""

    start: str | Call
    """A property's name, in lower case, or a static function."""
    methods: tuple[Call, ...]


class Malformed(NamedTuple):
    """An expression that is not understood."""

    text: str


@lru_cache(1 << 14)
def parse_text(text: str) -> tuple[str | Expression | Malformed, ...]:
    """Split a text into its plain parts and its expressions."""
    parts: list[str | Expression | Malformed] = []
    position = 0
    while (start := text.find("$(", position)) >= 0 and (end := closing(text, start + 1)):
        inner = text[start + 2 : end]
        parts += text[position:start], _expression(inner) or Malformed(inner)
        position = end + 1
    return (*parts, text[position:])


def closing(text: str, start: int) -> int | None:
    """Find the parenthesis or quote that closes the one at `start`."""
    awaited: list[str] = []
    for found in _BRACKET.finditer(text, start):
        character, index = found[0], found.start()
        quoted = bool(awaited) and awaited[-1] != ")"
        if awaited and character == awaited[-1]:
            awaited.pop()
            if not awaited:
                return index
        elif character == "(" and (not quoted or text[index - 1] in "$@"):
            awaited.append(")")
        elif character in _QUOTES and not quoted:
            awaited.append(character)
    return None


def _expression(text: str) -> Expression | None:
    head = _HEAD.match(text)
    if not head or text.count("$(") > _MAX_NESTED:
        return None
    owner, function, name = head.groups()
    start: str | Call
    if name:
        start, position = name.lower(), head.end()
    else:
        start, position = _call(f"{owner}::{function}", text, head.end())
    methods = []
    while member := _MEMBER.match(text, position):
        method, position = _call(member[1], text, member.end())
        methods.append(method)
    return None if text[position:].strip() else Expression(start, tuple(methods))


def _call(function: str, text: str, position: int) -> tuple[Call, int]:
    """Read the arguments at `position`, if any, and say where they end."""
    if text.startswith("(", position) and (end := closing(text, position)):
        return Call(function.lower(), tuple(_arguments(text[position + 1 : end]))), end + 1
    return Call(function.lower(), ()), position


def _arguments(text: str) -> Iterator[str]:
    if not text.strip():
        return
    start = index = 0
    while index <= len(text):
        if index == len(text) or text[index] == ",":
            argument = text[start:index].strip()
            yield argument[1:-1] if argument.startswith(tuple(_QUOTES)) else argument
            start = index + 1
        elif text[index] in _QUOTES + "(":
            index = closing(text, index) or index
        index += 1
