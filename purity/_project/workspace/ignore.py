"""Which files and folders are not the user's own code: build output, and what git ignores."""

from functools import cache
from pathlib import Path

from purity._base.errors import InputError
from purity._project.workspace.disk import Disk
from purity._project.workspace.paths import ancestors, is_within, name_of, parent, relative_name
from purity._project.workspace.patterns import Patterns
from purity._project.workspace.text import read_source
from purity._project.workspace.unity.layout import is_unity_project

_Rules = tuple[tuple[str, Patterns], ...]
"""Each `.gitignore` in force and its folder, innermost first."""


class Ignores:
    """Answers for paths under `root`. The root itself was asked for, so it is never ignored."""

    def __init__(self, disk: Disk, root: str) -> None:
        self._disk = disk
        self._root = root
        self._rules: dict[str, _Rules | None] = {root: self._within(root, self._inherited())}
        self.by_git = cache(self._by_git)

    def enters(self, folder: str) -> bool:
        """Whether to look in `folder` for projects and loose files."""
        name = name_of(folder)
        if name.lower() in ("bin", "obj", "node_modules") or name.startswith("."):
            return False
        if name in ("Library", "Temp") and is_unity_project(parent(folder), self._disk):
            return False
        return not is_within(folder, self._root) or self._in_force(folder) is not None

    def _by_git(self, file: str) -> bool:
        if not is_within(file, self._root):
            return False
        rules = self._in_force(parent(file))
        return rules is None or _ignored(rules, file, is_folder=False)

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
                is_ignored = _ignored(rules, inner, is_folder=True)
                rules = None if is_ignored else self._within(inner, rules)
            self._rules[inner] = rules
        return rules

    def _inherited(self) -> _Rules:
        """An outer `.gitignore` counts unless it would hide any source put in the root."""
        outer: _Rules = ()
        for folder in ancestors(self._root):
            source = f"{relative_name(self._root, folder)}/Any.cs"
            patterns = self._read(folder) if folder != self._root else None
            if patterns and not patterns.covers(source):
                outer += ((folder, patterns),)
            if is_repository(self._disk, folder):
                return outer
        return ()

    def _within(self, folder: str, outer: _Rules) -> _Rules:
        patterns = self._read(folder)
        return ((folder, patterns), *outer) if patterns else outer

    def _read(self, folder: str) -> Patterns | None:
        if ".gitignore" not in self._disk.listing(folder).files:
            return None
        try:
            return Patterns(read_source(Path(folder, ".gitignore")).splitlines())
        except InputError:
            return None  # Ignoring nothing loses nothing.


def is_repository(disk: Disk, folder: str) -> bool:
    listing = disk.listing(folder)
    return ".git" in listing.folders or ".git" in listing.files


def _ignored(rules: _Rules, path: str, *, is_folder: bool) -> bool:
    for folder, patterns in rules:
        verdict = patterns.verdict(relative_name(path, folder), is_folder=is_folder)
        if verdict is not None:
            return verdict
    return False
