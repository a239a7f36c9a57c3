"""Paths as text: nothing here touches the disk.

Paths are normalised, absolute strings. A large solution makes hundreds of thousands, and `Path`
objects would be most of the loading time.
"""


# ruff: noqa: PTH118, PTH120

import os
from collections.abc import Iterator
from unicodedata import normalize


def join(folder: str, written: str) -> str:
    """Resolve a path as written in a project or solution file."""
    path = os.path.normpath(os.path.join(folder, written.strip().replace("\\", "/")))
    return path[1:] if path.startswith("//") else path


def parent(path: str) -> str:
    return os.path.dirname(path)


def inside(folder: str) -> str:
    """What the path of everything in a folder starts with."""
    return folder if folder.endswith(os.sep) else folder + os.sep


def name_of(path: str) -> str:
    return path.rpartition(os.sep)[2]


def ancestors(folder: str) -> Iterator[str]:
    """Yield `folder`, then each folder above it."""
    yield folder
    while (above := parent(folder)) != folder:
        yield (folder := above)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(inside(folder))


def relative_name(path: str, folder: str) -> str:
    prefix = inside(folder)
    if path.startswith(prefix):
        return path[len(prefix) :].replace(os.sep, "/")
    try:
        return os.path.relpath(path, folder).replace(os.sep, "/")
    except ValueError:  # Another Windows drive.
        return path.replace(os.sep, "/")


def readable(path: str) -> str:
    """A name as valid Unicode, which it need not be on disk."""
    try:
        # Under an ASCII locale, Python leaves the bytes of a UTF-8 name undecoded.
        return path.encode(errors="surrogateescape").decode()
    except UnicodeError:
        return path.encode(errors="backslashreplace").decode()


def composed(path: str) -> str:
    """An editor writes `é` as one character, and macOS may name the file with two."""
    return path if path.isascii() else normalize("NFC", readable(path))


def folded(path: str) -> str:
    """One form for all the spellings of a path that a project file may use."""
    return composed(path).lower().replace(os.sep, "/")
