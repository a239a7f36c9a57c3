"""Boils a solution down to what the forest asks about its unseen members."""

from collections.abc import Sequence
from typing import NamedTuple

from purity._analysis.effects.solution import Solution
from purity._analysis.unseen.outlooks import Memory, Outlooks
from purity._analysis.unseen.records import Survey
from purity._analysis.unseen.usage import UsesByKey, heirs_in, usages_in


class Notes(NamedTuple):
    """What surveying has found of each procedure, for the survey of an edited program."""

    tracked: Memory
    uses: UsesByKey


def survey(solution: Solution, keys: Sequence[str], notes: Notes | None = None) -> Survey:
    """`keys` are those of the members whose outlooks are wanted. `notes` are renewed."""
    if not keys:
        return Survey({}, {}, {})
    notes = notes or Notes({}, {})
    linker, outlooks = solution.linker, Outlooks(solution, keys, notes.tracked)
    owners = dict.fromkeys(procedure.owner for procedure in linker.scanned.values())
    return Survey(
        {key: outlooks[key] for key in keys},
        usages_in(linker, outlooks.effects_of_lambda, notes.uses),
        heirs_in(filter(None, map(linker.hierarchy.scanned, owners))),
    )
