"""The edits whose cost is measured. Each is made at a method drawn at random."""

import re
from collections.abc import Callable, Sequence
from random import Random
from typing import Final, Protocol, TypeAlias

from purity._base.spans import Lines
from purity._uses.testing.sdk import ToolError

_HEADING: Final = re.compile(r"[^{};=]*\)\s*\{")


class Listed(Protocol):
    @property
    def file(self) -> str: ...

    @property
    def line(self) -> int: ...

    @property
    def effects(self) -> tuple[str, ...]: ...


Edit: TypeAlias = Callable[[str, int, int], str]
"""Takes a file's text, and the offsets of a method's line and of the start of its statements."""


def print_in_body(text: str, _line: int, body: int) -> str:
    """It moves every later line, and makes the method and all its callers impure."""
    return f"{text[:body]} System.Console.WriteLine();\n{text[body:]}"


def add_method(text: str, line: int, _body: int) -> str:
    return f"{text[:line]}static int Added{len(text)}(int n) => n + 1;\n{text[line:]}"


def edited(
    edit: Edit, methods: Sequence[Listed], text_of: Callable[[str], str | None], random: Random
) -> tuple[str, str]:
    """A file's name, and its new text."""
    for method in random.sample(methods, len(methods)):
        if "io" not in method.effects and method.file.endswith(".cs"):
            text = text_of(method.file) or ""
            start = Lines(text).start(method.line)
            if heading := _HEADING.match(text, start):
                return method.file, edit(text, start, heading.end())
    raise ToolError("no method has a block to edit")
