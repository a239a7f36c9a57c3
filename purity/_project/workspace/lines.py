"""Reads a file's lines in order to quote them."""

import re
from pathlib import Path
from typing import Final

from purity._base.errors import InputError
from purity._project.workspace.text import read_source

# The compiler's line ends. `str.splitlines` also splits at form feeds, and so would miscount.
_LINE_END: Final = re.compile(r"\r\n|[\n\r\x85\u2028\u2029]")


def lines_in(text: str) -> list[str]:
    return _LINE_END.split(text)


def read_lines(path: Path) -> list[str]:
    """None if it went away after the scan: a report can still name the place."""
    try:
        return lines_in(read_source(path))
    except InputError:
        return []
