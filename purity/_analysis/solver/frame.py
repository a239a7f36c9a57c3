"""The state of one evaluation of one procedure, which records what it does to old objects."""

from collections.abc import Callable
from functools import cache
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role
from purity._analysis.linking.linker import Linker
from purity._analysis.solver import limits
from purity._analysis.solver.agenda import Agenda
from purity._analysis.solver.budget import MERGED_WRITE, TOO_LARGE, Budget, Grain
from purity._analysis.solver.facts import (
    HEADING,
    STATIC_STATE,
    UNNAMED,
    Action,
    Certainty,
    Facts,
    Sighting,
    Trace,
    joins_targets,
)
from purity._analysis.solver.heap import Heap
from purity._analysis.solver.lookups import Lookups, Topic
from purity._analysis.solver.nodes import (
    HERE,
    MERGED,
    Fresh,
    Kind,
    Node,
    Nodes,
    Origin,
    Outside,
    Shape,
    Universe,
    without_type,
)
from purity._analysis.solver.summary import Change, Summary, Virtual, Write
from purity._base.vocabulary import (
    DEFAULT_KINDS,
    EFFECTS_AND_KINDS,
    Blocker,
    Cause,
    Effect,
    EffectOrKind,
    effect_of,
)

AMBIGUITY: Final = Blocker(Cause.AMBIGUOUS, "an overload or override that may not run")
_INESCAPABLE: Final = frozenset(
    word
    for word in EFFECTS_AND_KINDS.values()
    if effect_of(word) in (Effect.WRITES_STATIC, Effect.IO, Effect.LOGS, Effect.RAISES_EVENT)
)
"""The effects that every caller shares, whatever it passes and whatever it catches."""
_INITIALISERS: Final = (Role.CONSTRUCTOR, Role.INIT_ACCESSOR)
_ADDRESS, _FOREIGN, _PARAMETER = Kind.ADDRESS, Origin.FOREIGN, Origin.PARAMETER
_MUTATE, _DISPOSE, _SITES, _IN_DOUBT = Change.MUTATE, Change.DISPOSE, Grain.SITES, Certainty.MERGED
"""Python takes several times as long to find a member of an enumeration as to find a global."""


class Environment(NamedTuple):
    """What every evaluation shares."""

    linker: Linker
    universe: Universe
    forbidden: frozenset[EffectOrKind]
    restated: Callable[[Virtual, ir.Generics], Virtual]
    """`Virtual.given`, remembered."""

    @classmethod
    def of(cls, linker: Linker, forbidden: frozenset[EffectOrKind]) -> "Environment":
        return cls(linker, Universe(), forbidden, cache(Virtual.given)).for_program(linker)

    def for_program(self, linker: Linker) -> "Environment":
        """Summaries can only be compared within one universe, so that is kept if it can be."""
        if not self.universe.admit(linker.fields.keys(), linker.delegate_fields.keys()):
            return Environment.of(linker, self.forbidden)
        return self._replace(linker=linker)


class Frame:
    def __init__(
        self,
        procedure: Procedure,
        environment: Environment,
        summary_of: Callable[[Procedure], Summary | None],
        grain: Grain,
        topics: set[Topic],
    ) -> None:
        """`summary_of` gives `None` for a procedure whose first evaluation is still under way."""
        self.procedure = procedure
        self.linker, self.universe, self._forbidden, self.restated = environment
        self.caches = self.linker.overview.caches
        self.lookups = Lookups(self.linker, procedure, topics)
        self.summary_of = summary_of
        self.agenda = Agenda(len(procedure.instructions))
        self.budget = Budget(procedure, grain)
        self.heap = Heap(self.universe, self.agenda, self.budget)
        self.grain = grain
        self.facts = Facts()
        self.summary = Summary()
        self.is_never_pure = ir.Opaque in map(type, procedure.instructions)
        self.is_tangled = False
        """Whether the procedure is known to be part of a large recursion."""
        self.joins = joins_targets(procedure)
        self.written: set[Write] = set()
        """The writes that are not in doubt. A rough frame keeps only the first trace of each."""
        self.handed_new: dict[str, Nodes] = {}
        """For each callee that has been handed no old object, the new ones that it was."""
        self._declared_types: dict[Outside, str] = {}
        self._exposed: dict[Blocker | None, Nodes] = {}
        self._writes: dict[tuple[Outside, str, int, int], Trace] = {}
        """Each run of an instruction replaces its earlier traces, as more objects reach it."""
        if grain is Grain.NONE:
            self.block(TOO_LARGE, Trace(procedure.key, HEADING, Action.IS_BLOCKED))

    def economise(self, callee: Summary | None) -> None:
        """Makes a never-pure frame rough, if it has been costly or it reaches a large recursion.

        Only the second passes to its callers, who then have all that recursion's effects anyway.
        """
        self.summary.is_rough |= self.is_tangled or bool(callee and callee.is_rough)
        is_costly = self.budget.spent > limits.STEPS_BEFORE_ROUGHNESS
        self.heap.is_rough = is_costly or self.summary.is_rough

    def declared_type(self, node: Outside) -> str:
        """The key of the scanned type that its parameter or field is declared with, if any."""
        known = self._declared_types.get(node)
        if known is not None:
            return known
        root, types, key = node.root, self.procedure.parameter_types, ""
        if not (node.is_deep or node.last) and root.origin is _PARAMETER:
            if node.path:
                key = self.lookups.type_of(node.path[-1])
            elif root.number < len(types):
                key = types[root.number]
        self._declared_types[node] = key = key if key and self.lookups.is_scanned(key) else ""
        return key

    def make(self, inner: int, shape: Shape) -> Nodes:
        """The objects that the running instruction allocates, or has a callee allocate."""
        if self.grain is _SITES:
            return {self.universe.fresh(self.agenda.running, inner, shape): None}
        if self.grain is Grain.NONE:
            return self.universe.forgotten.alone
        if self.grain is Grain.KINDS:
            shape = without_type(shape)
        # A closure knows by `HERE` that its type parameters are this procedure's.
        return {self.universe.fresh(MERGED, inner if inner <= HERE else 0, shape): None}

    def trace(
        self, action: Action, subject: str = "", certainty: Certainty = Certainty.CERTAIN
    ) -> Trace:
        """A trace that ends at the instruction that is running."""
        return Trace(self.procedure.key, self.agenda.running, action, subject, certainty=certainty)

    def perform(self, word: EffectOrKind, trace: Trace) -> None:
        for performed in (effect_of(word), DEFAULT_KINDS.get(word, word)):
            self.facts.effects.setdefault(performed, trace)
            self.is_never_pure |= self._is_fatal(performed)

    def _is_fatal(self, word: EffectOrKind) -> bool:
        is_excused = word is Effect.WRITES_STATIC and self.procedure.role is Role.TYPE_INITIALIZER
        return word in _INESCAPABLE and word in self._forbidden and not is_excused

    def block(self, blocker: Blocker, trace: Trace) -> None:
        self.facts.blockers.setdefault(blocker, Sighting(trace))
        self.is_never_pure = True

    def old_objects(self, nodes: Nodes) -> list[tuple[Outside, str]]:
        """The outside objects that writing these would change, each with any addressed field."""
        found, seen = [], set()
        pending = [(nodes, "")]
        for candidates, field in pending:
            self.budget.spend(len(candidates))
            for node in candidates:
                if type(node) is Outside:
                    found.append((node, field))
                elif type(node) is Fresh and node.shape.kind is _ADDRESS and node not in seen:
                    seen.add(node)
                    pending.append((self.heap.bases_of(node), node.shape.name))
        return found

    def holds_new(self, nodes: Nodes) -> bool:
        """Whether any of these may be, or point into, an object that was made during the call."""
        for node in nodes:
            if type(node) is Outside:
                if node.root.origin is _FOREIGN:
                    return True
            elif type(node) is Fresh:
                return node.shape.kind is not _ADDRESS or self._points_into_new(nodes)
        return False

    def _points_into_new(self, nodes: Nodes) -> bool:
        seen = set()
        pending = [nodes]
        for candidates in pending:
            for node in candidates:
                if type(node) is Outside:
                    if node.root.origin is _FOREIGN:
                        return True
                elif type(node) is Fresh and node not in seen:
                    if node.shape.kind is not _ADDRESS:
                        return True
                    seen.add(node)
                    pending.append(self.heap.bases_of(node))
        return False

    def certainty_of_writing(self, nodes: Nodes, is_blurred: bool = False) -> Certainty:
        """How sure it is that a write to one of these changes an old object.

        `is_blurred` says that they are all that lies beyond a path which was cut short.
        """
        if self.grain is not Grain.SITES:
            return Certainty.MERGED if self.holds_new(nodes) else Certainty.CERTAIN
        is_widened = any(type(node) is Fresh and node.inner == MERGED for node in nodes)
        is_unsure = is_widened or (is_blurred and self.holds_new(nodes))
        return Certainty.MAY_BE_NEW if is_unsure else Certainty.CERTAIN

    def facts_if(self, change: str) -> Facts:
        """Where to note what follows from a change. For a fill, only a false cache has that."""
        if change is _MUTATE or change is _DISPOSE:
            return self.facts
        if change not in self.facts.fills:
            self.facts.fills[change] = Facts()
        return self.facts.fills[change]

    def write(self, node: Outside, field: str, change: str, trace: Trace) -> None:
        root = node.root
        if trace.certainty < _IN_DOUBT:
            self.written.add((node, change))
        facts = self.facts if change is _MUTATE else self.facts_if(change)
        if node.is_callers:
            self._writes[node, change, trace.at, id(trace.next)] = trace
        elif root.origin is not _FOREIGN:
            self._writes[node, change, trace.at, id(trace.next)] = trace
            self._note_static_write(root.field, field, change)
        elif root.blocker:
            self.block(root.blocker, trace)
        elif change is not _DISPOSE:
            facts.statics_doubted[UNNAMED] = None
        is_own = not root.number and root.origin is _PARAMETER
        if change is _DISPOSE or (is_own and self.procedure.role in _INITIALISERS):
            return
        for name in node.path:
            facts.fields_written_through[name] = None
        if node.is_deep or not (node.is_callers or (field and field == root.field)):
            facts.fields_written_through[UNNAMED] = None
        facts.fields_assigned[field] = None

    def _note_static_write(self, static: str, field: str, change: str) -> None:
        if change is _MUTATE:
            self.is_never_pure |= self._is_fatal(Effect.WRITES_STATIC)
        elif change is not _DISPOSE:
            self.summary.fills_statics = True
        if field != static and static != UNNAMED and change is not _DISPOSE:
            self.facts_if(change).fields_written_through[static] = None

    def change_for(self, write: ir.Write, cache: str) -> str:
        if write is ir.Write.DISPOSE:
            return _DISPOSE
        return cache if cache in self.caches else _MUTATE

    def expose(self, nodes: Nodes, to: Blocker | None = None) -> None:
        """Notes that unseen code gets hold of these."""
        self._exposed.setdefault(to, {}).update(nodes)

    def finish(self) -> None:
        """Completes the summary, once the heap has stopped growing."""
        facts, summary = self.facts, self.summary
        if self._writes:
            self._record_writes()
        for blocker, nodes in self._exposed.items():
            exposes = frozenset(
                node.root.number if node.is_callers else STATIC_STATE
                for node in nodes | self.heap.reachable(nodes)
                if type(node) is Outside and node.root.origin is not _FOREIGN
            )
            summary.exposed |= exposes
            if blocker:
                facts.blockers[blocker] = replace(facts.blockers[blocker], exposes=exposes)
        if self.handed_new and self.heap.edges:
            self._record_sharing()
        summary.is_never_pure = self.is_never_pure
        summary.keep_visible(self.heap.edges)

    def _record_sharing(self) -> None:
        """A callee may find old objects inside new ones, as a lambda does in its closure."""
        sharing, enclosed = self.facts.sharing_calls, set[Node]()
        for callee, nodes in self.handed_new.items():
            if callee not in sharing and self.heap.leads_outside(nodes, enclosed):
                sharing[callee] = None

    def _clear_doubts(self) -> None:
        """Merging can have invented a write only to an old object that some new one holds."""
        made: Nodes = {node: None for node in self.heap.edges if type(node) is Fresh}
        held = {node.root for node in self.heap.reachable(made) if type(node) is Outside}
        for write, trace in self._writes.items():
            inherited = trace.next.certainty if trace.next else Certainty.CERTAIN
            if trace.certainty is Certainty.MERGED and write[0].root not in held:
                self._writes[write] = replace(trace, certainty=inherited)

    def _record_writes(self) -> None:
        if self.grain is not Grain.SITES:
            self._clear_doubts()
        writes = self.summary.writes = {}
        for (node, change, _, _), trace in sorted(self._writes.items(), key=_rank_of_write):
            if node.is_callers:
                writes.setdefault((node, change), trace)
            elif trace.is_in_doubt:
                facts = self.facts_if(change)
                facts.blockers.setdefault(doubt_behind(trace), Sighting(trace))
                facts.statics_doubted[node.root.field] = None
                self.is_never_pure |= facts is self.facts
            elif change is _DISPOSE:
                self.perform(Effect.IO, trace)
            else:
                self.facts_if(change).statics_written.setdefault(node.root.field, trace)
        if self.facts.fills:
            self.summary.drop_moot_fills()


def _rank_of_write(write: tuple[object, Trace]) -> tuple[Certainty, int]:
    trace = write[1]
    return trace.certainty, trace.length


def doubt_behind(write: Trace) -> Blocker:
    """Why a doubtful write is no traced effect."""
    return MERGED_WRITE if write.certainty is Certainty.MERGED else AMBIGUITY
