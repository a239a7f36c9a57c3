"""Reads and writes `.purity/observations.json`. Nothing read here is trusted."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from purity._base.errors import InputError
from purity._base.files import OBSERVATIONS, PROJECT_FOLDER, replace_file
from purity._scan.observations.records import Observation

FORMAT = 1
FILE = Path(PROJECT_FOLDER, OBSERVATIONS)
_KIND = "purity-observations"
_REMEDY = "delete it, and run purity verify again"

_Shape = TypeVar("_Shape")


class _Envelope(Struct, frozen=True):
    """The part of the file that every format keeps."""

    kind: str
    format: int


class _Contents(_Envelope, frozen=True):
    observations: list[Observation]


def load_observations(root: Path) -> list[Observation]:
    """All that are stored for the project in this folder, those of code since changed included."""
    path = root / FILE
    try:
        if not path.exists():
            return []
        if not path.is_file():  # Reading a pipe could block for ever.
            raise InputError(f"{path}: not a regular file")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    envelope = _decode(data, _Envelope, path)
    if envelope.kind != _KIND:
        raise InputError(f"{path}: not a file of purity's observations; {_REMEDY}")
    if envelope.format != FORMAT:
        raise InputError(
            f"{path}: the observations have format {envelope.format} and this version of purity "
            f"reads format {FORMAT}; {'upgrade purity' if envelope.format > FORMAT else _REMEDY}"
        )
    return _decode(data, _Contents, path).observations


def save_observations(root: Path, observations: Iterable[Observation]) -> None:
    """Replaces those that are stored. With none to keep there is no file, so scans pay nothing."""
    path = root / FILE
    kept = sorted(observations, key=lambda each: (each.project, each.id))
    try:
        if not kept:
            path.unlink(missing_ok=True)
            return
        path.parent.mkdir(exist_ok=True)
        data = msgspec.json.encode(_Contents(_KIND, FORMAT, kept))
        replace_file(path, msgspec.json.format(data) + b"\n")
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error


def _decode(data: bytes, shape: type[_Shape], path: Path) -> _Shape:
    try:
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: the observations are damaged: {error}; {_REMEDY}") from error
