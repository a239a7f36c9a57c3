"""Finds the version of the code that the user names as the base: a git revision, or a copy."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from purity._base.errors import InputError, Notice
from purity._scan.preparing import folder_of
from purity._uses.diff.git import Repository
from purity._uses.diff.mirror import Mirror


class Version(NamedTuple):
    path: Path
    """What to scan. In a revision there may be nothing there."""
    prefix: str = ""
    """What the paths of a revision's files start with, beyond those of the working tree."""
    notices: Sequence[Notice] = ()


@contextmanager
def base_version(base: str, path: Path) -> Iterator[Version]:
    """What `path` was in `base`. A revision's files last as long as the block."""
    folder = folder_of(path).resolve()
    if os.path.lexists(base):
        _refuse_if_revision(base, folder)
        yield Version(_in_copy(Path(base), path))
        return
    repository, commit = _revision(base, folder)
    if not repository.sees_files_in(folder):
        raise InputError(
            f"{path}: git ignores all that is there, so no revision holds an older version\n"
            "Give a folder with an older copy as the base."
        )
    with TemporaryDirectory(prefix="purity-") as home:
        mirror = Mirror(Path(home).resolve(), repository, commit, folder)
        image = mirror.image_of(folder if path.is_dir() else folder / path.name)
        yield Version(image, str(mirror.home), mirror.notices)


def _in_copy(copy: Path, path: Path) -> Path:
    """A copied folder may be that of the current folder, or that of the scanned one."""
    if not copy.is_dir():
        return copy
    if not path.is_absolute() and os.pardir not in path.parts and os.path.lexists(copy / path):
        return copy / path
    return copy if path.is_dir() else copy / path.name


def _refuse_if_revision(base: str, folder: Path) -> None:
    commit = None
    with suppress(InputError):
        commit = Repository.around(folder).commit(base)
    if commit:
        raise InputError(
            f"{base}: both a folder or file and a revision; write ./{base} or {base}~0 to say which"
        )


def _revision(base: str, folder: Path) -> tuple[Repository, str]:
    try:
        repository = Repository.around(folder)
    except InputError as error:
        raise InputError(f"{base}: no such folder, and it cannot be a revision\n{error}") from error
    if commit := repository.commit(base):
        return repository, commit
    message = f"{base}: no such folder, and no such revision in {repository.top}"
    if repository.is_shallow:
        message += "\nThe clone is shallow. Fetch more of it, as with 'git fetch --unshallow'."
    raise InputError(message)
