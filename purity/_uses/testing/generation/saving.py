"""Saves a suite. A file is replaced or deleted only if nothing of the user's goes with it.

Its first line holds a checksum of the rest, which shows an edit, and its last lines a manifest.
"""

import os
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final, NamedTuple

from purity._base.errors import InputError
from purity._base.files import TEST_PROJECT, replace_file
from purity._uses.reports.names import signature
from purity._uses.testing.generation.manifest import Omissions, manifest, subjects_in
from purity._uses.testing.generation.project import project_file
from purity._uses.testing.generation.styles import STYLES, Style
from purity._uses.testing.generation.suite import Suite
from purity._uses.testing.generation.writing import NAMESPACE
from purity._uses.testing.session import Session

_STAMP: Final = "Written by purity testgen, which replaces this file until you edit it. {:08x}"
_COMMENTS: Final = {".cs": "// {}", ".csproj": "<!-- {} -->"}
_YOURS: Final = "it is yours or was edited"


class Saved(NamedTuple):
    spared: dict[Path, str]
    """Why each file that the suite has tests for was not replaced."""
    kept: list[Path]
    """The other files of earlier suites that were left."""
    deleted: list[Path]


def default_folder(session: Session) -> Path:
    """Beside a project rather than in it, where the project would compile the tests itself."""
    folder = session.scan.root / NAMESPACE
    while project := enclosing_project(session, folder):
        folder = project.parent.with_name(f"{project.stem}.{NAMESPACE}")
    return folder


def enclosing_project(session: Session, folder: Path) -> Path | None:
    projects = (each.project for each in session.scan.analysis.programs)
    files = (each.path for each in projects if not each.is_test and each.path.suffix == ".csproj")
    inside = (each for each in files if folder.resolve().is_relative_to(each.parent.resolve()))
    return next((each for each in inside if each.parent.name), None)


def save(suite: Suite, session: Session, folder: Path) -> Saved:
    files = _files(suite, session, folder)
    omissions = Omissions(session, suite.called)
    saved = Saved({}, [], [])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file, text in files.items():
            if reason := _reason_to_keep(file, omissions):
                saved.spared[file] = reason
            else:
                _write(file, text)
        for file in sorted(set(folder.glob("*Tests.cs")) - files.keys()):
            if (earlier := _our_text(file)) is None:
                continue
            is_in_doubt = suite.is_cut_short or subjects_in(earlier, folder) is None
            if is_in_doubt or _reason_to_keep(file, omissions):
                saved.kept.append(file)
            else:
                file.unlink()
                saved.deleted.append(file)
        _save_project(suite, session, folder, files.keys() - saved.spared.keys(), saved)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from error
    return saved


def _files(suite: Suite, session: Session, folder: Path) -> dict[Path, str]:
    cases = defaultdict(list)
    for case in suite.cases:
        cases[suite.writer.homes[case.steps]].append(case)
    return {
        folder / f"{each.name}.cs": each.text + manifest(session, cases[each.name], folder)
        for each in suite.writer.write(suite.cases)
    }


def _reason_to_keep(file: Path, omissions: Omissions) -> str | None:
    if not os.path.lexists(file):
        return None
    if (text := _our_text(file)) is None:
        return _YOURS
    if omitted := next(filter(omissions.include, subjects_in(text, file.parent) or ()), None):
        return (
            f"it tests {signature(omitted.member)} of {omitted.source}, which this run did not "
            "call; delete it to have it written anew"
        )
    return None


def _save_project(
    suite: Suite, session: Session, folder: Path, written: set[Path], saved: Saved
) -> None:
    project = folder / TEST_PROJECT
    # `dotnet test` refuses a folder with two projects.
    if set(folder.glob("*.csproj")) - {project}:
        return
    earlier = _our_text(project)
    if earlier is None and os.path.lexists(project):
        saved.spared[project] = _YOURS
        return
    needed = earlier if earlier and set(folder.glob("*.cs")) - written else ""
    framework = session.sdk.framework
    _write(project, project_file(suite.writer, framework, session.assemblies, folder, needed))


def in_other_styles(style: Style, folder: Path) -> Iterator[Path]:
    """The files that an earlier suite left, and that will not compile beside this one."""
    others = [f"using {each.namespace};".encode() for each in STYLES.values() if each != style]
    for file in sorted(folder.glob("*Tests.cs")):
        with suppress(OSError):
            if file.is_file() and any(map(file.read_bytes().__contains__, others)):
                yield file


def _stamp(file: Path, text: str) -> str:
    """It covers the name too, so a copy under another name is the user's."""
    return _COMMENTS[file.suffix].format(_STAMP.format(zlib.crc32(f"{file.name}{text}".encode())))


def _write(file: Path, text: str) -> None:
    replace_file(file, f"{_stamp(file, text)}\n{text}".encode())


def _our_text(file: Path) -> str | None:
    """`None` unless the file is as the generator left it."""
    if file.is_symlink() or not file.is_file():
        return None
    # Reading it as text undoes what Git may have done to the line endings.
    first, _, rest = file.read_text(encoding="utf-8-sig", errors="replace").partition("\n")
    return rest if first == _stamp(file, rest) else None
