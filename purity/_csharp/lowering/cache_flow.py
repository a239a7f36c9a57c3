"""Checks that some stores in a function behave as the filling of a cache does.

A test of the same storage must guard each, its value must depend on nothing but the key, and the
result must not tell a hit from a miss. This is a small abstract interpretation of the body that
tracks where each value comes from.
"""

from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import Final, NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from purity._csharp.binding import bound
from purity._csharp.binding.walk import children
from purity._csharp.lowering.cache_sites import Site, cache_field
from purity._csharp.lowering.storage import StoragePlan
from purity._csharp.symbols.members import RefKind
from purity._csharp.syntax import limits


class _Age(Enum):
    STALE = auto()
    """Read from the storage before it was known to be filled."""
    FILLED = auto()
    MISS = auto()
    """Depends on whether the storage was filled already."""


class _Stored(NamedTuple):
    age: _Age
    field: str = ""


_Origins: TypeAlias = frozenset[bound.Local | _Stored]
"""The parameters and the storage that a value is derived from."""

_NONE: Final[_Origins] = frozenset()
_MISS: Final[_Origins] = frozenset([_Stored(_Age.MISS)])


class _NoCacheError(Exception):
    """The member uses the storage as state."""


class _State(Struct):
    values: dict[bound.Local, _Origins]
    filled: frozenset[str] = frozenset()
    conditions: _Origins = _NONE
    """What the tests that lead here depend on, from the first test of the storage onwards."""
    guard: bound.Node | None = None
    is_chosen_by_caller: bool = False
    """Whether a caller's arguments decide if control comes here."""
    has_left: bool = False

    def fork(self) -> "_State":
        return replace(self, values=dict(self.values), has_left=False)


class Candidates(NamedTuple):
    """The places in one function that may be caches."""

    fills: Mapping[bound.Node, Site]
    lookups: Mapping[bound.Node, Site]
    statics: set[str]


def behaves_as_cache(
    function: bound.Function, plan: StoragePlan, storage: Candidates, inputs: Iterable[bound.Local]
) -> bool:
    """`inputs` are the parameters that may differ from one call to the next."""
    interpreter = _Interpreter(storage, plan, has_result=function.returns is not None)
    try:
        interpreter.visit(function.body, _State({each: frozenset([each]) for each in inputs}))
    except _NoCacheError:
        return False
    closes_itself = all(tested & filled for tested, filled in interpreter.guards.values())
    was_interpreted = len(interpreter.fills) == len(storage.fills)
    return (
        closes_itself and was_interpreted and interpreter.returns_cached == interpreter.has_result
    )


def _fields(origins: _Origins, age: _Age) -> set[str]:
    return {each.field for each in origins if isinstance(each, _Stored) and each.age is age}


def _parameters(origins: _Origins) -> _Origins:
    return frozenset(each for each in origins if isinstance(each, bound.Local))


def _is_cached(origins: _Origins) -> bool:
    return bool(_fields(origins, _Age.STALE) or _fields(origins, _Age.FILLED))


def _require(condition: object) -> None:
    if not condition:
        raise _NoCacheError


def _refreshed(origins: _Origins, filled: Iterable[str]) -> _Origins:
    stale = {_Stored(_Age.STALE, each) for each in filled} & origins
    return origins - stale | {_Stored(_Age.FILLED, each.field) for each in stale}


class _Interpreter(Struct):
    storage: Candidates
    plan: StoragePlan
    has_result: bool
    fills: dict[str, bound.Node] = {}
    guards: dict[bound.Node | None, tuple[set[str], set[str]]] = {}
    """For each guard, the fields that it tests and those that are filled under it."""
    slots: dict[str, object] = {}
    """The one slot of each field that the member may touch."""
    keys: set[bound.Local] = set()
    returns_cached: bool = False
    effort: int = 0

    def _spend(self, effort: int) -> None:
        self.effort += effort
        _require(self.effort <= limits.MOST_CACHE_EFFORT)

    def visit(self, node: bound.Node, state: _State) -> _Origins:
        if type(node) is bound.Constant:
            return _NONE
        self._spend(1)
        if site := self.storage.fills.get(node):
            return self._fill(node, site, state)
        if site := self.storage.lookups.get(node):
            return self._look_up(site, state)
        match node:
            case bound.Variable():
                return state.values.get(node.local, _NONE)
            case bound.This():
                return frozenset([self.plan.this])
            case bound.Assign(place=bound.Variable() as place):
                _require(place.local not in self.keys)
                origins = state.values[place.local] = self.visit(node.value, state)
                if place.local.ref_kind is not RefKind.VALUE:
                    self._reveal(origins, state)
                return origins
            case bound.Branch():
                return self._choose(node, self.visit(node.condition, state), node.arms, state)
            case bound.Coalesce():
                left = self.visit(node.left, state)
                return self._choose(node, left, (node.right,), state, otherwise=left)
            case bound.Sequence():
                for step in node.steps:
                    self.visit(step, state)
                return self.visit(node.value, state) if node.value else _NONE
            case bound.Loop():
                state.is_chosen_by_caller = True
                for part in node.parts * 2:
                    self._choose(part, _NONE, (part,), state)
                return _NONE
            case bound.Return():
                if node.value:
                    origins = self.visit(node.value, state)
                    # An object that always takes a path without the fill has nothing to reveal.
                    self._reveal(origins, state, may_be_stale=not state.is_chosen_by_caller)
                    self.returns_cached |= _is_cached(origins)
                state.has_left = True
                return _NONE
            case bound.Throw():
                state.has_left = True
                return _NONE
            case bound.Lambda():
                captures = self.plan.scopes[node.function].captures
                return _NONE.union(*(state.values.get(local, _NONE) for local in captures))
            case bound.Lock():
                return self.visit(node.body, state)
            case bound.PropertyAccess() if _is_length_of_storage(node):
                return _NONE
            case bound.Label():
                raise _NoCacheError
            case bound.Unresolved(receiver=bound.Node()) if not _is_vouched(node):
                return self._use_unseen(node, state)
            case bound.Assign(place=bound.Unresolved(receiver=bound.Node()) as place):
                return self._use_unseen(place, state, assigned=self.visit(node.value, state))
        return self._combine(node, state)

    def _combine(self, node: bound.Node, state: _State) -> _Origins:
        """Any other node may mix its operands, into its result and into one another."""
        operands = list(children(node))
        origins = _NONE.union(*(self.visit(each, state) for each in operands))
        for operand in operands if isinstance(node, bound.Call | bound.Assign) else ():
            if local := _variable_within(operand):
                known = state.values.get(local, _NONE)
                if not _is_cached(known):
                    state.values[local] = known | _parameters(origins)
        return origins

    def _use_unseen(
        self, member: bound.Unresolved, state: _State, assigned: _Origins | None = None
    ) -> _Origins:
        """An object that is made from nothing, or whose members are assigned, holds state.

        Where its type is there, the whole program shows that. Here nothing else could.
        """
        origins = self._combine(member, state)
        used = _fields(origins, _Age.STALE) | _fields(origins, _Age.FILLED)
        for site in (site for site in self.storage.fills.values() if site.field in used):
            _require(assigned is None and not any(map(_is_made_from_nothing, site.values)))
        return origins | (assigned or _NONE)

    def _look_up(self, site: Site, state: _State) -> _Origins:
        for key in site.keys:
            self._note_key(key, state)
        _require(self.slots.setdefault(site.field, site.slot) == site.slot)
        age = _Age.FILLED if site.field in state.filled else _Age.STALE
        origins = frozenset([_Stored(age, site.field)])
        if site.result:
            state.values[site.result] = origins
        return origins

    def _note_key(self, key: bound.Node, state: _State) -> None:
        """A value may depend on the variables that make up its key, whatever they came from."""
        match key:
            case bound.Variable():
                state.values[key.local] = _NONE
                self.keys.add(key.local)
            case bound.Convert() | bound.NewAggregate():
                for part in children(key):
                    self._note_key(part, state)
            case bound.Operation(operator="+" | "-", operands=(part, bound.Constant())):
                self._note_key(part, state)
            case _:
                self.visit(key, state)

    def _fill(self, node: bound.Node, site: Site, state: _State) -> _Origins:
        _require(self.fills.setdefault(site.field, node) is node)
        _require(self.slots.setdefault(site.field, site.slot) == site.slot)
        for key in site.keys:
            self._note_key(key, state)
        value = _NONE.union(*(self.visit(each, state) for each in site.values))
        _require(not _fields(value, _Age.STALE) and not _fields(value, _Age.MISS))
        _require(site.field not in _fields(value, _Age.FILLED))
        # A slot that several keys share is sound if the guard checks which of them it holds.
        constant = set() if site.field in self.storage.statics else {self.plan.this}
        checked, inputs = _parameters(state.conditions) - constant, _parameters(value) - constant
        _require(inputs <= checked if site.keys else not (checked or inputs))
        if not site.guards_itself:
            tested = _fields(state.conditions, _Age.STALE)
            self.guards.setdefault(state.guard, (tested, set()))[1].add(site.field)
        state.filled |= {site.field}
        origins = frozenset([_Stored(_Age.FILLED, site.field)])
        for each in site.values:
            while isinstance(each, bound.Convert):
                each = each.operand
            place = each.place if isinstance(each, bound.Assign) else each
            if isinstance(place, bound.Variable):
                state.values[place.local] = origins
        return frozenset([_Stored(_Age.STALE, site.field)]) if site.yields_old_value else origins

    def _choose(
        self,
        node: bound.Node,
        condition: _Origins,
        arms: tuple[bound.Node, ...],
        state: _State,
        otherwise: _Origins | None = None,
    ) -> _Origins:
        self._spend(len(state.values) * len(arms))
        is_guard = bool(_fields(condition, _Age.STALE) or _fields(condition, _Age.MISS))
        entered = state.fork()
        entered.is_chosen_by_caller |= bool(_parameters(condition) - {self.plan.this})
        if is_guard or state.guard:
            entered.conditions |= condition
        if is_guard:
            entered.guard = node

        def dependent(origins: _Origins) -> _Origins:
            if not is_guard:
                return origins | _parameters(condition)
            return origins if _is_cached(origins) else origins | _MISS

        outcomes, results = [], [] if otherwise is None else [otherwise]
        for arm in arms:
            result = self.visit(arm, outcome := entered.fork())
            _require(not (is_guard and _only_throws(arm)))
            if not outcome.has_left:
                outcomes.append(outcome)
                results.append(dependent(result))
        left_early = len(outcomes) < len(arms)
        if len(arms) != 2:
            outcomes.append(entered)
        filled = [each.filled for each in outcomes] or [state.filled]
        joined = (frozenset.union if is_guard else frozenset.intersection)(*filled)
        newly_filled = joined - state.filled
        for local in {local for each in outcomes for local in each.values}:
            before = state.values.get(local, _NONE)
            afters = [each.values.get(local, _NONE) for each in outcomes]
            if any(after != before for after in afters):
                merged = (after if after == before else dependent(after) for after in afters)
                state.values[local] = _refreshed(_NONE.union(*merged), newly_filled)
        state.filled, state.has_left = joined, not outcomes
        if left_early and outcomes:
            state.conditions, state.guard = outcomes[0].conditions, outcomes[0].guard
        if outcomes:
            chosen = (each.is_chosen_by_caller for each in outcomes)
            state.is_chosen_by_caller |= any(chosen)
        return _refreshed(_NONE.union(*results), state.filled)

    def _reveal(self, origins: _Origins, state: _State, *, may_be_stale: bool = False) -> None:
        """Checks a value that the caller gets to see."""
        stale = _fields(origins, _Age.STALE)
        _require(not _fields(origins, _Age.MISS) and not stale & state.filled)
        _require(_is_cached(origins) if state.guard else may_be_stale or not stale)


def _is_length_of_storage(node: bound.PropertyAccess) -> bool:
    owner = node.property.owner.definition.full_name
    return (
        owner == "System.Array" and node.receiver is not None and bool(cache_field(node.receiver))
    )


def _is_vouched(member: bound.Unresolved) -> bool:
    return member.advice is not None and member.advice.is_vouched


def _is_made_from_nothing(value: bound.Node) -> bool:
    while type(value) is bound.Convert:
        value = value.operand
    if type(value) is bound.Unresolved:
        return value.subject.endswith(".#ctor") and not value.operands
    return type(value) is bound.New and not value.arguments


def _only_throws(arm: bound.Node) -> bool:
    while isinstance(arm, bound.Sequence) and len(arm.steps) == 1:
        arm = arm.steps[0]
    return isinstance(arm, bound.Throw)


def _variable_within(node: bound.Node | None) -> bound.Local | None:
    """The variable through which a call or an assignment could change this operand."""
    match node:
        case bound.Variable() if node.type is None or not node.type.is_value_type:
            return node.local
        case bound.AddressOf(place=bound.Variable() as place):
            return place.local
        case bound.FieldAccess(receiver=bound.Variable() as receiver):
            return receiver.local
        case bound.FieldAccess() | bound.PropertyAccess():
            return _variable_within(node.receiver)
        case bound.Element():
            return _variable_within(node.container)
    return None
