"""The entries that were derived from a framework's IL, for members that nothing else describes.

Each file is compressed MessagePack. It is read when a scan first meets such a member.
"""

import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Final

from msgspec import DecodeError, Struct, msgpack

from purity._base.assets import asset_folder
from purity._base.errors import InputError
from purity._csharp.library.entries import Entry, parse_clauses

VERSION: Final = 1
BASE_LIBRARY: Final = "derived"
ASPNETCORE: Final = "aspnetcore-derived"


class DerivedFile(Struct):
    version: int
    clauses: dict[str, str]
    """By member's ID, as they would be written in the table."""


def derived_path(framework: str = BASE_LIBRARY) -> Path:
    return asset_folder("data") / "dotnet" / f"{framework}.bin"


def derived_entry(member_id: str, framework: str = BASE_LIBRARY) -> Entry | None:
    clauses = _shipped(framework).get(member_id)
    return parse_clauses(clauses, member_id) if clauses else None


@cache
def _shipped(framework: str) -> Mapping[str, str]:
    return read_clauses(derived_path(framework))


def read_clauses(path: Path) -> Mapping[str, str]:
    try:
        file = msgpack.decode(zlib.decompress(path.read_bytes()), type=DerivedFile)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (zlib.error, DecodeError) as error:
        raise InputError(f"{path}: the derived entries are damaged") from error
    if file.version != VERSION:
        raise InputError(f"{path}: entries in format {file.version}, but {VERSION} is needed")
    return file.clauses
