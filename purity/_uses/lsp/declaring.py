"""Adds a line under `[declare]` in `purity.toml`, and leaves the rest of the file as it is.

The server writes the file itself. An edit by the client would leave it unsaved, and so unread.
"""

from collections.abc import Sequence
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from purity._base.errors import InputError
from purity._base.files import is_read_only, replace_file
from purity._project.settings.discovery import FILE_NAME
from purity._project.workspace.text import read_source


def settings_file(source: Path, root: Path) -> Path:
    """The nearest above the source and within the root, or else a new one in the root."""
    folders = (folder for folder in source.parents if folder.is_relative_to(root))
    files = (folder / FILE_NAME for folder in folders)
    return next(filter(Path.exists, files), root / FILE_NAME)


def declare(file: Path, name: str, effects: Sequence[str]) -> None:
    """Raises `InputError`, with the file left as it was."""
    try:
        text = read_source(file) if file.exists() else ""
        if file.exists() and is_read_only(file):
            raise InputError(f"{file}: cannot be written: it is read-only")
        settings = tomlkit.parse(text.replace("\r\n", "\n"))
        table = settings.setdefault("declare", tomlkit.table())
        table[name] = list(effects)
        replace_file(file, settings.as_string().replace("\n", _line_end(text)).encode())
    except (TOMLKitError, TypeError) as error:
        raise InputError(f"{file}: cannot be added to: {error}") from error
    except OSError as error:
        raise InputError(f"{file}: cannot be written: {error.strerror}") from error


def _line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
