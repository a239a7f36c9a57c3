"""Compiles and runs a batch of cases, and sets what happened beside the static verdicts."""

import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from benchmarks.execution.generator import Case
from benchmarks.scanning import Scanned
from purity._uses.testing.sdk import Sdk, ToolError

_HERE = Path(__file__).parent
_CASES_PER_FILE = 100
_TIMEOUT_SECONDS = 600


class _Observation(Struct, frozen=True):
    name: str
    changes: tuple[str, ...]
    failure: str | None


class Outcome(Struct, frozen=True):
    case: Case
    changes: tuple[str, ...]
    """The locations that existed before the call, and differed after it on some input."""
    verdict: str
    effects: tuple[str, ...]

    @property
    def is_falsely_pure(self) -> bool:
        # No case is handed a delegate, so `conditional` promises as much as `pure`.
        return bool(self.changes) and self.verdict in ("pure", "conditional")

    def __str__(self) -> str:
        changes = ", ".join(self.changes) or "nothing"
        return (
            f"// {self.verdict} ({', '.join(self.effects)}); changed {changes}\n{self.case.source}"
        )


def write_batch(cases: Sequence[Case], folder: Path) -> None:
    shutil.copy(_HERE / "World.cs", folder)
    for start in range(0, len(cases), _CASES_PER_FILE):
        text = "\n".join(case.source for case in cases[start : start + _CASES_PER_FILE])
        (folder / f"{cases[start].name}.cs").write_text(text, encoding="utf-8")


def observe(sdk: Sdk, folder: Path) -> dict[str, tuple[str, ...]]:
    """Run a written batch, and return what each case changed."""
    runner = sdk.build_tool(_HERE / "runner")
    with tempfile.TemporaryDirectory() as scratch:
        sources = sorted(folder.glob("*.cs"))
        batch = sdk.compile(sources, Path(scratch, "cases.dll"), options=("-t:library", "-warn:0"))
        output = sdk.run(runner, batch, timeout=_TIMEOUT_SECONDS)
    observations = msgspec.json.decode(output, type=list[_Observation])
    for observation in observations:
        # A case that stops early may never reach its write, and would pass for harmless.
        if observation.failure:
            raise ToolError(f"{observation.name} did not run to its end: {observation.failure}")
    return {observation.name: observation.changes for observation in observations}


def judge(
    cases: Sequence[Case], changes: Mapping[str, tuple[str, ...]], methods: Iterable[Scanned]
) -> list[Outcome]:
    """Set what each case of a batch was observed to change beside its verdict in a scan."""
    scanned = {method.id.partition("(")[0]: method for method in methods}
    outcomes = []
    for case in cases:
        method = scanned.get(f"M:{case.name}.Run")
        if method is None:
            raise ToolError(f"the scan did not list {case.name}.Run:\n{case.source}")
        outcomes.append(Outcome(case, changes[case.name], method.verdict, method.effects))
    return outcomes
