"""Names the files that purity keeps in a project, and writes a file whole or not at all."""

import os
import shutil
import stat
import sys
from functools import partial
from pathlib import Path
from typing import BinaryIO

PROJECT_FOLDER = ".purity"
OBSERVATIONS = "observations.json"
BASELINE = "purity-baseline.json"
TEST_PROJECT = "RegressionTests.csproj"


def is_read_only(file: Path) -> bool:
    """Some version control systems lock a file so, and a rename would not be refused."""
    return not (file.stat().st_mode & stat.S_IWUSR and os.access(file, os.W_OK))


def replace_file(file: Path, data: bytes) -> None:
    """Changes only the content: links, owner, mode and attributes stay. Raises `OSError`."""
    file = Path(os.path.realpath(file))
    try:
        status = file.stat()
    except FileNotFoundError:
        _rename_over(file, data, None)
        return
    if status.st_nlink > 1:
        _overwrite(file, data)  # A rename would leave its other names with the old content.
        return
    try:
        _rename_over(file, data, status)
    except PermissionError:
        _overwrite(file, data)  # It is another user's, or its folder is.


def _rename_over(file: Path, data: bytes, status: os.stat_result | None) -> None:
    draft = file.with_name(f".purity-{os.urandom(6).hex()}.tmp")
    # The draft of a private file must not be open to others even for a moment.
    opener = partial(os.open, mode=0o600 if status else 0o666)
    try:
        with open(draft, "xb", opener=opener) as stream:
            if status:
                if sys.platform != "win32":
                    os.fchown(stream.fileno(), status.st_uid, status.st_gid)
                shutil.copystat(file, draft)
                os.utime(draft)
            _fill(stream, data)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _overwrite(file: Path, data: bytes) -> None:
    """The old content has its space on the disk already, so it can be put back after a failure."""
    with file.open("r+b", buffering=0) as stream:
        old = stream.read()
        try:
            _fill(stream, data)
        except BaseException:
            _fill(stream, old)
            raise


def _fill(stream: BinaryIO, data: bytes) -> None:
    stream.seek(0)
    rest = memoryview(data)
    while rest:
        rest = rest[stream.write(rest) :]
    stream.truncate()
    stream.flush()
    os.fsync(stream.fileno())
