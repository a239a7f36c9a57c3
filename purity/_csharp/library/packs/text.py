"""Splits a pack's text into logical lines, and expands the braces that stand for a family."""

import os
import re
from collections.abc import Iterator
from functools import cache
from typing import Final, NamedTuple

from purity._base.assets import asset_folder
from purity._base.errors import InputError

SUFFIX: Final = ".pack"
COMMENT: Final = re.compile(r"#(?!ctor).*")

_MOST_EXPANSIONS: Final = 2000
_CHOICE: Final = re.compile(r"\{([^{};]*,[^{};]*)\}")


class Line(NamedTuple):
    """A line with the indented lines that continue it."""

    file: str
    number: int
    text: str

    @property
    def where(self) -> str:
        return f"{self.file}:{self.number}"

    def error(self, message: str) -> InputError:
        return InputError(f"{self.where}: {message}")


@cache
def shipped_texts() -> dict[str, str]:
    """By the pack's name. Every scan may come here, and `pathlib` is slower."""
    texts = {}
    with os.scandir(asset_folder("data") / "packs") as entries:
        for name, path in sorted((entry.name, entry.path) for entry in entries):
            if name.endswith(SUFFIX):
                with open(path, encoding="utf-8") as stream:  # noqa: PTH123
                    texts[name.removesuffix(SUFFIX)] = stream.read()
    return texts


def lines_of(file: str, first: int, text: str) -> list[Line]:
    lines: list[Line] = []
    for number, line in enumerate(text.split("\n"), start=first):
        if not (content := line.strip()):
            continue
        if line[0].isspace() and lines:
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} {content}")
        else:
            lines.append(Line(file, number, content))
    return lines


def expanded(text: str, line: Line) -> list[str]:
    """`{First,Single}{,Async}` is four texts. Braces may be nested."""
    pending, done = [text], dict[str, None]()
    for candidate in pending:
        if choice := _CHOICE.search(candidate):
            before, after = candidate[: choice.start()], candidate[choice.end() :]
            pending += (before + option + after for option in split_at_commas(choice[1]))
        else:
            done[candidate] = None
        if len(pending) > _MOST_EXPANSIONS:
            raise line.error("the braces stand for too many members; split the line")
    return list(done)


def split_at_commas(text: str) -> Iterator[str]:
    """Splits at the commas that are outside the brackets of types and parameter lists."""
    depth = start = 0
    for position, character in enumerate(text):
        if character in "<([":
            depth += 1
        elif character in ">)]":
            depth = max(0, depth - 1)
        elif character == "," and not depth:
            yield text[start:position].strip()
            start = position + 1
    yield text[start:].strip()
