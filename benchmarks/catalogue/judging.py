"""Scans the witnesses. Each changed its argument, so each that is called pure is a wrong entry."""

import shutil
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from msgspec import Struct

import purity
from benchmarks.catalogue.probing import PROBES, Examination, Witness
from purity._uses.testing.sdk import ToolError

_WITNESSES_PER_FILE = 200


class Outcome(Struct, frozen=True):
    member: str
    witness: Witness
    verdict: str

    @property
    def is_falsely_pure(self) -> bool:
        # A witness takes no delegate, so `conditional` promises as much as `pure`.
        return self.verdict in ("pure", "conditional")

    def __str__(self) -> str:
        change = " ".join(self.witness.change.split())
        return f"// {self.member}\n// {self.verdict}, but {change}\n{self.witness.source}"


def judge(examinations: Iterable[Examination], folder: Path) -> list[Outcome]:
    """Write the witnesses into an empty folder, and scan it."""
    witnesses = [(found.id, witness) for found in examinations for witness in found.witnesses or ()]
    shutil.copy(PROBES, folder)
    for file, group in groupby(range(len(witnesses)), lambda index: index // _WITNESSES_PER_FILE):
        classes = (f"class W{index} {{\n{witnesses[index][1].source}\n}}\n" for index in group)
        (folder / f"Witnesses{file}.cs").write_text("".join(classes), encoding="utf-8")
    report = purity.scan(folder, static_only=True, jobs=1, cache=False)
    verdicts = {method.id.partition("(")[0]: method.verdict for method in report.methods}
    outcomes = []
    for index, (member, witness) in enumerate(witnesses):
        if (verdict := verdicts.get(f"M:W{index}.Run")) is None:
            raise ToolError(f"the scan did not list a witness of {member}", witness.source)
        outcomes.append(Outcome(member, witness, verdict))
    return outcomes
