"""The method-local purity check, against which the report measures the analysis.

It is the kind that test generators have built in: it looks at one body, and follows no call.
"""

from purity._analysis.effects.solution import Solution
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role
from purity._analysis.solver.units import Unit
from purity._csharp.symbols.members import MethodKind, Synthesis
from purity._scan.scanning import Scan
from purity._scan.subjects import subjects_of


def locally_pure(scan: Scan) -> set[str]:
    """The methods that assign no field, and call only automatic getters and harmless .NET code."""
    passed = set()
    for program in subjects_of(scan):
        solution = program.solution
        methods = [each for each in program.compilation.methods if each.key in solution.units]
        getters = {
            each.key
            for each in methods
            if each.synthesis is Synthesis.AUTOMATIC_ACCESSOR and each.kind is MethodKind.GETTER
        }
        for method in methods:
            callees = set(solution.callees(method.key)) - getters
            if assigns_nothing(solution.units[method.key]) and all(
                is_harmless_library(solution, each) for each in callees
            ):
                passed.add(method.id)
    return passed


def assigns_nothing(unit: Unit) -> bool:
    return not unit.facts.blockers and not any(
        isinstance(each, ir.Store) and each.write is not ir.Write.NONE and each.field != ir.CONTENT
        for each in unit.procedure.instructions
    )


def is_harmless_library(solution: Solution, key: str) -> bool:
    unit = solution.units.get(key)
    if unit is None or unit.summary is None or unit.procedure.role is not Role.LIBRARY:
        return False
    return "#ctor" in key or not unit.summary.writes
