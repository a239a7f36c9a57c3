"""Says where the tests go, and brings their folder up to date."""

import os
from collections.abc import Mapping
from pathlib import Path

from purity._base.errors import InputError
from purity._base.files import is_read_only, replace_file
from purity._uses.testing.generation.stored import NAMESPACE
from purity._uses.testing.session import Session


def default_folder(session: Session) -> Path:
    """Beside a project rather than in it, where the project would compile the tests itself."""
    folder = session.scan.root / NAMESPACE
    while project := enclosing_project(session, folder):
        folder = project.parent.with_name(f"{project.stem}.{NAMESPACE}")
    return folder


def enclosing_project(session: Session, folder: Path) -> Path | None:
    projects = (program.project for program in session.scan.analysis.programs)
    files = (project.path for project in projects if not project.is_test)
    own = (file for file in files if file.suffix == ".csproj" and file.parent.name)
    return next((f for f in own if folder.resolve().is_relative_to(f.parent.resolve())), None)


class Snapshot:
    """A folder's files as a run found them. A search is long enough for the user to edit one."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            files = (
                path for path in folder.glob("*") if path.suffix in (".cs", ".csproj", ".json")
            )
            self._contents = {file.name: _content(file) for file in files}
        except OSError as error:
            raise InputError(f"{error.filename}: cannot be read: {error.strerror}") from error

    @property
    def names(self) -> list[str]:
        return list(self._contents)

    def save(self, texts: Mapping[str, str | None]) -> None:
        """`None` deletes a file. One that would stay the same is not touched."""
        wanted = {name: self._encoded(name, text) for name, text in texts.items()}
        changed = {name: data for name, data in wanted.items() if data != self._contents.get(name)}
        try:
            for name in changed:
                self._check(name)
            for name in _safest_order(changed):
                data = changed[name]
                self._folder.mkdir(parents=True, exist_ok=True)
                if data is None:
                    (self._folder / name).unlink()
                else:
                    replace_file(self._folder / name, data)
        except OSError as error:
            raise InputError(f"{self._folder}: cannot be written: {error.strerror}") from error

    def _encoded(self, name: str, text: str | None) -> bytes | None:
        """With the line ends that the file has."""
        newline = "\r\n" if b"\r\n" in (self._contents.get(name) or b"") else "\n"
        return None if text is None else text.replace("\n", newline).encode()

    def _check(self, name: str) -> None:
        file = self._folder / name
        if _content(file) != self._contents.get(name):
            raise InputError(f"{file}: was changed during the run, so nothing was written")
        if file.is_dir() or (file.exists() and is_read_only(file)):
            raise InputError(f"{file}: cannot be replaced, so nothing was written")


def _safest_order(changes: Mapping[str, bytes | None]) -> list[str]:
    """If the disk fills up, no test is lost, and none lies there without its project.

    Only a file whose name differs from a new one's by case goes first, since they may be one file.
    """
    written = {name.casefold() for name, data in changes.items() if data is not None}

    def rank(name: str) -> int:
        if changes[name] is None:
            return 0 if name.casefold() in written else 3
        return 1 if name.endswith(".csproj") else 2

    return sorted(changes, key=rank)


def _content(file: Path) -> bytes | None:
    return file.read_bytes() if os.path.isfile(file) else None  # noqa: PTH113  It never raises.
