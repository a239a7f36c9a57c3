"""`--watch`: runs a command again whenever one of its inputs changes, until Ctrl-C."""

import os
import time
from argparse import Namespace
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NoReturn

from purity._base.errors import InputError
from purity._cli import terminal
from purity._cli.running import forest_in, overrides_in, remark_on
from purity._project.workspace.model import Workspace
from purity._project.workspace.paths import readable
from purity._scan.preparing import folder_of
from purity._scan.resident.session import Resident
from purity._scan.resident.watching import Folders, Watcher, folders_of
from purity._scan.running.exhaustion import blaming
from purity._scan.scanning import Scan, checked_path


def keep_running(
    options: Namespace,
    command: Callable[[Callable[[], Scan]], object],
    rule_codes: Collection[str] = (),
) -> NoReturn:
    """`command` is given a way to get the latest scan. Bad input ends only that one run of it."""
    path = checked_path(options.path)
    if not os.path.lexists(path):
        raise InputError(f"{path}: no such file or folder")
    session = _Session(path, options, rule_codes)
    watcher = Watcher(session.folders())
    while True:
        try:
            command(session.scan)
        except InputError as error:
            terminal.complain(str(error))
        if (folders := session.folders()) != watcher.folders:
            earlier, watcher = watcher, Watcher(folders)
            changed = session.inputs_among(earlier.changes())
            earlier.close()
            # They were read before they were watched.
            session.resident.changed_on_disk(folders.all - earlier.folders.all)
        else:
            changed = []
        terminal.note("watching for changes; Ctrl-C ends")
        if not changed:
            session.resident.prepare_for_edits()
        while not changed:
            changed = session.inputs_among(watcher.changes())
        session.resident.changed_on_disk(changed)
        others = f" and {len(changed) - 1:,} more" if changed[1:] else ""
        terminal.note(f"{time.strftime('%H:%M:%S')}: {readable(changed[0].name)}{others} changed")


class _Session:
    def __init__(self, path: Path, options: Namespace, rule_codes: Collection[str]) -> None:
        self.resident = Resident(path, overrides_in(options), forest_in(options), rule_codes)
        self._options = options
        self._root = Path(os.path.realpath(folder_of(path)))
        self._workspace: Workspace | None = None
        self._further: list[Path] = []

    def scan(self) -> Scan:
        with blaming(self._options.path, "analysing"), terminal.progress() as progress:
            scan = self.resident.scan(progress)
        remark_on(scan, self._options)
        self._workspace = scan.analysis.workspace
        self._further = [Path(pack.file).absolute() for pack in scan.analysis.options.packs]
        return scan

    def folders(self) -> Folders:
        baseline = getattr(self._options, "baseline", None)
        further = [*self._further, *([baseline.absolute()] if baseline else ())]
        return folders_of(self._root, self._workspace, further)

    def inputs_among(self, paths: Collection[Path]) -> list[Path]:
        output = self._options.output and os.path.realpath(self._options.output)
        return sorted(path for path in paths if os.path.realpath(path) != output)
