"""`purity annotate`: `[Pure]` on the proven methods, as a diff or in the files."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from purity._base.errors import InputError, Notice
from purity._base.files import is_read_only, replace_file
from purity._cli import terminal
from purity._cli.running import scan_with
from purity._cli.vouching import candidates_with
from purity._project.settings.discovery import settings_for
from purity._project.workspace.text import read_source
from purity._scan.running.local_settings import LocalSettings
from purity._scan.scanning import Scan
from purity._uses.annotation.diff import as_diff, in_colour
from purity._uses.annotation.edits import Revision, UnannotatableError, revised
from purity._uses.annotation.planning import plan
from purity._uses.annotation.requests import requests_in
from purity._uses.claims.proofs import Candidate
from purity._uses.reports.text import counted, line


def run(options: Namespace) -> None:
    scan = scan_with(options)
    revisions = dict(_revisions(scan, candidates_with(options, scan, binds_tests=True)))
    methods = counted(sum(revision.methods for revision in revisions.values()), "method")
    extent = f"{methods} in {counted(len(revisions), 'file')}"
    if not revisions:
        terminal.note("there is nothing to annotate")
    elif options.write:
        _write(list(revisions.items()))
        terminal.show([line(f"Added [Pure] to {extent}.")])
    else:
        folder = _from_here(scan.root)
        diff = "".join(
            as_diff((folder / file.relative_to(scan.root)).as_posix(), revision)
            for file, revision in revisions.items()
        )
        terminal.show(in_colour(diff) if sys.stdout and sys.stdout.isatty() else diff)
        terminal.note(f"--write would add [Pure] to {extent}")


def _revisions(scan: Scan, candidates: Sequence[Candidate]) -> Iterator[tuple[Path, Revision]]:
    settings = LocalSettings(settings_for(scan.root).check, scan.analysis.options.regions)
    for name, request in requests_in(scan, candidates, settings).items():
        file = scan.analysis.path_of(name)
        try:
            if file.resolve() != file or not file.is_relative_to(scan.root):
                # Projects that were not scanned may compile it too, and differently.
                raise UnannotatableError("it is a link, or lies outside the scanned folder")
            text = read_source(file)
            if changes := plan(text, request):
                yield file, revised(file.read_bytes(), text, changes)
        except UnannotatableError as error:
            terminal.warn(Notice(name, f"not annotated: {error}"))
        except OSError as error:
            raise InputError(f"{file}: cannot be read: {error.strerror}") from error


def _write(revisions: Sequence[tuple[Path, Revision]]) -> None:
    for file, _ in revisions:
        if is_read_only(file):
            raise InputError(f"{file}: cannot be written: it is read-only\nNo file was changed.")
    for done, (file, revision) in enumerate(revisions):
        try:
            replace_file(file, revision.data)
        except OSError as error:
            raise InputError(
                f"{file}: cannot be written: {error.strerror}\n"
                f"{done:,} of {counted(len(revisions), 'file')} changed; it is safe to run again."
            ) from error


def _from_here(root: Path) -> Path:
    """Where a diff's paths start: at the working folder, unless the scan lies outside it."""
    try:
        return root.resolve().relative_to(Path.cwd().resolve())
    except (ValueError, OSError):
        return Path()
