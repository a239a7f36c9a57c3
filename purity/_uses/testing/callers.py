"""Follows a solution's calls backwards."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from purity._analysis.effects.solution import Solution


def callers_in(solution: Solution) -> defaultdict[str, list[str]]:
    """The keys of each procedure's direct callers, by its own."""
    callers = defaultdict(list)
    for key, unit in solution.units.items():
        for edge in unit.facts.calls:
            callers[edge.callee].append(key)
    return callers


def spread(keys: Iterable[str], *edges: Mapping[str, Iterable[str]]) -> set[str]:
    """These keys, and all that any chain of the edges leads to from them."""
    found = set(keys)
    pending = list(found)
    for key in pending:
        new = {each for targets in edges for each in targets.get(key, ())} - found
        found |= new
        pending += new
    return found
