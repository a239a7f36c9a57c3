"""Summaries and facts as plain data. What they share is written once, in a table, and numbered."""

from collections.abc import Iterable
from typing import Final, Generic, TypeAlias, TypeVar

from msgspec import Struct

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure
from purity._analysis.solver.facts import Action, Certainty, Edge, Facts, Sighting, Trace
from purity._analysis.solver.lookups import Topic
from purity._analysis.solver.nodes import Fresh, Node, Nodes, Outside, Root, Shape, Universe
from purity._analysis.solver.summary import ByType, Change, Invocation, Pending, Summary, Virtual
from purity._analysis.solver.units import Component, Unit
from purity._base.cache.keys import Digest
from purity._base.vocabulary import EFFECTS_AND_KINDS, Assumption, Blocker

_Item = TypeVar("_Item")

_CHANGES: Final[dict[str, str]] = {change.value: change for change in Change}
_END: Final = -1
"""The trace number that means "no next trace"."""


class _Record(Struct, frozen=True, array_like=True, gc=False):
    pass


class _Outside(_Record, frozen=True, tag=True, tag_field="node"):
    root: Root
    path: tuple[str, ...]
    is_deep: bool
    last: str


class _Fresh(_Record, frozen=True, tag=True, tag_field="node"):
    site: int
    inner: int
    shape: Shape


class _Token(_Record, frozen=True, tag=True, tag_field="node"):
    type: ir.TypeRef


_NodeRecord: TypeAlias = _Outside | _Fresh | _Token
_TraceRecord: TypeAlias = tuple[int, int, Action, int, int, int, Certainty]


class Tables(_Record, frozen=True):
    strings: list[str]
    edges: list[Edge]
    nodes: list[_NodeRecord]
    questions: list[int | ByType | Virtual]
    """An invocation is the number of its delegate's node."""
    topics: list[Topic]
    traces: list[_TraceRecord]
    """Each comes after the one that it continues with."""


class SummaryRecord(_Record, frozen=True):
    returns: list[int]
    edges: list[tuple[int, int, list[int]]]
    writes: list[tuple[int, int, int]]
    pending: list[tuple[int, list[list[int]], ir.Effects, int]]
    exposed: tuple[int, ...]
    guesses: dict[int, int]
    is_never_pure: bool
    fills_statics: bool
    is_rough: bool


class FactsRecord(_Record, frozen=True):
    edges: list[int]
    called_at: list[int]
    effects: dict[str, int]
    blockers: dict[Blocker, tuple[int, ir.Use, frozenset[int]]]
    assumptions: dict[Assumption, None]
    statics_read: dict[str, int]
    statics_written: dict[int, int]
    statics_doubted: dict[str, None]
    fields_read: dict[str, None]
    fields_assigned: dict[str, None]
    fields_written_through: dict[str, None]
    fields_shared: dict[str, None]
    sharing_calls: list[int]
    picking_calls: list[int]
    fills: "dict[str, FactsRecord]"


class UnitRecord(_Record, frozen=True):
    key: int
    heading: Digest
    body: Digest
    summary: SummaryRecord
    facts: FactsRecord
    failure: Blocker | None
    is_abridged: bool


class ComponentRecord(_Record, frozen=True):
    members: list[int]
    entry: int
    needs: list[int]
    topics: list[int]


class Memo(_Record, frozen=True):
    """A solution, as it is kept between runs."""

    tables: Tables
    units: list[UnitRecord]
    components: list[ComponentRecord]
    answers: list[Digest]
    """One for each topic."""
    caches: dict[str, str]
    has_kept_comparers: bool
    holds_delegate: dict[str, bool]
    """For each field. Nodes are named otherwise behind a field that does."""


class _Numbers(dict[_Item, int], Generic[_Item]):
    def __missing__(self, item: _Item) -> int:
        self[item] = number = len(self)
        return number

    def of(self, items: Iterable[_Item]) -> list[int]:
        return [*map(self.__getitem__, items)]


class Encoder:
    """What it has encoded must outlive it, since it knows traces by their addresses."""

    def __init__(self) -> None:
        self._strings = _Numbers[str]()
        self._edges = _Numbers[Edge]()
        self._nodes = _Numbers[Node]()
        self._questions = _Numbers[int | ByType | Virtual]()
        self.topics: Final = _Numbers[Topic]()
        self._traces: list[_TraceRecord] = []
        self._trace_numbers = {id(None): _END}

    def tables(self) -> Tables:
        nodes = [*map(_record_of, self._nodes)]
        questions, topics = [*self._questions], [*self.topics]
        return Tables([*self._strings], [*self._edges], nodes, questions, topics, self._traces)

    def unit(self, unit: Unit, heading: Digest, body: Digest) -> UnitRecord:
        key, summary = self._strings[unit.procedure.key], self.summary(unit.summary)
        facts = self.facts(unit.facts)
        return UnitRecord(key, heading, body, summary, facts, unit.failure, unit.is_abridged)

    def component(self, component: Component) -> ComponentRecord:
        strings, topics = self._strings, self.topics.of(component.topics)
        members, needs = strings.of(component.members), strings.of(component.needs)
        return ComponentRecord(members, strings[component.entry], needs, topics)

    def summary(self, summary: Summary) -> SummaryRecord:
        nodes, strings, trace = self._nodes, self._strings, self._trace
        return SummaryRecord(
            nodes.of(summary.returns),
            [(nodes[at], strings[name], nodes.of(to)) for (at, name), to in summary.edges.items()],
            [(nodes[at], strings[how], trace(by)) for (at, how), by in summary.writes.items()],
            [
                (
                    self._questions[nodes[q.delegate] if isinstance(q, Invocation) else q],
                    [*map(nodes.of, pending.arguments)],
                    pending.muted,
                    trace(pending.trace),
                )
                for q, pending in summary.pending.items()
            ],
            tuple(summary.exposed),
            summary.guesses,
            summary.is_never_pure,
            summary.fills_statics,
            summary.is_rough,
        )

    def facts(self, facts: Facts) -> FactsRecord:
        strings, trace = self._strings, self._trace
        return FactsRecord(
            self._edges.of(facts.calls),
            [*facts.calls.values()],
            {effect: trace(by) for effect, by in facts.effects.items()},
            {key: (trace(s.trace), s.use, s.exposes) for key, s in facts.blockers.items()},
            facts.assumptions,
            facts.statics_read,
            {strings[field]: trace(by) for field, by in facts.statics_written.items()},
            facts.statics_doubted,
            facts.fields_read,
            facts.fields_assigned,
            facts.fields_written_through,
            facts.fields_shared,
            strings.of(facts.sharing_calls),
            strings.of(facts.picking_calls),
            {cache: self.facts(otherwise) for cache, otherwise in facts.fills.items()},
        )

    def _trace(self, trace: Trace | None) -> int:
        number = self._trace_numbers.get(id(trace))
        if number is None:
            assert trace
            procedure, subject = self._strings[trace.procedure], self._strings[trace.subject]
            following = self._trace(trace.next)
            number = self._trace_numbers[id(trace)] = len(self._traces)
            self._traces.append(
                (
                    procedure,
                    trace.at,
                    trace.action,
                    subject,
                    following,
                    trace.length,
                    trace.certainty,
                )
            )
        return number


class Decoder:
    def __init__(self, tables: Tables, universe: Universe) -> None:
        self._strings = strings = tables.strings
        self._edges, self._topics = tables.edges, tables.topics
        self._nodes = [_node_of(record, universe) for record in tables.nodes]
        self._questions = [
            Invocation(self._outside(question)) if isinstance(question, int) else question
            for question in tables.questions
        ]
        self._traces = traces = list[Trace]()
        for procedure, at, action, subject, following, length, certainty in tables.traces:
            rest = None if following == _END else traces[following]
            traces.append(
                Trace(strings[procedure], at, action, strings[subject], rest, length, certainty)
            )

    def unit(self, record: UnitRecord, procedure: Procedure) -> Unit:
        summary, facts = self.summary(record.summary), self.facts(record.facts)
        return Unit(procedure, summary, facts, record.failure, record.is_abridged)

    def component(self, record: ComponentRecord) -> Component:
        string, topics = self._strings.__getitem__, map(self._topics.__getitem__, record.topics)
        members, needs = map(string, record.members), map(string, record.needs)
        return Component(tuple(members), string(record.entry), tuple(needs), tuple(topics))

    def summary(self, record: SummaryRecord) -> Summary:
        summary = Summary(guesses=record.guesses, is_never_pure=record.is_never_pure)
        summary.fills_statics, summary.is_rough = record.fills_statics, record.is_rough
        if record.exposed:
            summary.exposed = frozenset(record.exposed)
        if record.returns:
            summary.returns = self._set(record.returns)
        for node, name, targets in record.edges:
            summary.edges[self._nodes[node], self._strings[name]] = self._set(targets)
        for node, change, trace in record.writes:
            how = self._strings[change]
            summary.writes[self._outside(node), _CHANGES.get(how, how)] = self._traces[trace]
        for question, arguments, muted, trace in record.pending:
            pending = Pending(tuple(map(self._set, arguments)), muted, self._traces[trace])
            summary.pending[self._questions[question]] = pending
        return summary

    def facts(self, record: FactsRecord) -> Facts:
        facts = Facts(
            dict(zip(map(self._edges.__getitem__, record.edges), record.called_at, strict=True)),
            assumptions=record.assumptions,
            statics_read=record.statics_read,
            statics_doubted=record.statics_doubted,
            fields_read=record.fields_read,
            fields_assigned=record.fields_assigned,
            fields_written_through=record.fields_written_through,
            fields_shared=record.fields_shared,
        )
        for effect, trace in record.effects.items():
            facts.effects[EFFECTS_AND_KINDS[effect]] = self._traces[trace]
        for blocker, (trace, use, exposes) in record.blockers.items():
            facts.blockers[blocker] = Sighting(self._traces[trace], use, exposes)
        for field, trace in record.statics_written.items():
            facts.statics_written[self._strings[field]] = self._traces[trace]
        for callee in record.sharing_calls:
            facts.sharing_calls[self._strings[callee]] = None
        for callee in record.picking_calls:
            facts.picking_calls[self._strings[callee]] = None
        for cache, otherwise in record.fills.items():
            facts.fills[cache] = self.facts(otherwise)
        return facts

    def _set(self, numbers: list[int]) -> Nodes:
        return dict.fromkeys(map(self._nodes.__getitem__, numbers))

    def _outside(self, number: int) -> Outside:
        node = self._nodes[number]
        assert isinstance(node, Outside)
        return node


def _record_of(node: Node) -> _NodeRecord:
    if isinstance(node, Outside):
        return _Outside(node.root, node.path, node.is_deep, node.last)
    if isinstance(node, Fresh):
        return _Fresh(node.site, node.inner, node.shape)
    return _Token(node.type)


def _node_of(record: _NodeRecord, universe: Universe) -> Node:
    if isinstance(record, _Outside):
        return universe.outside(record.root, record.path, record.is_deep, record.last)
    if isinstance(record, _Fresh):
        return universe.fresh(record.site, record.inner, record.shape)
    return universe.token(record.type)
