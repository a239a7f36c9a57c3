"""Boils a solution down to what the forest asks about its unseen members."""

from collections.abc import Sequence

from purity._analysis.effects.solution import Solution
from purity._analysis.unseen.outlooks import Memory, Outlooks
from purity._analysis.unseen.records import Survey
from purity._analysis.unseen.usage import heirs_in, usages_in


def survey(solution: Solution, keys: Sequence[str], memory: Memory | None = None) -> Survey:
    """`keys` are those of the members whose outlooks are wanted. `memory` is as in `Outlooks`."""
    if not keys:
        return Survey({}, {}, {})
    linker, outlooks = solution.linker, Outlooks(solution, keys, {} if memory is None else memory)
    owners = dict.fromkeys(procedure.owner for procedure in linker.scanned.values())
    return Survey(
        {key: outlooks[key] for key in keys},
        usages_in(linker, outlooks.effects_of_lambda),
        heirs_in(filter(None, map(linker.hierarchy.scanned, owners))),
    )
