"""Finds the members that themselves read the environment, so that the probes can stop there."""

from collections.abc import Container, Iterator

from purity._analysis.effects.solution import Solution
from purity._analysis.ir.program import Role, id_of
from purity._analysis.solver.units import Unit
from purity._base.vocabulary import Kind
from purity._scan.scanning import Scan
from purity._scan.subjects import subjects_of


def environment_readers(scan: Scan, scanned: Container[str]) -> set[str]:
    """The IDs of those among `scanned` that reach it through no other such member."""
    return {
        id_of(unit.procedure.member)
        for solution in {program.solution for program in subjects_of(scan)}
        for key, unit in solution.units.items()
        if id_of(unit.procedure.member) in scanned
        and Kind.ENVIRONMENT in solution.behaviour(key).kinds
        and any(Kind.ENVIRONMENT in part.facts.effects for part in _parts(unit, solution, scanned))
    }


def _parts(unit: Unit, solution: Solution, scanned: Container[str]) -> Iterator[Unit]:
    """Itself, and the stubs and library code that it leads to without passing a scanned member."""
    pending, seen = [unit], {unit.procedure.key}
    for part in pending:
        yield part
        for callee in {edge.callee for edge in part.facts.calls} - seen:
            seen.add(callee)
            procedure = solution.units[callee].procedure
            if procedure.role is Role.STUB or id_of(procedure.member) not in scanned:
                pending.append(solution.units[callee])
