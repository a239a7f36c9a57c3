"""Digests of content, and the keys that are made of them."""

import os
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Final, TypeAlias

from msgspec import msgpack
from xxhash import xxh3_128, xxh3_128_digest

from purity._base.assets import asset_folder

Digest: TypeAlias = bytes

_READING_PACKAGES: Final = ("chardet", "tree_sitter", "tree_sitter_c_sharp")
_ENCODER: Final = msgpack.Encoder(enc_hook=os.fsencode, order="deterministic")


def digest_of(data: bytes) -> Digest:
    return xxh3_128_digest(data)


def key_of(kind: str, *inputs: object) -> Digest:
    """Names what this very version of purity makes of some plain data and paths."""
    try:
        return digest_of(_ENCODER.encode((_version(), kind, inputs)))
    except UnicodeEncodeError:  # A command line may hold bytes that are no text.
        return key_of(kind, ascii(inputs))


@cache
def _version() -> Digest:
    """Taken from the files themselves, so that nobody has a number to remember to raise."""
    digest = xxh3_128()
    home = Path(__file__).parents[2]
    folders = [home]
    if asset_folder("data").is_relative_to(home) and (recorded := _recorded_assets(home.parent)):
        digest.update(recorded)
    else:
        folders += asset_folder("data"), asset_folder("features"), asset_folder("models")
    for folder in folders:
        for file in _files_in(os.fspath(folder)):
            with open(file, "rb", buffering=0) as stream:  # noqa: PTH123  # Twice as quick.
                digest.update(stream.read())
    for package in _READING_PACKAGES:
        spec = find_spec(package)
        for location in (spec and spec.submodule_search_locations) or ():
            digest.update(str([*map(os.path.getsize, _files_in(location))]).encode())
    return digest.digest()


def _recorded_assets(site: Path) -> bytes:
    """The assets' hashes, as an installed wheel lists them. An installer may keep no list."""
    records = sorted(site.glob("purity_csharp-*.dist-info/RECORD"))
    lines = (line for record in records for line in record.read_bytes().splitlines())
    return b"\n".join(line for line in lines if line.startswith(b"purity/_shipped/"))


def _files_in(folder: str) -> Iterator[str]:
    with os.scandir(folder) as entries:
        for entry in sorted(entries, key=lambda entry: entry.name):
            if entry.is_file():
                yield entry.path
            elif entry.name not in ("__pycache__", "_shipped", "example", "vscode"):
                yield from _files_in(entry.path)
