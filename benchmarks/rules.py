"""Runs every rule of `check` on one checkout, and prints the findings as JSON for labelling.

    python -m benchmarks.rules FOLDER [--framework TFM] [--exclude GLOB]...

Few applications have `[Pure]` or a baseline, so both are supplied. In a copy, the public methods
that are named like queries get the attribute, and a seeded tenth of all methods were once pure.
"""

import re
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Final

from purity._project.settings.model import CheckSettings, Settings
from purity._scan.scanning import run_scan
from purity._uses.checks.baseline import FORMAT, Baseline
from purity._uses.checks.checking import check
from purity._uses.checks.formats.json import render
from purity._uses.checks.sources import Sources

_QUERY: Final = re.compile(
    rb"^[ \t]*(?=public (?!.*\bvoid\b)[^=(\n]* (?:Calculate|Can|Find|Get|Has|Is|To)[A-Z]\w*\()",
    re.MULTILINE,
)
_ONCE_PURE: Final = 0.1


def findings(folder: Path, settings: Settings) -> str:
    with TemporaryDirectory() as home:
        copy = shutil.copytree(folder, Path(home, folder.name), copy_function=_copy_with_claims)
        scan = run_scan(copy, settings, None)
        chance = Random(0)
        projects = scan.analysis.workspace.projects
        tests = {project.name for project in projects if project.is_test}
        members = (method.id for method in scan.report.methods if method.project not in tests)
        pure = tuple(member for member in members if chance.random() < _ONCE_PURE)
        outcome = check(scan, CheckSettings(), Baseline(FORMAT, scan.report.allowed, (), pure))
        return render(outcome, Sources(scan.analysis.path_of, copy))


def _copy_with_claims(source: str, target: str) -> None:
    """Every line keeps its number."""
    data = Path(source).read_bytes()
    Path(target).write_bytes(_QUERY.sub(rb"\g<0>[Pure] ", data) if source.endswith(".cs") else data)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--framework")
    parser.add_argument("--exclude", action="append", default=[])
    options = parser.parse_args()
    settings = Settings(framework=options.framework, exclude=tuple(options.exclude), jobs=1)
    sys.stdout.write(findings(options.folder.resolve(), settings))


if __name__ == "__main__":
    main()
