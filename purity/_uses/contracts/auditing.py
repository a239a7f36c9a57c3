"""Holds a scan to its contracts, in each build."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from purity._analysis.effects.call_graph import CallGraph
from purity._analysis.effects.solution import Solution
from purity._analysis.ir.program import Procedure
from purity._analysis.verdicts.records import Judgement, Step
from purity._project.settings.model import Contract
from purity._scan.analysis import Analysis
from purity._scan.running.local_settings import LocalSettings
from purity._uses.contracts.breaches import Breach, Search, Territory, members_to_search
from purity._uses.contracts.selection import Selector
from purity._uses.contracts.terms import Framework, terms_of


class Audit(NamedTuple):
    contract: Contract
    members: int
    """How many it selects, with endpoints and unwritten constructors."""
    breaches: Sequence[Breach]
    """One that several builds share comes once for each."""
    idle: Sequence[tuple[str, str]]
    """The keys and patterns of its selectors that match nothing."""


class Auditor:
    def __init__(self, analysis: Analysis, settings: LocalSettings) -> None:
        self._selector = Selector(analysis, settings)
        self._graph = cache(CallGraph)

    def audit(
        self, contract: Contract, files: Collection[str] | None = None, *, is_proposed: bool = False
    ) -> Audit:
        """With `files`, only the members written in those are searched.

        A contract that `is_proposed` is in no settings yet, and governs every file.
        """
        selection = self._selector.select(contract, is_everywhere=is_proposed)
        groups: dict[Solution, dict[Framework | None, dict[str, None]]] = defaultdict(dict)
        for (program, procedure, _), framework in selection.chosen:
            groups[program.solution].setdefault(framework, {})[procedure.key] = None
        breaches = list(map(_unfollowed, selection.unfollowed))
        selected: set[str] = set()
        for solution, by_framework in groups.items():
            graph = self._graph(solution)
            terms = {framework: terms_of(contract, framework) for framework in by_framework}
            members = {
                framework: members_to_search(graph, keys, terms[framework])
                for framework, keys in by_framework.items()
            }
            selected.update(*members.values())
            territory = Territory(graph, [key for keys in members.values() for key in keys])
            for framework, keys in members.items():
                wanted = [key for key in keys if _is_among(graph.procedure(key), files)]
                breaches += Search(graph, wanted, territory, terms[framework]).breaches()
        return Audit(contract, len(selected) + len(selection.unfollowed), breaches, selection.idle)


def contracts_in(settings: LocalSettings) -> Iterator[Contract]:
    return iter(
        {contract: None for chosen in settings.distinct for _, contract in chosen.contracts}
    )


def _is_among(procedure: Procedure, files: Collection[str] | None) -> bool:
    borrowed = (file for _, file in procedure.borrowed)
    return files is None or any(file in files for file in (procedure.file, *borrowed))


def _unfollowed(endpoint: Judgement) -> Breach:
    blocker = endpoint.blockers[0]
    step = Step(endpoint.id, endpoint.file, endpoint.span, f"depends on {blocker.subject}")
    return Breach(blocker, (step,), "")
