"""Adds a line under `[declare]` in `purity.toml`, and leaves every other byte as it is.

The server writes the file itself. An edit by the client would leave it unsaved, and so unread.
tomlkit is not used, since it moves the tables of an array together, away from their comments.
"""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

from purity._base.errors import InputError
from purity._base.files import is_read_only, replace_file
from purity._project.settings.discovery import FILE_NAME
from purity._project.workspace.text import read_source
from purity._uses.annotation.edits import Changes, Insertion, UnannotatableError, revised

_LINE_END: Final = re.compile(r"\r\n?|\n")
_CODE_LINE: Final = re.compile(r"(?<![^\r\n])[ \t]*[^#\s][^\r\n]*")


def settings_file(source: Path, root: Path) -> Path:
    """The nearest above the source and within the root, or else a new one in the root."""
    folders = (folder for folder in source.parents if folder.is_relative_to(root))
    files = (folder / FILE_NAME for folder in folders)
    return next(filter(Path.exists, files), root / FILE_NAME)


def declare(file: Path, name: str, effects: Sequence[str]) -> None:
    """Raises `InputError`, with the file left as it was."""
    try:
        text, data = (read_source(file), file.read_bytes()) if file.exists() else ("", b"")
        if file.exists() and is_read_only(file):
            raise InputError(f"{file}: cannot be written: it is read-only")
        changes = Changes(0, [_insertion(text, name, list(effects))])
        replace_file(file, revised(data, text, changes).data)
    except (ValueError, UnannotatableError) as error:
        raise InputError(f"{file}: cannot be added to: {error}") from error
    except OSError as error:
        raise InputError(f"{file}: cannot be written: {error.strerror}") from error


def _insertion(text: str, name: str, effects: list[str]) -> Insertion:
    """The first that adds the declaration and changes nothing else. Raises `ValueError`."""
    settings = _parsed(text)
    declared = settings.get("declare", {})
    if not isinstance(declared, dict):
        raise ValueError("its 'declare' is not a table")
    if name in declared:
        raise ValueError(f"it declares {name} already")
    wanted = settings | {"declare": declared | {name: effects}}
    entry = f"{json.dumps(name, ensure_ascii=False)} = {json.dumps(effects)}"
    for offset, addition in _candidates(text, entry):
        with suppress(tomllib.TOMLDecodeError):
            if _parsed(text[:offset] + addition + text[offset:]) == wanted:
                return Insertion(offset, addition)
    raise ValueError(f"there is no place for {entry}")


def _candidates(text: str, entry: str) -> Iterator[Insertion]:
    """For each way to write a table in TOML. Later places come first, since the last line wins."""
    line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
    gap = line_end * (1 if text.endswith(line_end) else 2) if text else ""
    yield Insertion(len(text), f"{gap}[declare]{line_end}{entry}{line_end}")
    for line in reversed(list(_CODE_LINE.finditer(text))):
        yield Insertion(line.end(), f"{line_end}{entry}")
        yield Insertion(line.end(), f"{line_end}declare.{entry}")
    for brace in re.finditer(r" *\}", text):
        yield Insertion(brace.start(), f", {entry}")
        yield Insertion(brace.start(), entry)


def _parsed(text: str) -> dict[str, Any]:
    return tomllib.loads(_LINE_END.sub("\n", text))
