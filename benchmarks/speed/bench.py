"""Runs each timed process on a copy of one repository."""

import json
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Final, NamedTuple

from benchmarks.costs import Cost, measure
from benchmarks.roslyn.oracle import roslyn_command
from benchmarks.scanning import Scanned
from benchmarks.speed.edits import edited, print_in_body
from purity._project.workspace.loader import load_workspace
from purity._project.workspace.text import read_source
from purity._uses.testing.sdk import ToolError, find_sdk

_TIME_LIMIT: Final = 3600


class Subject(NamedTuple):
    folder: Path
    inside: str = "."
    """What to scan there."""
    framework: str = ""

    @classmethod
    def parse(cls, spelling: str) -> "Subject":
        folder, *rest = spelling.split(",", 2)
        return cls(Path(folder), *rest)

    @property
    def name(self) -> str:
        return self.folder.absolute().name


class Bench:
    def __init__(self, subject: Subject, scratch: Path) -> None:
        self._subject, self._scratch = subject, scratch
        self._path = scratch / "copy" / subject.inside
        self._framework = (subject.framework,) if subject.framework else ()
        self._environment = {**os.environ, "PURITY_CACHE": str(scratch / "cache")}
        # An installed package has its byte code.
        self._environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self._copy()

    def lines(self) -> int:
        projects = load_workspace(self._path, framework=self._subject.framework or None).projects
        paths = {source.path for project in projects for source in project.sources}
        return sum(path.read_bytes().count(b"\n") for path in paths if path.is_file())

    def roslyn(self) -> Cost:
        framework = self._subject.framework or None
        command = roslyn_command(find_sdk(), self._path, framework, self._scratch)
        return measure(command, _TIME_LIMIT)[1]

    def cold(self, *, all_frameworks: bool = False) -> tuple[bytes, Cost]:
        self._empty_cache()
        return self.scan(all_frameworks=all_frameworks)

    def scan(self, *flags: str, all_frameworks: bool = False) -> tuple[bytes, Cost]:
        if self._framework and not all_frameworks:
            flags += ("--framework", *self._framework)
        return self._python("purity", "scan", str(self._path), "--format", "json", *flags)

    def scan_edited(self, methods: Sequence[Scanned], random: Random, *, is_checked: bool) -> Cost:
        root = self._path if self._path.is_dir() else self._path.parent
        name, text = edited(print_in_body, methods, lambda file: read_source(root / file), random)
        file = root / name
        original = file.read_bytes()
        file.write_bytes(text.encode())
        report, cost = self.scan()
        if is_checked and report != self.scan("--no-cache")[0]:
            raise ToolError(f"{name}: after an edit, the cache gave another output")
        file.write_bytes(original)
        return cost

    def resident(self, edits: int) -> tuple[dict[str, list[float]], Cost]:
        """The seconds that each kind of edit took, and the cost of the whole process."""
        self._empty_cache()
        arguments = str(self._path), str(edits), *self._framework
        output, cost = self._python("benchmarks.speed.resident", *arguments)
        self._copy()  # The edits were saved, to be checked against a fresh scan.
        return json.loads(output), cost

    def stages(self) -> dict[str, float]:
        self._empty_cache()
        output, _ = self._python("benchmarks.speed.stages", str(self._path), *self._framework)
        return dict(json.loads(output))

    def _copy(self) -> None:
        copy = self._scratch / "copy"
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self._subject.folder, copy, True, shutil.ignore_patterns(".git"))

    def _empty_cache(self) -> None:
        shutil.rmtree(self._scratch / "cache", ignore_errors=True)

    def _python(self, *arguments: str) -> tuple[bytes, Cost]:
        return measure((sys.executable, "-m", *arguments), _TIME_LIMIT, self._environment)
