"""The file system as a project file sees it: in any letter case, and through wildcards.

Each folder is listed once.
"""


# ruff: noqa: PTH110, PTH112, PTH115, PTH206

import os
from collections.abc import Callable, Iterator
from functools import cache

from msgspec import Struct

from purity._base.errors import Notice
from purity._project.workspace.paths import (
    ancestors,
    folded,
    inside,
    is_within,
    join,
    name_of,
    parent,
)
from purity._project.workspace.wildcards import fixed_part, has_wildcard, matcher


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
        self.above = cache(self._above)
        self._find_folder = cache(self._descend)
        self._spellings = cache(self._spell)
        self._link_target = cache(_link_target)
        self.notices: set[Notice] = set()
        self.sought: set[str] = set()
        """The paths and the patterns that have been looked for, whether or not they were found."""

    def _list(self, folder: str) -> Listing:
        try:
            with os.scandir(folder) as scan:
                entries = sorted((entry.name, _is_folder(entry)) for entry in scan)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return Listing()
        except OSError as error:
            message = f"the folder cannot be read: {error.strerror}"
            self.notices.add(Notice(folder, message, unread=True))
            return Listing()
        return Listing(
            files=tuple(name for name, is_folder in entries if not is_folder),
            folders=tuple(name for name, is_folder in entries if is_folder),
        )

    def _find(self, path: str) -> str | None:
        """Spell `path` as the disk does, or return `None` if nothing is there."""
        # The disk's own spelling is wanted even where it ignores case: paths are compared.
        folder, name = os.path.split(path)
        found = self._find_folder(folder)
        found = self._entry(found, name) if found and name else found
        self.sought.add(found or path)
        return found

    def _descend(self, folder: str) -> str | None:
        drive, rest = os.path.splitdrive(folder)
        reached = drive + os.sep
        for name in filter(None, rest.split(os.sep)):
            inner = self._entry(reached, name)
            if inner is None:
                return None
            if target := self._link_target(inner):
                # A link back up would give the same files one name after another, without end.
                repeated = (each for each in ancestors(reached) if os.path.realpath(each) == target)
                inner = next(repeated, inner)
            reached = inner
        return reached

    def _entry(self, folder: str, name: str) -> str | None:
        spellings = self._spellings(folder).get(folded(name))
        if spellings:
            return inside(folder) + (name if name in spellings else spellings[0])
        # A folder that cannot be listed may still be passed through.
        return path if os.path.exists(path := inside(folder) + name) else None

    def _spell(self, folder: str) -> dict[str, list[str]]:
        listing = self.listing(folder)
        spellings: dict[str, list[str]] = {}
        for name in (*listing.files, *listing.folders):
            spellings.setdefault(folded(name), []).append(name)
        return spellings

    def _expand(self, pattern: str, skipped: tuple[str, ...] = ()) -> tuple[str, ...]:
        """The existing files that an absolute pattern matches.

        `skipped` are patterns that end in `**`. The folders that they cover are not searched.
        """
        if not has_wildcard(pattern):
            found = self.find(pattern)
            return (found,) if found and not os.path.isdir(found) else ()
        self.sought.add(pattern)
        fixed = parent(fixed_part(pattern))
        top = self._find_folder(fixed)
        # An undefined property turns `$(Folder)/**` into the whole drive.
        if top is None or top == parent(top):
            return ()
        rest = pattern[len(fixed) :]
        depth = None if "**" in rest else rest.count(os.sep)
        covers = list(map(matcher, skipped))

        def enters(folder: str) -> bool:
            within = depth is None or folder[len(top) :].count(os.sep) < depth
            inner = folded(join(folder, "*"))
            return within and name_of(folder) != ".git" and not any(test(inner) for test in covers)

        matches = matcher(top + rest)
        return tuple(file for file in self.walk(top, enters) if matches(folded(file)))

    def walk(self, top: str, enters: Callable[[str], bool]) -> Iterator[str]:
        """Yield the files under `top`. A link is followed only if it leads somewhere new."""
        covered = [os.path.realpath(top)]
        pending = [top]
        while pending:
            folder = pending.pop()
            if folder != top and (real := self._link_target(folder)):
                if any(is_within(real, seen) or is_within(seen, real) for seen in covered):
                    continue
                covered.append(real)
            listing, prefix = self.listing(folder), inside(folder)
            yield from (prefix + name for name in listing.files)
            pending += filter(enters, (prefix + name for name in reversed(listing.folders)))

    def _above(self, folder: str, name: str) -> str | None:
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
