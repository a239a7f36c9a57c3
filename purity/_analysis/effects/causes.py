"""Finds every cause of an effect, where propagation keeps only one trace of it.

A walk goes forwards from its roots once. Each search then goes backwards from the procedures that
do what is sought, so it is linear in what the roots reach, however many they are.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Final, Protocol

from purity._analysis.effects.call_graph import CallGraph, Deed, Link, is_relative, steps_of
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role
from purity._analysis.solver.facts import Certainty, Trace
from purity._base.vocabulary import Blocker, EffectOrKind, effect_of


class Gates(Protocol):
    """Where a walk stops."""

    def stop(self, caller: str, link: Link) -> bool: ...

    def hide(self, deed: Deed) -> bool: ...


class Walk:
    def __init__(self, graph: CallGraph, roots: Iterable[str], gates: Gates | None = None) -> None:
        self.graph: Final = graph
        self._gates = gates
        self.links: Final[dict[str, Sequence[Link]]] = dict.fromkeys(roots, ())
        """The procedures that were reached, each with the calls that were followed."""
        self.effects: Final[dict[EffectOrKind, list[Trace]]] = defaultdict(list)
        """The deeds of those procedures. `blockers` has the rest."""
        self.blockers: Final[list[Deed]] = []
        self._callers: dict[str, list[tuple[str, Link]]] = defaultdict(list)
        self._leads: dict[EffectOrKind, Mapping[str, Trace]] = {}
        pending = list(self.links)
        for key in pending:
            links = graph.links(key)
            self.links[key] = [one for one in links if not gates.stop(key, one)] if gates else links
            for link in self.links[key]:
                self._callers[link.callee].append((key, link))
                if link.callee not in self.links:
                    self.links[link.callee] = ()
                    pending.append(link.callee)
            for subject, trace in self._shown(graph.deeds(key)):
                if isinstance(subject, Blocker):
                    self.blockers.append(Deed(subject, trace))
                else:
                    self.effects[subject].append(trace)

    def _shown(self, deeds: Iterable[Deed]) -> Iterator[Deed]:
        return (deed for deed in deeds if not (self._gates and self._gates.hide(deed)))

    def relative_deeds(self, key: str) -> Iterator[Deed]:
        return self._shown(self.graph.relative_deeds(key))

    def spread(self, deeds: Iterable[Trace], muted_as: str = "") -> dict[str, Trace]:
        """For each procedure that reaches any of the deeds, its way to the nearest.

        A way is `AMBIGUOUS` if it rests on one candidate of a call, and there is another that leads
        to none of the deeds.
        """
        ways: dict[str, Trace] = {}
        sure: list[Trace] = []
        doubtful: list[Trace] = []

        def offer(trace: Trace) -> None:
            known = ways.get(trace.procedure)
            if known is None or (known.is_in_doubt and not trace.is_in_doubt):
                ways[trace.procedure] = trace
                (doubtful if trace.is_in_doubt else sure).append(trace)

        for trace in deeds:
            offer(trace)
        for trace in chain(sure, doubtful):
            for caller, link in self._callers.get(trace.procedure, ()):
                known = ways.get(caller)
                if muted_as not in link.muted and (known is None or known.is_in_doubt):
                    offer(self._extended(caller, link, ways))
        return ways

    def _extended(self, caller: str, link: Link, ways: Mapping[str, Trace]) -> Trace:
        trace, procedure = ways[link.callee], self.graph.procedure(caller)
        if link.rival and not self._all_lead_on(caller, link.rival, ways):
            return trace.called_from(procedure, link.at, Certainty.AMBIGUOUS)
        return trace.called_from(procedure, link.at)

    def _all_lead_on(self, caller: str, rival: ir.Rival, ways: Mapping[str, Trace]) -> bool:
        numbers = {
            link.rival.number
            for link in self.links[caller]
            if link.rival and link.rival.group == rival.group
            if link.callee in ways and not ways[link.callee].is_in_doubt
        }
        return len(numbers) == rival.total

    def exits(
        self, inside: Container[str], deeds: Collection[Trace], muted_as: str = ""
    ) -> Iterator[Trace]:
        """The deeds of the procedures inside, and each of their calls that leads out to one.

        The walk's gates must have stopped it from coming back inside.
        """
        yield from (trace for trace in deeds if trace.procedure in inside)
        ways = self.spread(deeds, muted_as)
        for callee in ways:
            for caller, link in self._callers.get(callee, ()):
                if caller in inside and muted_as not in link.muted:
                    yield self._extended(caller, link, ways)

    def leads(self, word: EffectOrKind) -> Mapping[str, Trace]:
        """The procedures that have an effect which their callers share, each with one trace."""
        if word not in self._leads:
            self._leads[word] = self.spread(self.effects.get(word, ()), effect_of(word))
        return self._leads[word]

    def causes(self, key: str, word: EffectOrKind) -> Iterator[Trace]:
        """A shortest trace from a member to each place in scanned code where an effect arises.

        That is an instruction which has the effect, or which calls a library that has it.
        """
        yield from (trace for subject, trace in self.relative_deeds(key) if subject == word)
        leads = {} if is_relative(word) else self.leads(word)
        called_at: dict[str, tuple[str, int] | None] = {key: None}

        def from_member(trace: Trace) -> Trace:
            while call := called_at[trace.procedure]:
                trace = trace.called_from(self.graph.procedure(call[0]), call[1])
            return trace

        pending = [key] if key in leads else []
        for caller in pending:
            for subject, trace in self._shown(self.graph.deeds(caller)):
                if subject == word:
                    yield from_member(trace)
            for link in self.links[caller]:
                if link.callee not in leads or effect_of(word) in link.muted:
                    continue
                if (trace := self._extended(caller, link, leads)).is_in_doubt:
                    continue
                if self._is_library(link.callee):
                    yield from_member(trace)
                elif link.callee not in called_at:
                    called_at[link.callee] = caller, link.at
                    pending.append(link.callee)

    def _is_library(self, key: str) -> bool:
        """Whether it is a library's code that calls no scanned code by itself."""
        procedure = self.graph.procedure(key)
        if procedure.role is Role.STUB or procedure.file is not None:
            return False
        callees = (self.graph.procedure(link.callee) for link in self.links[key])
        return not any(callee.file is not None for callee in callees)


def origin_of(trace: Trace, graph: CallGraph) -> Trace:
    """The last step of a trace that is in scanned code."""
    scanned = [step for step in steps_of(trace) if graph.procedure(step.procedure).file is not None]
    return scanned[-1] if scanned else trace
