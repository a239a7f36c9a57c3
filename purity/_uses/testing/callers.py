"""Follows a solution's calls backwards."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from purity._analysis.effects.solution import Solution
from purity._base.graphs import reachable


def callers_in(solution: Solution) -> defaultdict[str, list[str]]:
    """The keys of each procedure's direct callers, by its own."""
    callers = defaultdict(list)
    for key, unit in solution.units.items():
        for edge in unit.facts.calls:
            callers[edge.callee].append(key)
    return callers


def spread(keys: Iterable[str], *edges: Mapping[str, Iterable[str]]) -> set[str]:
    """These keys, and all that any chain of the edges leads to from them."""
    return set(reachable(keys, lambda key: (to for edge in edges for to in edge.get(key, ()))))
