"""Named arrays as `.npz` bytes, and atomic writes.

`numpy.load` allocates whatever a header claims, and a model may come from the repository being
scanned, so reading goes member by member under a size limit.
"""

import io
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from purity._base.errors import InputError
from purity._base.files import replace_file

MAX_BYTES = 256 << 20
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    SyntaxError,
    TokenError,
    TypeError,
)


def pack(arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """The same bytes for the same arrays: the archive records neither time nor platform."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():
            entry = zipfile.ZipInfo(f"{name}.npy")
            entry.compress_type = zipfile.ZIP_DEFLATED
            entry.create_system = 0
            with archive.open(entry, "w") as member:
                npy.write_array(member, np.ascontiguousarray(array), (1, 0), allow_pickle=False)
    return buffer.getvalue()


def unpack(data: bytes) -> dict[str, NDArray[Any]]:
    """Raises `ValueError` for anything but a modest archive of plain arrays."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = archive.infolist()
            if sum(entry.file_size for entry in entries) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_BYTES >> 20} MB")
            return {entry.filename.removesuffix(".npy"): _read(archive, entry) for entry in entries}
    except _DAMAGE as error:
        raise ValueError(f"it is not an archive of arrays ({error})") from error


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> NDArray[Any]:
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{entry.filename} has an unknown compression")
    with archive.open(entry) as member:
        version = npy.read_magic(member)
        shape, is_fortran, dtype = npy.read_array_header_1_0(member)
        if version != (1, 0) or is_fortran or dtype.kind not in "bifU":
            raise ValueError(f"{entry.filename} is not a plain array")
        return np.frombuffer(member.read(entry.file_size), dtype).reshape(shape)


def write_atomically(path: Path, data: bytes) -> None:
    """Leaves either the old file or the whole new one."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, data)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
