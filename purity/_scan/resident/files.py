"""The inputs of a resident analysis: what is on disk, beneath the text that is not yet saved."""

import re
import threading
from collections.abc import Collection, Iterable, Mapping
from os.path import lexists, realpath
from pathlib import Path
from typing import Final

from purity._base.cache.store import NO_CACHE
from purity._project.settings.model import Settings
from purity._scan.preparing import prepare
from purity._scan.reading.inputs import Content, Inputs, read_content, read_inputs
from purity._scan.running.options import Options
from purity._scan.running.run import cache_for

_READ_BY_THE_LOADER: Final = re.compile(rb"#[:!]|//\s+source: ")
"""A file-based app's directives, and the heading of what `protoc` wrote."""


class Files:
    """Any thread may report a change at any time. It takes effect at the next call of `current`."""

    def __init__(self, path: Path, overrides: Settings, rule_codes: Collection[str]) -> None:
        self._path, self._overrides, self._rule_codes = path, overrides, rule_codes
        self._lock = threading.Lock()
        self._unsaved: dict[str, Content] = {}
        self._touched: set[str] = set()
        self._loaded: tuple[Inputs, Options] | None = None
        self._spellings: dict[str, list[Path]] = {}
        """The paths by which the workspace knows each source, by its real path."""

    def set_text(self, path: Path, text: str | None) -> None:
        with self._lock:
            if text is None:
                self._unsaved.pop(realpath(path), None)
            else:
                self._unsaved[realpath(path)] = _content_of(text)

    def touch(self, paths: Iterable[Path]) -> None:
        with self._lock:
            self._touched.update(map(realpath, paths))

    def current(self) -> tuple[Inputs, Options]:
        """Raises `InputError` as a scan would, and then tries again at the next call."""
        with self._lock:
            touched, self._touched, unsaved = self._touched, set(), dict(self._unsaved)
        try:
            if self._loaded is None or not self._reread(self._loaded[0], touched):
                self._loaded = self._load(touched)
        except BaseException:
            self._loaded = None
            raise
        saved, options = self._loaded
        return self._overlaid(saved, unsaved), options

    def _reread(self, saved: Inputs, touched: Iterable[str]) -> bool:
        """Takes in changes to C# that cannot alter the projects. False if there is any other."""
        for real in touched:
            paths = self._spellings.get(real, [])
            is_code = paths and real.endswith(".cs") and real != realpath(self._path)
            if not (is_code and paths[0] in saved.sources and lexists(real)):
                return False
            old, new = saved.sources[paths[0]], read_content(paths[0], NO_CACHE)
            if isinstance(new, str) or _READ_BY_THE_LOADER.search(old.data + new.data):
                return False
            saved.sources.update(dict.fromkeys(paths, new))
        return True

    def _load(self, touched: Collection[str]) -> tuple[Inputs, Options]:
        workspace, options = prepare(self._path, self._overrides, self._rule_codes)
        known = {}
        if self._loaded:
            earlier = self._loaded[0]
            workspace = earlier.workspace if workspace == earlier.workspace else workspace
            folders = tuple(str(Path(real, "_"))[:-1] for real in touched)
            known = {
                path: earlier.sources[path]
                for real, paths in self._spellings.items()
                if real not in touched and not real.startswith(folders)
                for path in paths
                if path in earlier.sources and realpath(path) == real
            }
        self._spellings = {}
        for path in {source.path for project in workspace.projects for source in project.sources}:
            self._spellings.setdefault(realpath(path), []).append(path)
        with cache_for(options) as cache:
            return read_inputs(workspace, cache, known), options

    def _overlaid(self, saved: Inputs, unsaved: Mapping[str, Content]) -> Inputs:
        texts = {
            path: content
            for real, content in unsaved.items()
            for path in self._spellings.get(real, ())
        }
        if texts.keys() <= saved.sources.keys():
            return saved._replace(sources=saved.sources | texts)
        # A file that cannot be read from the disk has a notice, which its unsaved text takes away.
        return read_inputs(saved.workspace, known=saved.sources | texts)


def _content_of(text: str) -> Content:
    """As the text would be read if it were saved in UTF-8, which has no lone surrogates."""
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return Content.of(whole.lstrip("\ufeff").removesuffix("\x1a").encode())
