"""Finds the `purity.toml` files that govern a folder, a project or a file, and merges them."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, partial, reduce
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from purity._project.settings.model import Settings
from purity._project.settings.reader import read_settings
from purity._project.workspace.loader import exclusion
from purity._project.workspace.paths import inside, is_within, parent, readable, relative_name

FILE_NAME = "purity.toml"


class _Layer(NamedTuple):
    """One file of settings."""

    folder: str
    settings: Settings


_Layers = tuple[_Layer, ...]
"""The outermost comes first."""


def settings_for(folder: Path, rule_codes: Collection[str] = ()) -> Settings:
    """Merge the settings at and above `folder`. Their excludes come back relative to it."""
    return SettingsTree(folder, Settings(), rule_codes=rule_codes).top


class SettingsTree:
    """The settings of each part of one scan, with the user's flags above all.

    Projects and files are named by absolute paths, as the workspace's loader has them.
    """

    def __init__(
        self,
        folder: Path,
        flags: Settings,
        *,
        is_solution: bool = False,
        rule_codes: Collection[str] = (),
    ) -> None:
        """The settings around a solution also lie beneath those of its projects elsewhere."""
        self._root, self._flags = os.path.realpath(folder), flags
        self._layer_in = cache(partial(_read_layer, rule_codes=rule_codes))
        self._layers_at = cache(self._find_layers)
        self._exclusion_at = cache(self._find_exclusion)
        self._merged = cache(self._merge)
        layers = self._layers_at(self._root)
        self._beneath = layers if is_solution else ()
        excluding = (layer for layer in reversed(layers) if layer.settings.exclude is not None)
        self._excluding = next(excluding, None)
        self.top = replace(self._merged(layers), exclude=self._top_excludes())
        """The scanned folder's settings."""

    def of_project(self, project: str) -> Settings:
        return self._merged(self._project_layers(project))

    def of_file(self, project: str, file: str) -> Settings:
        return self._merged(self._file_layers(project, file))

    def declarers(self, project: str, file: str) -> dict[str, str]:
        """The name of the file that declares each pattern."""
        return {
            pattern: self._name_of(layer)
            for layer in self._file_layers(project, file)
            for pattern, _ in layer.settings.declare or ()
        }

    def defines_for(self, project: str) -> Sequence[str] | None:
        return self.of_project(project).define

    def framework_for(self, project: str) -> str | None:
        """A project that is only referenced is built for what references it."""
        is_inside = is_within(project, self._root)
        return self.of_project(project).framework or (None if is_inside else self.top.framework)

    def is_excluded(self, file: str) -> bool:
        folder = parent(file) if self._flags.exclude is None else self._root
        return self._exclusion_at(folder)(file)

    def _merge(self, layers: _Layers) -> Settings:
        chosen = (*(layer.settings for layer in layers), self._flags)
        return replace(reduce(Settings.overridden_by, chosen), root=False)

    def _find_layers(self, folder: str) -> _Layers:
        layer = self._layer_in(folder)
        is_last = parent(folder) == folder or (layer and layer.settings.root)
        outer = () if is_last else self._layers_at(parent(folder))
        return (*outer, layer) if layer else outer

    def _project_layers(self, project: str) -> _Layers:
        """Where only a part of a project is scanned, that part's settings are the project's."""
        if project == self._root or is_within(self._root, parent(project)):
            return self._layers_at(self._root)
        return _stacked(self._beneath, self._layers_at(parent(project)))

    def _file_layers(self, project: str, file: str) -> _Layers:
        """A file that a project links from elsewhere has the project's beneath its own."""
        if self.is_excluded(file):
            return self._project_layers(project)
        own = self._layers_at(parent(file))
        if project == self._root or is_within(file, parent(project)):
            return _stacked(self._beneath, own)
        return _stacked(self._project_layers(project), own)

    def _top_excludes(self) -> tuple[str, ...] | None:
        if self._flags.exclude is not None or self._excluding is None:
            return self._flags.exclude
        folder, settings = self._excluding
        below = Path(self._root).relative_to(folder).parts
        patterns = (new for old in settings.exclude or () for new in _rebased(old, below))
        return tuple(dict.fromkeys(patterns))

    def _find_exclusion(self, folder: str) -> Callable[[str], bool]:
        if folder == self._root:
            return exclusion(self.top.exclude or (), folder)
        if is_within(self._root, folder) or parent(folder) == folder:
            home, settings = self._excluding or (folder, Settings())
            return exclusion(settings.exclude or (), home)
        outer = self._exclusion_at(parent(folder))
        # As in git, what lies in an excluded folder cannot bring that folder back.
        layer = None if outer(inside(folder) + FILE_NAME) else self._layer_in(folder)
        if layer and (layer.settings.root or layer.settings.exclude is not None):
            return exclusion(layer.settings.exclude or (), folder)
        return outer

    def _name_of(self, layer: _Layer) -> str:
        if is_within(self._root, layer.folder):
            return FILE_NAME
        return readable(relative_name(inside(layer.folder) + FILE_NAME, self._root))


def _read_layer(folder: str, rule_codes: Collection[str]) -> _Layer | None:
    file = inside(folder) + FILE_NAME
    # `lexists`, so that a broken link is reported and not passed over.
    return _Layer(folder, read_settings(Path(file), rule_codes)) if os.path.lexists(file) else None


def _stacked(lower: _Layers, upper: _Layers) -> _Layers:
    added = tuple(layer for layer in upper if layer not in lower)
    return upper if added and added[0].settings.root else (*lower, *added)


def _rebased(pattern: str, below: Sequence[str]) -> Iterator[str]:
    """Restate a `.gitignore` pattern for the subfolder reached by the names in `below`."""
    negation = "!" if pattern.startswith("!") else ""
    body = pattern.removeprefix("!").replace("\\", "/").removeprefix("./")
    if not below or "/" not in body.rstrip("/"):
        yield pattern  # Without an inner slash, it matches at any depth already.
        return
    folders_only = "/" if body.endswith("/") else ""
    for rest in _remainders(body.strip("/").split("/"), below):
        # A pattern that covers the whole subfolder yields to the user who asked to scan it.
        if rest and list(rest) != ["**"]:
            yield f"{negation}/{'/'.join(rest)}{folders_only}"


def _remainders(segments: Sequence[str], names: Sequence[str]) -> Iterator[Sequence[str]]:
    """Every tail of a pattern's segments that can be left once its head has matched `names`."""
    positions = {0}
    for name in names:
        following = set()
        for position, segment in enumerate(segments):
            if position not in positions:
                continue
            if segment == "**":
                following.add(position)
                positions.add(position + 1)  # It may also match no folder at all.
            elif fnmatchcase(name, segment):
                following.add(position + 1)
        positions = following
    return (segments[each:] for each in sorted(positions))
