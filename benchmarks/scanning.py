"""Runs `purity scan` as a user would, and reads the fields that the benchmarks judge."""

import sys
from pathlib import Path

import msgspec
from msgspec import Struct

from purity._uses.testing.sdk import run_tool


class Failure(Struct, frozen=True):
    cause: str
    subject: str


class Scanned(Struct, frozen=True):
    id: str
    file: str
    line: int
    verdict: str
    level: str = ""
    effects: tuple[str, ...] = ()
    calls: tuple[str, ...] = ()
    failure: Failure | None = None

    @property
    def is_pure(self) -> bool:
        """Whether the method itself does nothing forbidden, whatever its delegates may do."""
        return self.verdict in ("pure", "conditional")


class _Report(Struct):
    methods: list[Scanned]


def scan_command(path: Path, *options: str) -> tuple[str, ...]:
    scan = (sys.executable, "-m", "purity", "scan", str(path))
    return (*scan, "--static-only", "--format", "json", *options)


def read_methods(report: bytes) -> list[Scanned]:
    return msgspec.json.decode(report, type=_Report).methods


def scan_statically(path: Path, *options: str) -> list[Scanned]:
    return read_methods(run_tool(*scan_command(path, *options)))
