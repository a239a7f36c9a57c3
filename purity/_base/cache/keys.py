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

_GRAMMAR_PACKAGES: Final = ("tree_sitter", "tree_sitter_c_sharp")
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
    assets = asset_folder("data"), asset_folder("features"), asset_folder("models")
    for folder in (Path(__file__).parents[2], *assets):
        for file in _files_in(os.fspath(folder)):
            with open(file, "rb", buffering=0) as stream:  # noqa: PTH123  # Twice as quick.
                digest.update(stream.read())
    for package in _GRAMMAR_PACKAGES:
        spec = find_spec(package)
        for home in (spec and spec.submodule_search_locations) or ():
            digest.update(str([*map(os.path.getsize, _files_in(home))]).encode())
    return digest.digest()


def _files_in(folder: str) -> Iterator[str]:
    with os.scandir(folder) as entries:
        for entry in sorted(entries, key=lambda each: each.name):
            if entry.is_file():
                yield entry.path
            elif entry.name not in ("__pycache__", "_shipped", "example"):
                yield from _files_in(entry.path)
