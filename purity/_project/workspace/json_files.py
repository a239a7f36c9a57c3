"""Reads the JSON files of .NET and Unity, whose tools allow comments and trailing commas."""

import re
from pathlib import Path
from typing import TypeVar

import msgspec

from purity._base.errors import InputError
from purity._project.workspace.text import read_source

_Shape = TypeVar("_Shape")

_STRING = r'("(?:[^"\\]|\\.)*+"?)'
_COMMENT = re.compile(rf"{_STRING}|//[^\r\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*+[}}\]])", re.DOTALL)


def read_json(path: str, shape: type[_Shape], kind: str) -> _Shape:
    """Raises `InputError`, which says that the file is not `kind`."""
    text = _TRAILING_COMMA.sub(r"\1", _COMMENT.sub(r"\1", read_source(Path(path))))
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: not {kind}: {error}") from error
