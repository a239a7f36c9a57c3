"""Scans whole checkouts one at a time, measures what each scan costs, and keeps the results."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec import Struct

from benchmarks.costs import Cost, measure
from benchmarks.scanning import Scanned, read_methods, scan_command
from purity._uses.testing.sdk import ToolError

_FORMAT = 1


class Scan(Struct, frozen=True):
    cost: Cost
    methods: list[Scanned]


class _Kept(Struct, frozen=True):
    format: int
    cost: Cost
    report: msgspec.Raw
    """Whole, as the command printed it."""


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a folder of checkouts")
    parser.add_argument("--scans", type=Path, help="keep each scan here, and reuse those kept")
    parser.add_argument("--framework", help="for new scans (default: all that are targeted)")
    parser.add_argument("--jobs", type=int, help="processes for each scan (default: one a core)")
    parser.add_argument(
        "--time-limit", type=float, default=1800, help="seconds for each scan (default: 1800)"
    )


def scan_each(names: Iterable[str], options: argparse.Namespace) -> Iterator[tuple[str, Scan]]:
    """Smallest first. A scan that fails is explained on standard error, and left out."""
    for name in sorted(names, key=lambda name: (_size(options.folder / name), name)):
        print(f"{name}...", file=sys.stderr)
        kept = options.scans / f"{quote(name, safe='')}.json" if options.scans else None
        try:
            yield name, _scan(options.folder / name, kept, options)
        except (ToolError, OSError) as error:
            print(f"{name}: {error}", file=sys.stderr)


def _size(checkout: Path) -> int:
    return sum(path.stat().st_size for path in checkout.rglob("*.cs") if path.is_file())


def _scan(checkout: Path, path: Path | None, options: argparse.Namespace) -> Scan:
    if path and path.exists():
        kept = _read(path)
    else:
        jobs = ("--jobs", str(options.jobs)) if options.jobs else ()
        framework = ("--framework", options.framework) if options.framework else ()
        command = scan_command(checkout, "--no-cache", *jobs, *framework)
        output, cost = measure(command, options.time_limit)
        kept = _Kept(_FORMAT, cost, msgspec.Raw(output))
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            staged = path.with_suffix(".part")
            staged.write_bytes(msgspec.json.encode(kept))
            staged.replace(path)
    return Scan(kept.cost, read_methods(bytes(kept.report)))


def _read(path: Path) -> _Kept:
    try:
        kept = msgspec.json.decode(path.read_bytes(), type=_Kept)
    except msgspec.DecodeError as error:
        raise ToolError(f"{path}: not a kept scan: {error}") from error
    if kept.format != _FORMAT:
        raise ToolError(f"{path}: kept in another format; delete it")
    return kept
