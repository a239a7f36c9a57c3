"""The file system as a project file sees it: either slash, any letter case, and wildcards.

Each folder is listed once. Paths are normalised, absolute strings: a large solution makes
hundreds of thousands, and `Path` objects would be most of the loading time.
"""

# ruff: noqa: PTH

# ruff: noqa: PTH110, PTH112, PTH115, PTH118, PTH120, PTH206

import os
import re
from collections.abc import Callable, Iterator
from functools import cache

from msgspec import Struct

from purity._errors import Notice


class Listing(Struct, frozen=True):
    """A folder's entries, by name and in order."""

    files: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()

    def ending(self, *suffixes: str) -> list[str]:
        return [name for name in self.files if name.lower().endswith(suffixes)]


class Disk:
    def __init__(self) -> None:
        self.listing = cache(self._list)
        self.find = cache(self._find)
        self.expand = cache(self._expand)
        self.notices: set[Notice] = set()

    def _list(self, folder: str) -> Listing:
        try:
            with os.scandir(folder) as scan:
                entries = sorted((entry.name, _is_folder(entry)) for entry in scan)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return Listing()
        except OSError as error:
            self.notices.add(Notice(folder, f"the folder cannot be read: {error.strerror}"))
            return Listing()
        return Listing(
            files=tuple(name for name, is_folder in entries if not is_folder),
            folders=tuple(name for name, is_folder in entries if is_folder),
        )

    def _find(self, path: str) -> str | None:
        """Spell `path` as the disk does, or return `None` if nothing is there."""
        # The disk's own spelling is wanted even where it ignores case: paths are compared.
        real, parts = _split_root(path)
        for part in parts:
            listing = self.listing(real)
            if part not in listing.folders and part not in listing.files:
                names = (*listing.files, *listing.folders)
                part = next((name for name in names if name.lower() == part.lower()), part)
                if not os.path.exists(os.path.join(real, part)):
                    return None
            real = os.path.join(real, part)
        return real

    def _expand(self, pattern: str) -> tuple[str, ...]:
        """The existing files that an absolute pattern matches."""
        prefix, wildcard, _ = re.split(r"([*?]|$)", pattern, maxsplit=1)
        if not wildcard:
            found = self.find(pattern)
            return (found,) if found and not os.path.isdir(found) else ()
        fixed = os.path.dirname(prefix)
        top = self.find(fixed)
        # An undefined property turns `$(Folder)/**` into the whole drive.
        if top is None or top == os.path.dirname(top):
            return ()
        rest = pattern[len(fixed) :]
        depth = None if "**" in rest else rest.count(os.sep)

        def enters(folder: str) -> bool:
            within = depth is None or folder[len(top) :].count(os.sep) < depth
            return within and not self._is_clutter(folder)

        matches = matcher(rest)
        return tuple(file for file in self.walk(top, enters) if matches(file[len(top) :]))

    def _is_clutter(self, folder: str) -> bool:
        parent, name = os.path.split(folder)
        if name.lower() in ("bin", "obj"):
            return bool(self.listing(parent).ending(".csproj"))
        return name in (".git", "node_modules")

    def walk(self, top: str, enters: Callable[[str], bool]) -> Iterator[str]:
        """Yield the files under `top`. A link is followed only if it leads somewhere new."""
        covered = [os.path.realpath(top)]
        pending = [top]
        while pending:
            folder = pending.pop()
            if folder != top and (real := _link_target(folder)):
                if any(is_within(real, seen) or is_within(seen, real) for seen in covered):
                    continue
                covered.append(real)
            listing, prefix = self.listing(folder), os.path.join(folder, "")
            yield from (prefix + name for name in listing.files)
            pending += filter(enters, (prefix + name for name in reversed(listing.folders)))

    def above(self, folder: str, name: str) -> str | None:
        """The nearest file called `name`, in `folder` or above it."""
        found = (self.find(join(ancestor, name)) for ancestor in ancestors(folder))
        return next(filter(None, found), None)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link to itself.
        return False


def _link_target(folder: str) -> str | None:
    try:
        # Unlike `islink`, this also sees Windows junctions.
        os.readlink(folder)
    except (OSError, ValueError):
        return None
    return os.path.realpath(folder)


def _split_root(path: str) -> tuple[str, list[str]]:
    drive, rest = os.path.splitdrive(path)
    return drive + os.sep, [part for part in rest.split(os.sep) if part]


def join(folder: str, written: str) -> str:
    """Resolve a path as written in a project or solution file."""
    path = os.path.normpath(os.path.join(folder, written.strip().replace("\\", "/")))
    return path[1:] if path.startswith("//") else path


def ancestors(folder: str) -> Iterator[str]:
    """Yield `folder`, then each folder above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def relative_name(path: str, folder: str) -> str:
    prefix = os.path.join(folder, "")
    if path.startswith(prefix):
        return path[len(prefix) :].replace(os.sep, "/")
    try:
        return os.path.relpath(path, folder).replace(os.sep, "/")
    except ValueError:  # Another Windows drive.
        return path.replace(os.sep, "/")


@cache
def matcher(pattern: str) -> Callable[[str], object]:
    """Compile an MSBuild wildcard pattern into a test of whole paths."""
    separator = re.escape(os.sep)
    parts = pattern.split(os.sep)
    if parts[-1] == "**":
        parts.append("*")
    regex = ""
    for part, previous in zip(parts, ["", *parts], strict=False):
        if part != "**":
            regex += _name_regex(part, f"[^{separator}]") + separator
        elif previous != "**":
            regex += f"(?:[^{separator}]+{separator})*"
    return re.compile(regex.removesuffix(separator), re.IGNORECASE).fullmatch


def _name_regex(name: str, character: str) -> str:
    pieces = ("*" if name == "*.*" else name).split("*")
    first, *rest = (re.escape(piece).replace(r"\?", character) for piece in pieces)
    if not rest:
        return first
    # Atomic groups keep `*a*a*a*b` from backtracking exponentially.
    middle = "".join(f"(?>{character}*?{piece})" for piece in rest[:-1])
    return f"{first}{middle}{character}*{rest[-1]}"
