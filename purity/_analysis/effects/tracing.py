"""Finds the trace of an effect, once it is asked for: one of the surest, and of those the shortest.

Ties are broken by the code alone, so a trace does not depend on which were asked for before.
"""

from collections import defaultdict
from collections.abc import Container, Mapping
from heapq import heappop, heappush
from itertools import count

from purity._analysis.effects.passing import BITS, Mask, own_trace, passed_on
from purity._analysis.solver.facts import Certainty, Edge, Trace, joins_targets
from purity._analysis.solver.units import Unit
from purity._base.vocabulary import EffectOrKind


class Tracer:
    def __init__(
        self, units: Mapping[str, Unit], masks: Mapping[str, Mask], mutable_statics: Container[str]
    ) -> None:
        self._units, self._masks, self._mutable_statics = units, masks, mutable_statics
        self._traces: defaultdict[EffectOrKind, dict[str, Trace]] = defaultdict(dict)

    def trace(self, key: str, word: EffectOrKind) -> Trace:
        known = self._traces[word]
        if key not in known:
            self._search(key, word, known)
        return known[key]

    def _search(self, start: str, word: EffectOrKind, known: dict[str, Trace]) -> None:
        """Dijkstra's algorithm, backwards over the units that may pass the effect to the start."""
        queue: list[tuple[Certainty, int, int, str, int, Trace]] = []
        clock, bit = count(), BITS[word]

        def offer(trace: Trace) -> None:
            callee = trace.next.procedure if trace.next else ""
            heappush(queue, (*trace.rank, trace.at, callee, next(clock), trace))

        callers: dict[str, list[tuple[Unit, Edge, bool]]] = {start: []}
        pending = [start]
        for unit in map(self._units.__getitem__, pending):
            if own := own_trace(unit, word, self._mutable_statics):
                offer(own)
                if own.certainty is Certainty.CERTAIN:
                    continue
            joins = joins_targets(unit.procedure)
            for edge in (edge for edge, mask in passed_on(unit, self._masks) if mask & bit):
                if edge.callee in known:
                    offer(_through(unit, edge, joins, known[edge.callee]))
                    continue
                if edge.callee not in callers:
                    pending.append(edge.callee)
                callers.setdefault(edge.callee, []).append((unit, edge, joins))
        while queue:
            trace = heappop(queue)[-1]
            if known.setdefault(trace.procedure, trace) is trace:
                for unit, edge, joins in callers[trace.procedure]:
                    if unit.procedure.key not in known:
                        offer(_through(unit, edge, joins, trace))


def _through(caller: Unit, edge: Edge, joins: bool, trace: Trace) -> Trace:
    facts = caller.facts
    certainty = trace.certainty.through(joins=joins, picks=edge.callee in facts.picking_calls)
    return trace.called_from(caller.procedure, facts.calls[edge], certainty)
