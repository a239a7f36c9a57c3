"""Writes the base library's signatures.

python -m benchmarks.tables.signatures REFERENCE_PACK_FOLDER
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from purity._base.errors import InputError
from purity._base.files import replace_file
from purity._csharp.metadata.reader import blaming, read_types
from purity._csharp.metadata.records import TypeRecord
from purity._csharp.metadata.store import base_library_path, encode_types
from purity._csharp.metadata.tables import Tables


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.tables.signatures", description=__doc__
    )
    parser.add_argument(
        "folder", type=Path, help="the SDK's packs/Microsoft.NETCore.App.Ref/<version>/ref/<tfm>"
    )
    parser.add_argument("--output", type=Path, default=base_library_path())
    options = parser.parse_args(arguments)
    try:
        print(_regenerate(options.folder, options.output))
    except InputError as error:
        parser.exit(2, f"error: {error}\n")


def read_assembly(path: Path) -> list[TypeRecord]:
    """The public and protected types, with their public and protected members."""
    with blaming(path):
        return read_types(Tables(path.read_bytes()), whole=False)


def _regenerate(folder: Path, output: Path) -> str:
    paths = sorted(folder.glob("*.dll"), key=lambda path: path.name)
    if not paths:
        raise InputError(f"{folder}: no assemblies here")
    types = [record for path in paths for record in read_assembly(path)]
    try:
        replace_file(output, encode_types(types))
    except OSError as error:
        raise InputError(f"{output}: {error.strerror}") from error
    return f"Wrote {len(types)} types from {len(paths)} assemblies to {output}"


if __name__ == "__main__":
    main()
