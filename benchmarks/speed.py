"""Times a cold scan, a warm one and one after an edit, beside Roslyn parsing and binding.

python -m benchmarks.speed FOLDER [--path INSIDE] [--framework TFM] [--runs N] [--tenfold]

It works on a copy of the folder. The rounds are interleaved, so that a noisy machine slows every
row alike, and each figure is the median. Each round edits another method, drawn at random.
"""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import median
from xml.sax.saxutils import quoteattr

from benchmarks.costs import Cost, measure
from benchmarks.markdown import share, table
from benchmarks.roslyn.oracle import roslyn_command
from benchmarks.scanning import Scanned, read_methods
from purity._base.assets import asset_folder
from purity._base.errors import InputError
from purity._project.workspace.text import read_source
from purity._uses.testing.sdk import ToolError, find_sdk

_ROSLYN, _COLD, _WARM, _EDITED = "Roslyn", "Cold", "Nothing changed", "One body edited"
_SMALL, _TENFOLD = "One small file, cold", "Ten copies, cold"
_TIME_LIMIT = 3600
_STATEMENT = b" System.Console.WriteLine();\n"
"""It moves every later line, and makes the method and all its callers impure."""


class _Bench:
    def __init__(self, scratch: Path, options: argparse.Namespace) -> None:
        ignored = shutil.ignore_patterns(".git")
        self._path = shutil.copytree(options.folder, scratch / "copy", True, ignored) / options.path
        self._scratch, self._framework = scratch, options.framework
        self._environment = {**os.environ, "PURITY_CACHE": str(scratch / "cache")}
        # An installed package has its byte code.
        self._environment.pop("PYTHONDONTWRITEBYTECODE", None)

    def roslyn(self) -> Cost:
        command = roslyn_command(find_sdk(), self._path, self._framework, self._scratch)
        return measure(command, _TIME_LIMIT)[1]

    def empty_cache(self) -> None:
        shutil.rmtree(self._scratch / "cache", ignore_errors=True)

    def scan(self, *flags: str, path: Path | None = None) -> tuple[bytes, Cost]:
        flags += ("--framework", self._framework) if self._framework else ()
        return self._python("purity", "scan", str(path or self._path), "--format", "json", *flags)

    def scan_small_file(self) -> Cost:
        file = shutil.copy(asset_folder("data") / "example" / "Money.cs", self._scratch)
        return self.scan(path=Path(file))[1]

    def scan_tenfold(self) -> Cost:
        """A solution of ten projects, whose texts differ so that no work is shared."""
        home, solution = self._path.parent, self._path.parent.with_name("Tenfold.slnx")
        if not solution.exists():
            for number in range(10):
                copy = shutil.copytree(home, home.with_name(f"Copy{number}"))
                for file in copy.rglob("*.cs"):
                    file.write_text(f"{read_source(file)}\n// {number}", encoding="utf-8")
            paths = (quoteattr(f"Copy{number}/{self._path.name}") for number in range(10))
            projects = "".join(f"<Project Path={each} />" for each in paths)
            solution.write_text(f"<Solution>{projects}</Solution>", encoding="utf-8")
        return self.scan(path=solution)[1]

    def scan_edited(self, methods: Sequence[Scanned], random: Random, is_checked: bool) -> Cost:
        root = self._path if self._path.is_dir() else self._path.parent
        for method in random.sample(methods, len(methods)):
            file = root / method.file
            text = file.read_bytes()
            heading = rb"(?:.*\n){%d}[^{};=]*\)\s*\{" % (method.line - 1)
            if "io" not in method.effects and (found := re.match(heading, text)):
                file.write_bytes(found[0] + _STATEMENT + text[found.end() :])
                report, cost = self.scan()
                if is_checked and report != self.scan("--no-cache")[0]:
                    raise ToolError(f"{file}: after an edit, the cache gave another output")
                file.write_bytes(text)
                return cost
        raise ToolError(f"{self._path}: no method has a block to edit")

    def stages(self) -> dict[str, float]:
        self.empty_cache()
        framework = (self._framework,) if self._framework else ()
        return dict(json.loads(self._python("benchmarks.stages", str(self._path), *framework)[0]))

    def _python(self, *arguments: str) -> tuple[bytes, Cost]:
        return measure((sys.executable, "-m", *arguments), _TIME_LIMIT, self._environment)


def _round(bench: _Bench, random: Random, is_first: bool) -> Iterator[tuple[str, Cost]]:
    yield _ROSLYN, bench.roslyn()
    bench.empty_cache()
    report, cost = bench.scan()
    yield _COLD, cost
    again, cost = bench.scan()
    if again != report:
        raise ToolError("the warm scan's output differs from the cold one's")
    yield _WARM, cost
    yield _EDITED, bench.scan_edited(read_methods(report), random, is_checked=is_first)
    bench.empty_cache()
    yield _SMALL, bench.scan_small_file()


def describe(costs: dict[str, list[Cost]]) -> str:
    cold = median(each.wall_seconds for each in costs[_COLD])
    rows = [
        (
            name,
            f"{median(walls := [each.wall_seconds for each in runs]):.2f}",
            f"{min(walls):.2f} to {max(walls):.2f}",
            f"{median(each.cpu_seconds for each in runs):.2f}",
            max(each.peak_bytes for each in runs) >> 20,
            f"{cold / median(walls):.1f}",
        )
        for name, runs in costs.items()
    ]
    return table(("Run", "Wall s", "Range", "CPU s", "Peak MiB", "Cold over this"), rows)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Time cold, warm and edited scans, and Roslyn.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--path", default=".", help="what to scan, inside the folder")
    parser.add_argument("--framework", help="(default: all for purity, the newest for Roslyn)")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--tenfold", action="store_true", help="also scan ten copies, once")
    options = parser.parse_args(arguments)
    if options.tenfold and not options.path.endswith(".csproj"):
        parser.error("--tenfold needs a --path that is a project file")
    costs: dict[str, list[Cost]] = defaultdict(list)
    random = Random(0)
    try:
        with tempfile.TemporaryDirectory() as scratch:
            bench = _Bench(Path(scratch), options)
            stages = bench.stages()
            for number in range(max(options.runs, 1)):
                for name, cost in _round(bench, random, is_first=not number):
                    costs[name].append(cost)
            if options.tenfold:
                costs[_TENFOLD].append(bench.scan_tenfold())
    except (InputError, ToolError, OSError) as error:
        parser.exit(2, f"error: {error}\n")
    total = sum(stages.values())
    shares = ((name, f"{each:.2f}", share(each, total)) for name, each in stages.items())
    print(describe(costs), table(("Stage, cold", "Wall s", "Share"), shares), sep="\n\n")


if __name__ == "__main__":
    main()
