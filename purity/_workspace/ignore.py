"""Which files and folders are not the user's own code: build output, and what git ignores."""

import re
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from purity._errors import InputError
from purity._workspace.disk import Disk, ancestors, is_within, join, relative_name
from purity._workspace.text import read_source

_Rules = tuple[tuple[str, GitIgnoreSpec], ...]
"""Each `.gitignore` in force and its folder, innermost first."""


class Ignores:
    """Answers for paths under `root`. The root itself was asked for, so it is never ignored."""

    def __init__(self, disk: Disk, root: str) -> None:
        self._disk = disk
        self._root = root
        self._rules: dict[str, _Rules | None] = {root: self._inherited()}
        self.by_git = cache(self._by_git)

    def enters(self, folder: str) -> bool:
        """Whether to look in `folder` for projects and loose files."""
        parent, name = join(folder, ".."), Path(folder).name
        if name.lower() in ("bin", "obj", "node_modules") or name.startswith("."):
            return False
        siblings = self._disk.listing(parent).folders
        if name in ("Library", "Temp") and "Assets" in siblings and "ProjectSettings" in siblings:
            return False
        return self._in_force(folder) is not None

    def _by_git(self, file: str) -> bool:
        if not is_within(file, self._root):
            return False
        rules = self._in_force(join(file, ".."))
        return rules is None or _ignored(rules, file)

    def _in_force(self, folder: str) -> _Rules | None:
        """The rules for a folder's entries, or `None` if the whole folder is ignored."""
        unseen = []
        for ancestor in ancestors(folder):
            if ancestor in self._rules:
                break
            unseen.append(ancestor)
        rules = self._rules[ancestor]
        for inner in reversed(unseen):
            if rules is not None:
                rules = None if _ignored(rules, inner, "/") else self._own(inner) + rules
            self._rules[inner] = rules
        return rules

    def _inherited(self) -> _Rules:
        outer: _Rules = ()
        for folder in ancestors(self._root):
            if folder != self._root:
                own = self._own(folder)
                outer += () if _ignored(own, self._root, "/") else own
            if is_repository(self._disk, folder):
                return self._own(self._root) + outer
        return self._own(self._root)

    def _own(self, folder: str) -> _Rules:
        if ".gitignore" not in self._disk.listing(folder).files:
            return ()
        try:
            lines = read_source(Path(folder, ".gitignore")).splitlines()
        except InputError:
            return ()  # Ignoring nothing loses nothing.
        return ((folder, GitIgnoreSpec.from_lines(filter(_is_valid, lines))),)


def is_repository(disk: Disk, folder: str) -> bool:
    listing = disk.listing(folder)
    return ".git" in listing.folders or ".git" in listing.files


def _is_valid(line: str) -> bool:
    """Git skips a malformed pattern, where pathspec would reject the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _ignored(rules: _Rules, path: str, suffix: str = "") -> bool:
    for folder, spec in rules:
        verdict = spec.check_file(relative_name(path, folder) + suffix).include
        if verdict is not None:
            return verdict
    return False
