"""Lowering and the library's models produce well-formed IR, and the verifier can tell."""

import pytest

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Formal, Procedure, Role
from purity._analysis.ir.verifier import faults
from purity._project.workspace.loader import load_workspace
from purity._scan.analysis import analyse
from purity._scan.running.options import Options
from tests.folders import CASES, CONFORMANCE

SAMPLES = sorted([*CONFORMANCE.glob("*.cs"), *CASES.glob("**/*.cs")])


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_procedure_that_is_solved_verifies(path):
    solutions = {one.solution for one in analyse(load_workspace(path), Options(jobs=1)).programs}
    solved = [(unit, solution) for solution in solutions for unit in solution.units.values()]
    assert solved
    for unit, solution in solved:
        assert list(faults(unit.procedure, solution.linker.procedure)) == []


@pytest.mark.parametrize(
    ("instruction", "fault"),
    [
        (ir.Copy(0, (5,)), "out of range"),
        (ir.Load(0, ir.NOTHING, "f"), "no base"),
        (ir.Closure(0, "absent"), "no procedure"),
        (ir.Call(0, "self", (), 1), "takes 1 arguments"),
    ],
)
def test_a_malformed_instruction_is_reported(instruction, fault):
    procedure = Procedure("self", Role.METHOD, (Formal("x"),), 1, (instruction,), "self")
    (message,) = faults(procedure, {"self": procedure}.get)
    assert fault in message
