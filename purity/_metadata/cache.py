"""Keeps assemblies' images between runs, each under the hash of the assembly's content.

The cache only saves time. A file that is missing, damaged or cannot be written is passed over.
"""

import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Final

from msgspec import DecodeError, msgpack
from platformdirs import user_cache_path

from purity._metadata.images import Image

VERSION: Final = 1
"""Raise it whenever the same assembly would give another image."""


def cache_folder() -> Path:
    chosen = os.environ.get("PURITY_CACHE")
    root = Path(chosen) if chosen else user_cache_path("purity", appauthor=False)
    return root / f"assemblies-{VERSION}"


def load(file: Path) -> Image | None:
    try:
        # Decompressing verifies a checksum, which covers the parts that are decoded only later.
        return msgpack.decode(zlib.decompress(file.read_bytes()), type=Image)
    except (OSError, zlib.error, DecodeError):
        return None


def save(file: Path, image: Image) -> None:
    draft = file.with_name(f"{file.name}.{os.getpid()}.tmp")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(zlib.compress(msgpack.encode(image), level=1))
        draft.replace(file)
    except OSError:
        with suppress(OSError):
            draft.unlink()
