"""Works out each unknown method's outlook, visiting only the code that those methods reach."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from operator import is_
from typing import Final, NamedTuple, TypeAlias

from purity._analysis.effects.solution import Solution
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role
from purity._analysis.solver import nodes
from purity._analysis.solver.summary import Change, Summary
from purity._analysis.unseen.origins import DELEGATE, STATIC, Origin, Origins, nearest
from purity._analysis.unseen.records import Form, Member, Nearness, Outlook, Stake
from purity._analysis.unseen.tracking import Dependence, Program, track
from purity._base.graphs import reachable
from purity._base.vocabulary import Assumption, Effect

_ON_CAPTURES: Final = frozenset((Effect.USES_THIS, Effect.WRITES_THIS))
_MOST_SWEEPS: Final = 12


class Tracked(NamedTuple):
    """A procedure's dependence, with all that it was made from but its callees'."""

    solved: tuple[object, ...]
    """The solver's records. It hands the same objects on to a solution in which they still hold."""
    effects: frozenset[Effect]
    dependence: Dependence


Memory: TypeAlias = dict[str, Tracked]


class Outlooks:
    def __init__(self, solution: Solution, keys: Sequence[str], memory: Memory) -> None:
        """`memory` has what was found in another solution, and is left with what is found here."""
        self._solution, self._units = solution, solution.units
        self._dependences: dict[str, Dependence] = {}
        self._effects: dict[str, frozenset[Effect]] = {}
        self._program = Program(
            lambda key: (
                self._units[key].procedure if key in self._units else solution.linker.procedure(key)
            ),
            self._dependence,
            self.effects_of_lambda,
            solution.linker.delegate_fields,
        )
        self._settle(keys, memory)

    def __getitem__(self, key: str) -> Outlook:
        found, procedure = self._dependence(key), self._units[key].procedure
        behaviour = self._solution.behaviour(key)

        def old(origins: Origins) -> Nearness:
            is_constructor = procedure.role is Role.CONSTRUCTOR
            return nearest(origin for origin in origins if origin.root or not is_constructor)

        stakes = [
            Stake(member, handed.depth, old(handed.receiver), old(handed.arguments))
            for member, handed in found.members.items()
        ]
        named = {member[:2] for member in found.members}
        stakes += (
            Stake(Member(*blocker, Form.CALL), blocked.depth, Nearness.SAME, Nearness.SAME)
            for blocker, blocked in behaviour.blockers.items()
            if blocker not in named
        )
        given = {origin for handed in found.members.values() for origin in handed.arguments}
        delegates = {origin for origin in given if origin.root == DELEGATE}
        fields = self._program.delegate_fields
        lambdas = {origin.field for origin in delegates if origin.field not in fields}
        parameters = {origin.root for origin in given if not origin.is_deep}
        return Outlook(
            stakes=tuple(sorted(stakes, key=lambda stake: (stake.depth, stake.member))),
            written=old(found.writes),
            may_fill_cache=old(found.fills) > Nearness.HOLDS,
            delegated=found.delegated.union(*map(self.effects_of_lambda, lambdas)),
            hands_stored_delegate=any(origin.field in fields for origin in delegates)
            or any(map(_is_stored, found.callbacks)),
            conditions=tuple(
                formal.name
                for number, formal in enumerate(procedure.formals)
                if formal.is_delegate and number in parameters
            ),
            dispatches=found.dispatches or Assumption.CLOSED_WORLD in behaviour.assumptions,
            is_crowded=found.is_crowded,
        )

    def effects_of_lambda(self, key: str) -> frozenset[Effect]:
        if key not in self._effects:
            effects = self._solution.behaviour(key).effects if key in self._units else ()
            self._effects[key] = frozenset(effects) - _ON_CAPTURES
        return self._effects[key]

    def _dependence(self, key: str) -> Dependence:
        if key not in self._dependences:
            if key in self._units:
                summary, arity = self._units[key].summary, len(self._units[key].procedure.formals)
                self._dependences[key] = _from_summary(summary, arity)
                self._dependences[key].is_crowded = summary.is_rough
            else:
                self._dependences[key] = Dependence(is_crowded=True)
        return self._dependences[key]

    def _settle(self, keys: Sequence[str], memory: Memory) -> None:
        callers: dict[str, list[str]] = {key: [] for key in keys}
        order = [*self._callees_first(keys, callers)]
        changed = (key for key in order if not self._is_as_before(key, memory.get(key)))
        touched = _with_callers(changed, callers)
        self._dependences = {key: memory[key].dependence for key in order if key not in touched}
        rough = {key for key in order if self._units[key].summary.is_rough}
        blocked = _with_callers((key for key in order if self._units[key].facts.blockers), callers)
        wanted = touched & ((blocked | _with_callers(rough, callers)) - rough)
        self._track([key for key in order if key in wanted], callers)
        found = {key: self._tracked(key) if key in touched else memory[key] for key in order}
        memory.clear()
        memory.update(found)

    def _tracked(self, key: str) -> Tracked:
        return Tracked(self._solved(key), self._effects_if_lambda(key), self._dependence(key))

    def _is_as_before(self, key: str, before: Tracked | None) -> bool:
        if before is None or not all(map(is_, before.solved, self._solved(key))):
            return False
        return before.effects == self._effects_if_lambda(key)

    def _solved(self, key: str) -> tuple[object, ...]:
        unit = self._units[key]
        return unit.procedure, unit.summary, unit.facts

    def _effects_if_lambda(self, key: str) -> frozenset[Effect]:
        is_lambda = self._units[key].procedure.role is Role.LAMBDA
        return self.effects_of_lambda(key) if is_lambda else frozenset()

    def _track(self, order: Sequence[str], callers: Mapping[str, list[str]]) -> None:
        """Tracks these procedures, callees first, until nothing changes or that takes too long."""
        stale, tracked = set(order), set(order)
        for _ in range(_MOST_SWEEPS):
            for key in filter(stale.__contains__, order):
                stale.remove(key)
                found = self._dependence(key)
                before = copy(found)
                found.members = dict(found.members)
                track(self._units[key], self._program, found)
                if found != before:
                    stale.update(tracked.intersection(callers[key]))
        for key in _with_callers(stale, callers):
            self._dependence(key).is_crowded = True

    def _callees_first(self, keys: Sequence[str], callers: dict[str, list[str]]) -> Iterator[str]:
        seen: set[str] = set()
        path: list[tuple[str, Iterator[str]]] = [("", iter(keys))]
        while path:
            caller, callees = path[-1]
            for key in callees:
                if caller:
                    callers.setdefault(key, []).append(caller)
                if key not in seen:
                    seen.add(key)
                    path.append((key, self._successors(key)))
                    break
            else:
                path.pop()
                if caller:
                    yield caller

    def _successors(self, key: str) -> Iterator[str]:
        """Values are not followed into a large recursion, where that would take minutes."""
        unit = self._units[key]
        if unit.summary.is_rough:
            return iter(())
        made = (step.procedure for step in unit.procedure.instructions if type(step) is ir.Closure)
        called = (edge.callee for edge in unit.facts.calls)
        return filter(self._units.__contains__, dict.fromkeys((*called, *made)))


def _is_stored(delegate: Origin) -> bool:
    """Whether it was taken out of an object, such as an array, and so is no parameter."""
    return delegate.nearness > Nearness.HOLDS and (delegate.is_deep or bool(delegate.field))


def _with_callers(keys: Iterable[str], callers: Mapping[str, list[str]]) -> set[str]:
    return set(reachable(keys, callers.__getitem__))


def _from_summary(summary: Summary, arity: int) -> Dependence:
    written = (node for node, change in summary.writes if change is not Change.FILL_CACHE)
    returns = set(_origins(summary.returns))
    for node in summary.returns:
        if isinstance(node, nodes.Fresh) and node.shape.kind is nodes.Kind.CLOSURE:
            returns.add(Origin(DELEGATE, node.shape.name))
        elif isinstance(node, nodes.Outside) and node.is_result:
            returns.update(Origin(number, "", True, Nearness.MAY_BE) for number in range(arity))
    if any(isinstance(node, nodes.Fresh) for node in summary.returns):
        held = _origins(node for targets in summary.edges.values() for node in targets)
        returns.update(origin.at_most(Nearness.HOLDS) for origin in held)
    links = any(isinstance(source, nodes.Outside) for source, _ in summary.edges)
    return Dependence(frozenset(returns), frozenset(_origins(written)), links)


def _origins(found: Iterable[nodes.Node]) -> Iterator[Origin]:
    for node in found:
        if not isinstance(node, nodes.Outside):
            continue
        if node.root.origin is nodes.Origin.STATIC:
            yield Origin(STATIC)
        elif node.root.origin is nodes.Origin.PARAMETER:
            is_named = bool(node.path) and node.path[0].startswith(("^", ir.CONTENT))
            is_deep = node.is_deep or bool(node.last) or len(node.path) > is_named
            yield Origin(node.root.number, node.path[0] if is_named else "", is_deep)
