"""Decodes files as people save them. Line ends are left as they are, for the parser to count."""

import codecs
import stat
from pathlib import Path

from purity._base.errors import InputError

# UTF-32's little-endian mark starts with UTF-16's, so it has to be tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_MAX_MEGABYTES = 256
_SAMPLE_BYTES = 4096
_ALL_BUT_CONTROL_CODES = b"\t\n\v\f\r" + bytes(range(0x20, 0x100))

# Windows maps the five bytes that Python's codec rejects to the control codes of the same value.
_WINDOWS_1252 = "".join(
    bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)
)


def read_source(path: Path) -> str:
    """Return a file's text, without byte order marks or the Ctrl-Z with which DOS tools end it.

    Raises `InputError` if the file cannot be read, is too large or is binary.
    """
    try:
        status = path.stat()
        # Reading a pipe or a device could block for ever.
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path}: not a regular file")
        if status.st_size > _MAX_MEGABYTES << 20:
            raise InputError(f"{path}: larger than {_MAX_MEGABYTES} MB")
        with path.open("rb", buffering=0) as stream:
            text = _decode(stream.readall())
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    if _is_binary(text):
        raise InputError(f"{path}: a binary file, not text")
    # A script that takes one mark for text writes a second before it.
    return text.lstrip("\ufeff").removesuffix("\x1a")


def cause_of(error: InputError, path: str) -> str:
    """An error's message without the file that it starts with, as a `Notice` wants it."""
    return str(error).removeprefix(f"{path}: ")


def _is_binary(text: str) -> bool:
    """Two NULs are the compiler's own test, which misses compressed and encrypted data.

    A tenth of such data is control codes, of nearly every kind. Source may have a few in literals.
    """
    codes = text[:_SAMPLE_BYTES].encode().translate(None, _ALL_BUT_CONTROL_CODES)
    is_noise = len(codes) * 20 > min(len(text), _SAMPLE_BYTES) and len(set(codes)) > 8
    return is_noise or ("\0" in text and "\0\0" in text)  # One character is found much faster.


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data[len(mark) :].decode(encoding, "replace")
    if unmarked := _unmarked_utf16(data[:_SAMPLE_BYTES]):
        return data.decode(unmarked, "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("latin-1").translate(_WINDOWS_1252)


def _unmarked_utf16(sample: bytes) -> str | None:
    """Recognise UTF-16 by its ASCII characters, whose zero bytes all fall on one side."""
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) * 8 <= len(sample) or min(even, odd) * 8 > max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"
