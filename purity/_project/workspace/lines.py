"""Reads a file's lines in order to quote them."""

from pathlib import Path

from purity._base.errors import InputError
from purity._base.spans import LINE_END
from purity._project.workspace.text import read_source


def lines_in(text: str) -> list[str]:
    return LINE_END.split(text)


def read_lines(path: Path) -> list[str]:
    """None if it went away after the scan: a report can still name the place."""
    try:
        return lines_in(read_source(path))
    except InputError:
        return []
