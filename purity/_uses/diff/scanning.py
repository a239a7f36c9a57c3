"""Gives the snapshot of a version: from the cache if the same code was seen, wherever it lay.

The analyser is imported late, since snapshots that the cache holds need none of it.
"""

import gc
import os
import zlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Final

import msgspec
from msgspec import msgpack
from msgspec.structs import replace

from purity._base.cache.keys import Digest, key_of
from purity._base.errors import InputError, NoCodeError, Notice
from purity._project.settings.model import Settings
from purity._project.workspace.model import Workspace
from purity._project.workspace.paths import inside
from purity._scan.preparing import prepare
from purity._scan.reading.inputs import Inputs, read_inputs
from purity._scan.running.options import Options, Progress
from purity._scan.running.run import Run, cache_for, unreported
from purity._uses.diff.snapshot import Snapshot
from purity._uses.diff.versions import Version, base_version

if TYPE_CHECKING:
    from purity._scan.analysis import Analyser

_ROUTINES_WORTH_COLLECTING: Final = 30_000
"""Beyond this, the base's solutions take too much memory to be left beside the others."""


def snapshots(
    base: str, path: Path, overrides: Settings, progress: Progress | None
) -> tuple[Snapshot, Snapshot]:
    """Those of the base and of the code as it is."""
    scanner = _Scanner(progress or unreported)
    # A mistake in either argument should show before a long analysis, not after it.
    plan = prepare(path, overrides)
    with base_version(base, path) as version:
        old = _of_base(base, version, overrides, scanner)
    if len(old.routines) > _ROUTINES_WORTH_COLLECTING:
        gc.collect()
    new = scanner.snapshot(*plan)
    return old, replace(new, notices=(*new.notices, *version.notices))


class _Scanner:
    """The second version that it analyses reuses what it holds of the first."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def snapshot(self, workspace: Workspace, options: Options, prefix: str = "") -> Snapshot:
        with cache_for(options) as cache:
            inputs = read_inputs(workspace, cache)
            key = _key(inputs, options, prefix)
            if kept := cache.get(key):
                return msgpack.decode(zlib.decompress(kept), type=Snapshot)
            made = self._analysed(inputs, Run(options, cache, self._progress))
            made = replace(made, notices=tuple(_placeless(made.notices, workspace, prefix)))
            if cache:
                cache.put(key, zlib.compress(msgpack.encode(made), level=1))
            return made

    def _analysed(self, inputs: Inputs, run: Run) -> Snapshot:
        from purity._uses.diff.recording import snapshot_of

        return snapshot_of(self._analyser.analyse(inputs, run))

    @cached_property
    def _analyser(self) -> "Analyser":
        from purity._scan.analysis import Analyser

        return Analyser()


def _of_base(name: str, version: Version, overrides: Settings, scanner: _Scanner) -> Snapshot:
    """A revision may be older than all of the code. A folder without any is a mistake."""
    is_revision = bool(version.prefix)
    if is_revision and not os.path.lexists(version.path):
        return Snapshot()
    try:
        return scanner.snapshot(*prepare(version.path, overrides), version.prefix)
    except InputError as error:
        if not is_revision:
            raise
        if isinstance(error, NoCodeError):
            return Snapshot()
        raise InputError(f"in {name}: {str(error).replace(version.prefix, '')}") from error


def _key(inputs: Inputs, options: Options, prefix: str) -> Digest:
    """A digest of all the inputs, with the place of the scanned folder taken out of their paths."""
    contents = [content.digest for content in (inputs.sources | inputs.assemblies).values()]
    guessed = [content.is_guessed for content in inputs.sources.values()]
    # Which imports were looked for depends on how deep the folder lies. What they said is here.
    workspace = replace(inputs.workspace, build_files=())
    plan = (workspace, inputs.notices, replace(options, jobs=None))
    text = ascii(msgspec.to_builtins(plan, order="deterministic", enc_hook=os.fspath))
    for place, stand_in in ((os.fspath(inputs.workspace.root), "."), (prefix, "")):
        text = text.replace(ascii(place)[1:-1], stand_in)
    return key_of("snapshot", text, contents, guessed)


def _placeless(notices: Iterable[Notice], workspace: Workspace, prefix: str) -> Iterator[Notice]:
    """Some name an assembly by its whole path, which differs between the versions."""

    def shortened(text: str) -> str:
        return text.replace(inside(os.fspath(workspace.root)), "").replace(prefix, "")

    return (Notice(shortened(one.file), shortened(one.message), one.unread) for one in notices)
