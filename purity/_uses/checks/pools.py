"""Recognises a write to static state that is only the use of an object pool."""

import re
from collections.abc import Iterable
from typing import Final

from purity._analysis.effects.solution import Solution
from purity._analysis.ir.program import name_of
from purity._uses.claims.calls import procedures_of

_POOL: Final = re.compile(r"(?:Pool|\b_?pool)(?![a-z])")


def is_pooling(members: Iterable[tuple[Solution, str]]) -> bool:
    """Whether the statics that a chain's members write are all a pool's, by its name or theirs."""
    fields = [
        field
        for solution, key in members
        for procedure in procedures_of(solution, key)
        if procedure.key in solution.units
        for field in solution.units[procedure.key].facts.statics_written
    ]
    names = (".".join(name_of(field).split(".")[-2:]) for field in fields)
    return bool(fields) and all(map(_POOL.search, names))
