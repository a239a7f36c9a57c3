"""The state of one evaluation of one procedure, which records what it does to old objects."""

from collections.abc import Callable
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role
from purity._analysis.linking.linker import Linker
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
from purity._analysis.solver.nodes import (
    FORGOTTEN,
    HERE,
    MERGED,
    Fresh,
    Kind,
    Nodes,
    Origin,
    Outside,
    Shape,
    Universe,
    without_type,
)
from purity._analysis.solver.summary import Change, Summary, Virtual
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


class Environment(NamedTuple):
    """What every evaluation shares."""

    linker: Linker
    universe: Universe
    caches: set[str]
    """The fields that are, so far as is known, caches."""
    forbidden: frozenset[EffectOrKind]
    restated: Callable[[Virtual, ir.Generics], Virtual]
    """`Virtual.given`, remembered."""


class Frame:
    def __init__(
        self,
        procedure: Procedure,
        environment: Environment,
        summary_of: Callable[[Procedure], Summary | None],
        grain: Grain,
    ) -> None:
        """`summary_of` gives `None` for a procedure whose first evaluation is still under way."""
        self.procedure = procedure
        self.linker, self.universe, self.caches, forbidden, self.restated = environment
        self._fatal = forbidden & _INESCAPABLE
        if procedure.role is Role.TYPE_INITIALIZER:
            self._fatal -= {Effect.WRITES_STATIC}
        self.summary_of = summary_of
        self.agenda = Agenda(len(procedure.instructions))
        self.budget = Budget(procedure, grain)
        self.heap = Heap(self.universe, self.agenda, self.budget)
        self.grain = grain
        self.facts = Facts()
        self.summary = Summary()
        self._exposed: dict[Blocker | None, Nodes] = {}
        self._is_initialising = procedure.role in (Role.CONSTRUCTOR, Role.INIT_ACCESSOR)
        self._writes: dict[tuple[Outside, Change, int, int], Trace] = {}
        """Each run of an instruction replaces its earlier traces, as more objects reach it."""
        self._changes_statics = False
        self.joins = joins_targets(procedure)
        if grain is Grain.NONE:
            self.block(TOO_LARGE, Trace(procedure.key, HEADING, Action.IS_BLOCKED))

    @property
    def is_never_pure(self) -> bool:
        facts = self.facts
        return bool(
            self.summary.is_never_pure
            or facts.blockers
            or (self._changes_statics and Effect.WRITES_STATIC in self._fatal)
            or (facts.effects and not self._fatal.isdisjoint(facts.effects))
        )

    def declared_type(self, node: Outside) -> str:
        """The key of the scanned type that its parameter or field is declared with, if any."""
        root, types, key = node.root, self.procedure.parameter_types, ""
        if node.is_deep or node.last or root.origin is not Origin.PARAMETER:
            return ""
        if node.path:
            field = self.linker.fields.get(node.path[-1])
            key = field.type if field else ""
        elif root.number < len(types):
            key = types[root.number]
        return key if self.linker.hierarchy.is_scanned(key) else ""

    def make(self, inner: int, shape: Shape) -> Nodes:
        """The objects that the running instruction allocates, or has a callee allocate."""
        if self.grain is Grain.SITES:
            return {self.universe.fresh(self.agenda.running, inner, shape): None}
        if self.grain is Grain.NONE:
            return {self.universe.outside(FORGOTTEN): None}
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
        self.facts.effects.setdefault(effect_of(word), trace)
        self.facts.effects.setdefault(DEFAULT_KINDS.get(word, word), trace)

    def block(self, blocker: Blocker, trace: Trace) -> None:
        self.facts.blockers.setdefault(blocker, Sighting(trace))

    def old_objects(self, nodes: Nodes) -> list[tuple[Outside, str]]:
        """The outside objects that writing these would change, each with any addressed field."""
        found, seen = [], set()
        pending = [(nodes, "")]
        for candidates, field in pending:
            self.budget.spend(len(candidates))
            for node in candidates:
                if type(node) is Outside:
                    found.append((node, field))
                elif type(node) is Fresh and node.shape.kind is Kind.ADDRESS and node not in seen:
                    seen.add(node)
                    pending.append((self.heap.bases_of(node), node.shape.name))
        return found

    def holds_new(self, nodes: Nodes) -> bool:
        """Whether any of these may be, or point into, an object that was made during the call."""
        seen = set()
        pending = [nodes]
        for candidates in pending:
            for node in candidates:
                if type(node) is Outside:
                    if node.root.origin is Origin.FOREIGN:
                        return True
                elif type(node) is Fresh and node not in seen:
                    if node.shape.kind is not Kind.ADDRESS:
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

    def write(self, node: Outside, field: str, change: Change, trace: Trace) -> None:
        facts, root = self.facts, node.root
        if root.origin is not Origin.FOREIGN:
            self._writes[node, change, trace.at, id(trace.next)] = trace
            self._changes_statics |= change is Change.MUTATE and not node.is_callers
        elif root.blocker:
            self.block(root.blocker, trace)
        elif change is Change.MUTATE:
            facts.statics_doubted[UNNAMED] = None
        is_own = self._is_initialising and root.origin is Origin.PARAMETER and root.number == 0
        if change is Change.MUTATE and not is_own:
            facts.fields_written_through.update(dict.fromkeys(node.path))
            facts.fields_assigned[field] = None

    def change_for(self, write: ir.Write, cache: str) -> Change:
        if write is ir.Write.DISPOSE:
            return Change.DISPOSE
        return Change.FILL_CACHE if cache in self.caches else Change.MUTATE

    def expose(self, nodes: Nodes, to: Blocker | None = None) -> None:
        """Notes that unseen code gets hold of these."""
        self._exposed.setdefault(to, {}).update(nodes)

    def finish(self) -> None:
        """Completes the summary, once the heap has stopped growing."""
        facts, summary = self.facts, self.summary
        self._record_writes()
        for blocker, nodes in self._exposed.items():
            reached = (
                each for each in nodes | self.heap.reachable(nodes) if isinstance(each, Outside)
            )
            exposes = frozenset(
                each.root.number if each.is_callers else STATIC_STATE
                for each in reached
                if each.root.origin is not Origin.FOREIGN
            )
            summary.exposed |= exposes
            if blocker:
                facts.blockers[blocker] = replace(facts.blockers[blocker], exposes=exposes)
        summary.is_never_pure = self.is_never_pure
        summary.keep_visible(self.heap.edges)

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
        surest_first = sorted(self._writes.items(), key=lambda write: write[1].rank)
        for (node, change, _, _), trace in surest_first:
            if node.is_callers:
                self.summary.add_write(node, change, trace)
            elif change is Change.FILL_CACHE:
                self.perform(Effect.FILLS_CACHE, trace)
            elif trace.is_in_doubt:
                self.block(doubt_behind(trace), trace)
                self.facts.statics_doubted[node.root.field] = None
            elif change is Change.DISPOSE:
                self.perform(Effect.IO, trace)
            else:
                self.facts.statics_written.setdefault(node.root.field, trace)


def doubt_behind(write: Trace) -> Blocker:
    """Why a doubtful write is no traced effect."""
    return MERGED_WRITE if write.certainty is Certainty.MERGED else AMBIGUITY
