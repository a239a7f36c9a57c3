"""Finds where some members of one solved program break a contract's terms."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._analysis.effects.call_graph import CallGraph, Deed, Link, last_of, steps_of
from purity._analysis.effects.causes import Walk
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role, id_of, is_key, owner_of
from purity._analysis.linking.ledger import Ledger
from purity._analysis.linking.linker import base_key
from purity._analysis.linking.uses import Uses
from purity._analysis.solver.facts import HEADING, Action, Certainty, Trace
from purity._analysis.verdicts.evidence import chain_of
from purity._analysis.verdicts.records import Step
from purity._base.spans import unpack
from purity._base.vocabulary import Blocker, Effect, EffectOrKind, effect_of
from purity._uses.contracts.bans import BannedCall, Bans
from purity._uses.contracts.gates import Gates
from purity._uses.contracts.statics import is_shared_and_changing
from purity._uses.contracts.terms import Terms
from purity._uses.reports.names import short_name

_WRITES: Final = frozenset((Effect.WRITES_THIS, Effect.WRITES_ARGUMENT, Effect.WRITES_STATIC))
_AMBIGUOUS: Final = "the call may be of another member"
_DOUBTS: Final = {Certainty.MAY_BE_NEW: "the object may be a new one"}


class Breach(NamedTuple):
    offence: EffectOrKind | BannedCall | Blocker
    """A blocker is only a failure to prove that the contract is kept."""
    chain: tuple[Step, ...]
    """It starts where it leaves the contract's code."""
    subject: str
    """The ID of what is called or written there, if anything is."""
    remedy: str = ""
    doubt: str = ""
    """Why it may be no breach."""
    port: str = ""
    """The full name of the scanned interface that is called there, if one is."""


class Territory:
    """The contract's own code: the selected procedures, and their lambdas."""

    def __init__(self, graph: CallGraph, selected: Collection[str]) -> None:
        self._graph = graph
        lambdas = [key for key in selected if graph.procedure(key).role is Role.LAMBDA]
        for key in lambdas:
            lambdas += {link.callee for link in graph.lambdas(key)}.difference(lambdas)
        self._keys = {*selected, *lambdas}

    def has(self, key: str) -> bool:
        return base_key(key) in self._keys or self._graph.procedure(key).member in self._keys


class Search:
    """One walk from the members, which all the terms share."""

    def __init__(
        self, graph: CallGraph, members: Sequence[str], territory: Territory, terms: Terms
    ) -> None:
        self._graph, self._members, self._territory, self._terms = graph, members, territory, terms
        self._gates = Gates(graph, terms.through, territory.has)
        self._code = self._with_lambdas()
        self._walk = Walk(graph, self._code, self._gates)
        self._relative = cache(self._relative_deeds)

    def breaches(self) -> Iterator[Breach]:
        yield from self._calls()
        for word, remedy in self._terms.effects.items():
            effect = effect_of(word)
            code = self._with_lambdas(effect) if effect is Effect.THROWS else self._code
            for trace in self._walk.exits(code, self._deeds(word), effect):
                yield self._breach(word, trace, remedy)
        yield from self._blind_spots()
        for member in self._members:
            for offence, trace in self._relative(member):
                if not self._is_passed_on(trace):
                    remedy = "" if isinstance(offence, Blocker) else self._terms.effects[offence]
                    yield _from_lambda(self._breach(offence, trace, remedy))

    def _deeds(self, word: EffectOrKind) -> Sequence[Trace]:
        deeds = self._walk.effects.get(word, [])
        if word not in self._terms.shared_only:
            return deeds
        return [deed for deed in deeds if is_shared_and_changing(self._graph.solution, word, deed)]

    def _with_lambdas(self, muted_as: str = "") -> Mapping[str, None]:
        """A lambda is the contract's code, whoever runs it."""
        code = dict.fromkeys(self._members)
        pending = list(code)
        for key in pending:
            for link in self._graph.lambdas(key):
                is_left_out = muted_as in link.muted or self._is_handed_over(key, link)
                if link.callee not in code and not is_left_out:
                    code[link.callee] = None
                    pending.append(link.callee)
        return code

    def _is_handed_over(self, key: str, link: Link) -> bool:
        """An expression that a gate is given only describes what is to be done behind it."""
        procedure = self._graph.procedure
        return procedure(link.callee).is_expression and self._gates.is_called(
            procedure(key), link.at
        )

    def _calls(self) -> Iterator[Breach]:
        bans = Bans(self._graph, self._terms.calls, self._gates)
        by_pattern: dict[str, dict[Trace, BannedCall]] = defaultdict(dict)
        for key in self._walk.links:
            for call in bans.calls_in(key):
                by_pattern[call.pattern.text][call.trace_in(key)] = call
        for text, remedy in self._terms.calls.items():
            calls = by_pattern[text]
            for trace in self._walk.exits(self._code, calls):
                last = last_of(trace)
                breach = self._breach(calls[last], trace, remedy)
                chain = (*breach.chain[:-1], self._call_step(breach.chain[-1], last, calls[last]))
                subject = calls[last].callee if len(chain) == 1 else breach.subject
                yield breach._replace(chain=chain, subject=subject)

    def _call_step(self, step: Step, last: Trace, call: BannedCall) -> Step:
        if last.at == HEADING:
            member = self._graph.procedure(self._graph.procedure(last.procedure).member)
            file = dict(member.borrowed).get(call.span, member.file)
            step = replace(step, file=file, span=unpack(call.span))
        verb = "uses" if call.callee.startswith("F:") else "calls"
        return replace(step, action=f"{verb} {short_name(call.callee)}")

    def _blind_spots(self) -> Iterator[Breach]:
        deeds = [deed for deed in self._walk.blockers if self._matters(deed)]
        blockers = {trace: subject for subject, trace in reversed(deeds)}
        for trace in self._walk.exits(self._code, [trace for _, trace in deeds]):
            blocker = next(blockers[step] for step in steps_of(trace) if step in blockers)
            yield self._breach(blocker, trace)._replace(doubt="")

    def _matters(self, deed: Deed) -> bool:
        """Not knowing whose object is written hides no other effect."""
        if not isinstance(deed.subject, Blocker):
            return deed.subject in self._terms.effects
        is_write = last_of(deed.trace).action in (Action.WRITES, Action.DISPOSES)
        return not (is_write and _WRITES.isdisjoint(self._terms.effects))

    def _relative_deeds(self, key: str) -> Sequence[Deed]:
        return list(filter(self._matters, self._walk.relative_deeds(key)))

    def _is_passed_on(self, trace: Trace) -> bool:
        """Whether another of the contract's members answers for it."""
        own, *others = (self._graph.procedure(step.procedure).member for step in steps_of(trace))
        return any(
            _is_same(last_of(theirs), last_of(trace))
            for member in set(others) - {own}
            if member in self._graph.solution.units and self._territory.has(member)
            for _, theirs in self._relative(member)
        )

    def _breach(
        self, offence: EffectOrKind | BannedCall | Blocker, trace: Trace, remedy: str = ""
    ) -> Breach:
        solution = self._graph.solution
        blocker = offence if isinstance(offence, Blocker) else None
        chain = chain_of(solution.behaviour(trace.procedure), trace, blocker)
        named = self._named_by(trace)
        hierarchy, owner = solution.linker.hierarchy, owner_of(named)
        is_port = is_key(named) and hierarchy.is_scanned(owner) and hierarchy.is_interface(owner)
        subject = id_of(named) or (chain[1].member if len(chain) > 1 else "")
        doubt = _AMBIGUOUS if trace.is_in_doubt else _DOUBTS.get(trace.certainty, "")
        return Breach(offence, chain, subject, remedy, doubt, id_of(owner) if is_port else "")

    def _named_by(self, trace: Trace) -> str:
        """The key of what the first step's instruction names, or the name of what is unbound."""
        instructions = self._graph.procedure(trace.procedure).instructions
        step = None if trace.at == HEADING else instructions[trace.at]
        if type(step) is ir.Opaque:
            return step.subject
        name = step.callee if type(step) is ir.Call else trace.subject
        return name if is_key(name) else ""


def members_to_search(graph: CallGraph, keys: Collection[str], terms: Terms) -> list[str]:
    """Those that do not lie behind a gate, as does a private helper that only such members call."""
    gates = Gates(graph, terms.through, lambda _: False)
    behind = {key for key in keys if gates.patterns and gates.lies_behind(graph.procedure(key))}
    owners = set(map(owner_of, behind))
    siblings = (graph.procedure(key) for key in keys if owners and owner_of(key) in owners)
    uses = Uses(Ledger(graph.solution.linker.scanned))
    callers = {
        helper.key: {caller.member for caller, _ in uses.calls(helper.key)} - {helper.key}
        for helper in siblings
        if not helper.is_exposed
    }
    while helpers := {key for key, known in callers.items() if known and known <= behind} - behind:
        behind |= helpers
    return [key for key in keys if key not in behind]


def _is_same(one: Trace, other: Trace) -> bool:
    return (base_key(one.procedure), one.at) == (base_key(other.procedure), other.at)


def _from_lambda(breach: Breach) -> Breach:
    """Starts the chain in the member's own lambda, if it leads into one."""
    chain = breach.chain
    start = max(at for at, step in enumerate(chain) if step.member == chain[0].member)
    return breach._replace(chain=chain[start:])
