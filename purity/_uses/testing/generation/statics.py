"""Excuses the reading of a `static readonly` struct, such as the zero of a generic matrix.

The analysis cannot always rule out a change to some object that such a struct refers to. No
generated test changes static state, though, so to the tests it is a constant.
"""

from purity._analysis.effects.solution import Solution
from purity._analysis.ir.program import id_of
from purity._base.vocabulary import Effect
from purity._csharp.symbols.members import Field
from purity._scan.scanning import Scan
from purity._scan.subjects import subjects_of
from purity._uses.testing.callers import callers_in, spread


def readers_of_variables(scan: Scan) -> set[str]:
    """The IDs of the methods that may read any other mutable static state."""
    programs = subjects_of(scan)
    owners = {each.owner.definition for one in programs for each in one.compilation.methods}
    fixed = {
        each.key
        for owner in owners
        for each in owner.all_members
        if isinstance(each, Field) and each.is_readonly and each.type.is_value_type
    }
    solutions = {each.solution for each in programs}
    return {id_of(key) for solution in solutions for key in _readers(solution, fixed)}


def _readers(solution: Solution, fixed: set[str]) -> set[str]:
    direct = (
        key
        for key, unit in solution.units.items()
        if (Effect.READS_STATIC in unit.facts.effects or unit.facts.statics_read.keys() - fixed)
        and Effect.READS_STATIC in solution.behaviour(key).effects
    )
    return spread(direct, callers_in(solution))
