"""Runs `purity scan` as a user would, and reads the fields that the benchmarks judge."""

import sys
from pathlib import Path

import msgspec
from msgspec import Struct

from benchmarks.sdk import run_tool


class Scanned(Struct, frozen=True):
    id: str
    file: str
    line: int
    verdict: str
    effects: tuple[str, ...] = ()
    calls: tuple[str, ...] = ()


class _Report(Struct):
    methods: list[Scanned]


def scan_statically(path: Path, *options: str) -> list[Scanned]:
    command = (sys.executable, "-m", "purity", "scan", path, "--static-only", "--format", "json")
    return msgspec.json.decode(run_tool(*command, *options), type=_Report).methods
