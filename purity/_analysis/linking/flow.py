"""Follows objects forwards through the whole program, from one member's call to another's.

A summary tells what one call does. It cannot tell that an object which one member stores in a field
is the one that another member later finds there. This graph can, since it takes a field to be the
same place in every object. A call still returns only to its own caller, as in the tabulation
algorithm of Reps, Horwitz and Sagiv.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from enum import Enum, auto
from functools import cache
from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import FieldOutline, Procedure, Role, is_key
from purity._analysis.linking.hierarchy import Hierarchy, Request
from purity._analysis.linking.uses import Uses, Value


class Program(NamedTuple):
    uses: Uses
    fields: Mapping[str, FieldOutline]
    hierarchy: Hierarchy
    library_procedure: Callable[[str], Procedure]

    def procedure(self, key: str) -> Procedure:
        return self.uses.procedures.get(key) or self.library_procedure(key)


class InField(Struct, frozen=True, gc=False):
    field: str
    is_inside: bool = False
    """Whether the object is in a container there, and not there itself."""


class InVariable(Struct, frozen=True, cache_hash=True, gc=False):
    procedure: str
    variable: ir.Variable
    is_inside: bool = False
    entry: tuple[int, bool] | None = None
    """The parameter that brought it into the procedure, if one did, and whether inside that."""


Place: TypeAlias = InField | InVariable


class Fate(Enum):
    CHANGED = auto()
    HANDED_OVER = auto()
    """To code that cannot be seen, or to a delegate that was made elsewhere."""
    RETURNED = auto()
    RETURNED_INSIDE = auto()


_Outcome: TypeAlias = Fate | int
"""What a callee does with an object: a fate, or the number of the parameter that it is left in."""
_Entry: TypeAlias = tuple[str, tuple[int, bool] | None]


class Flow:
    """The places that some objects reach. It grows with each call of `follow`."""

    def __init__(
        self,
        program: Program,
        *,
        with_parts: bool,
        caches: Container[str] = (),
        is_local: bool = False,
        within: Container[str] | None = None,
    ) -> None:
        """`with_parts` follows whatever is loaded from an object as if it were that object.

        A local flow ends at a field, and enters no procedure but the base library's. `within`
        names the only procedures to look at.
        """
        self._within = within
        self._is_local = is_local
        self._program = program
        self._with_parts = with_parts
        self._caches = caches
        self._resolve = cache(program.hierarchy.resolve)
        self.successors: dict[Place, dict[Place, None]] = {}
        self.fates: dict[Fate, dict[InVariable, None]] = {fate: {} for fate in Fate}
        """For each fate, the variables where it befalls an object that no caller supplied."""
        self.left_in_arguments: list[InVariable] = []
        """The parameters that such a procedure puts an object into."""
        self._predecessors: dict[Place, list[Place]] = {}
        self._pending: list[Place] = []
        self._endings: list[tuple[InVariable, _Outcome]] = []
        self._filled: set[InVariable] = set()
        self._outcomes: dict[_Entry, dict[_Outcome, None]] = {}
        self._waiting: dict[_Entry, list[tuple[InVariable, ir.Call]]] = {}

    def follow(self, starts: Iterable[Place]) -> None:
        for start in starts:
            self._add(None, start)
        while self._pending or self._endings:
            if self._endings:
                self._end(*self._endings.pop())
                continue
            place = self._pending.pop()
            if type(place) is InField and not self._is_local:
                self._leave_field(place)
            elif type(place) is InVariable:
                procedure = self._program.procedure(place.procedure)
                for instruction in self._program.uses.mentioning(procedure, place.variable):
                    self._step(place, procedure, instruction)

    def reached_from(
        self, starts: Iterable[Place], admits: Callable[[Place], bool] = bool
    ) -> list[Place]:
        return _closure(starts, self.successors, admits)

    def leading_to(
        self, ends: Iterable[Place], admits: Callable[[Place], bool] = bool
    ) -> list[Place]:
        return _closure(ends, self._predecessors, admits)

    def before(self, places: Iterable[Place]) -> list[Place]:
        """The places from which one step leads to any of these."""
        return [source for place in places for source in self._predecessors.get(place, ())]

    def _add(self, source: Place | None, place: Place) -> None:
        if type(place) is InVariable and not self._is_followed(place):
            return
        if place not in self.successors:
            self.successors[place] = {}
            self._pending.append(place)
        if source is not None and place not in self.successors[source]:
            self.successors[source][place] = None
            self._predecessors.setdefault(place, []).append(source)

    def _is_followed(self, place: InVariable) -> bool:
        is_within = self._within is None or place.procedure in self._within
        return is_within and place.variable != ir.NOTHING

    def _move(self, place: InVariable, variable: ir.Variable, is_inside: bool) -> None:
        self._add(place, InVariable(place.procedure, variable, is_inside, place.entry))

    def _leave_field(self, place: InField) -> None:
        index = self._program.uses.index
        for read in index.reads.get(place.field, ()):
            self._add(place, InVariable(read.procedure, read.variable, place.is_inside))
        for address in index.addresses.get(place.field, ()):
            self._add(place, InVariable(address.procedure, address.variable, is_inside=True))

    def _step(self, place: InVariable, procedure: Procedure, instruction: ir.Instruction) -> None:
        variable, is_inside = place.variable, place.is_inside
        match instruction:
            case ir.Copy() if variable in instruction.sources:
                self._move(place, instruction.target, is_inside)
            case ir.Load() if instruction.base == variable:
                is_element = is_inside and instruction.field not in self._program.fields
                if is_element:
                    self._move(place, instruction.target, True)
                if is_element or (self._with_parts and not is_inside):
                    self._move(place, instruction.target, False)
            case ir.Address() if instruction.base == variable and self._with_parts:
                field = self._program.fields.get(instruction.field)
                if not (field and field.is_static):
                    self._move(place, instruction.target, is_inside)
            case ir.Store():
                self._store(place, procedure, instruction)
            case ir.Call():
                self._call(place, procedure, instruction)
            case ir.Invoke() if variable in instruction.arguments and not is_inside:
                self._invoke(place, procedure, instruction)
            case ir.Invoke() if (
                variable == instruction.delegate and is_inside and not self._with_parts
            ):
                self._move(place, instruction.target, False)
                self._move(place, instruction.target, True)
            case ir.Return():
                self._end(place, Fate.RETURNED_INSIDE if is_inside else Fate.RETURNED)
            case ir.Opaque() if variable != instruction.target and not is_inside:
                if instruction.use is not ir.Use.READ:
                    self._end(place, Fate.HANDED_OVER)

    def _store(self, place: InVariable, procedure: Procedure, store: ir.Store) -> None:
        is_change = store.write is ir.Write.MUTATE and store.cache not in self._caches
        if store.base == place.variable and is_change and not place.is_inside:
            self._end(place, Fate.CHANGED)
        if store.source != place.variable:
            return
        if store.field in self._program.fields:
            self._add(place, InField(store.field, place.is_inside))
            return
        closure = self._program.uses.mentioning(procedure, store.base)[0]
        if type(closure) is not ir.Closure:
            self._fill(place, replace(place, variable=store.base))
            return
        for load in self._program.procedure(closure.procedure).instructions:
            if type(load) is ir.Load and (load.base, load.field) == (0, store.field):
                self._add(place, InVariable(closure.procedure, load.target, place.is_inside))

    def _fill(self, source: Place, container: InVariable) -> None:
        """Puts an object in a container, and so in each place that the container came from."""
        procedure, fields = self._program.procedure(container.procedure), self._program.fields
        pending = [(source, container.variable)] if self._is_followed(container) else []
        for content, variable in pending:
            filled = replace(container, variable=variable, is_inside=True)
            self._add(content, filled)
            if filled in self._filled:
                continue
            self._filled.add(filled)
            if variable < len(procedure.formals):
                self._endings.append((filled, variable))
            for maker in self._program.uses.mentioning(procedure, variable):
                if getattr(maker, "target", None) != variable:
                    continue
                match maker:
                    case ir.Address() if maker.field in fields:
                        self._add(filled, InField(maker.field, content.is_inside))
                    case ir.Load() | ir.Static() if maker.field in fields:
                        self._add(filled, InField(maker.field, is_inside=True))
                    case ir.Load():
                        pending.append((filled, maker.base))
                    case ir.Copy():
                        pending += [(filled, earlier) for earlier in maker.sources]

    def _call(self, place: InVariable, procedure: Procedure, call: ir.Call) -> None:
        positions = [n for n, argument in enumerate(call.arguments) if argument == place.variable]
        for callee in self._callees(procedure, call) if positions else ():
            for position in positions:
                parameter = (position, place.is_inside)
                self._add(place, InVariable(callee, position, place.is_inside, parameter))
                self._waiting.setdefault((callee, parameter), []).append((place, call))
                for outcome in [*self._outcomes.get((callee, parameter), ())]:
                    self._resume(place, call, outcome)

    def _invoke(self, place: InVariable, procedure: Procedure, invoke: ir.Invoke) -> None:
        if procedure.key not in self._program.uses.procedures or self._is_local:
            return
        makers = self._program.uses.definitions(Value(procedure.key, invoke.delegate))
        closures = [maker for maker in makers if type(maker) is ir.Closure]
        if not makers or len(closures) < len(makers):
            self._end(place, Fate.HANDED_OVER)
        for closure in closures:
            parameter = invoke.arguments.index(place.variable) + 1
            self._add(place, InVariable(closure.procedure, parameter))

    def _callees(self, caller: Procedure, call: ir.Call) -> Iterator[str]:
        if self._is_local:
            yield from [call.callee] if call.callee.startswith("|") else []
        elif call.dispatch is ir.Dispatch.DIRECT:
            yield call.callee
        elif call.dispatch is ir.Dispatch.VIRTUAL and is_key(call.callee):
            request = Request(call.callee, call.receiver_type, False, caller.is_test)
            yield from (target.key for target in self._resolve(request).targets)

    def _end(self, place: InVariable, outcome: _Outcome) -> None:
        if place.entry is not None:
            known = self._outcomes.setdefault((place.procedure, place.entry), {})
            if outcome not in known:
                known[outcome] = None
                for caller, call in [*self._waiting.get((place.procedure, place.entry), ())]:
                    self._resume(caller, call, outcome)
            return
        if isinstance(outcome, Fate):
            self.fates[outcome][place] = None
        else:
            self.left_in_arguments.append(place)
        if outcome not in (Fate.CHANGED, Fate.HANDED_OVER):
            if isinstance(outcome, Fate):
                self._leave_lambda(place)
            for caller, call in self._calls_of(place.procedure):
                self._arrive(place, InVariable(caller.key, call.target), call, outcome)

    def _leave_lambda(self, result: InVariable) -> None:
        """A delegate is taken for a container of what it returns.

        With parts, that would spread one object through every user of a shared factory. So then
        the result goes only to the calls that the lambda's maker makes itself.
        """
        uses = self._program.uses
        for closure in uses.index.closures.get(result.procedure, ()):
            if not self._with_parts:
                self._add(result, InVariable(closure.procedure, closure.variable, is_inside=True))
            for call in uses.mentioning(uses.procedures[closure.procedure], closure.variable):
                if type(call) is ir.Invoke and call.delegate == closure.variable:
                    self._add(result, InVariable(closure.procedure, call.target, result.is_inside))

    def _resume(self, place: InVariable, call: ir.Call, outcome: _Outcome) -> None:
        """Applies to a caller what became of its argument in the callee."""
        if outcome not in (Fate.CHANGED, Fate.HANDED_OVER):
            self._arrive(place, place, call, outcome)
        elif outcome is Fate.HANDED_OVER or call.cache not in self._caches:
            self._endings.append((place, outcome))

    def _arrive(self, source: Place, caller: InVariable, call: ir.Call, outcome: _Outcome) -> None:
        """`caller` is any place in the procedure that made the call."""
        if isinstance(outcome, Fate):
            is_inside = outcome is Fate.RETURNED_INSIDE
            self._add(source, InVariable(caller.procedure, call.target, is_inside, caller.entry))
        elif outcome < len(call.arguments):
            self._fill(source, replace(caller, variable=call.arguments[outcome]))

    def _calls_of(self, key: str) -> Iterator[tuple[Procedure, ir.Call]]:
        procedure = self._program.procedure(key)
        if procedure.role is Role.LAMBDA or self._is_local:
            return
        for name in dict.fromkeys((key, *self._program.hierarchy.slots_of(procedure.owner, key))):
            if name in self._program.uses.procedures:
                yield from self._program.uses.index.calls.get(name, ())


def places_of(values: Iterable[Value]) -> list[InVariable]:
    return [InVariable(value.procedure, value.variable) for value in values]


def _closure(
    starts: Iterable[Place],
    following: Mapping[Place, Iterable[Place]],
    admits: Callable[[Place], bool],
) -> list[Place]:
    found = [*dict.fromkeys(filter(admits, starts))]
    seen = set(found)
    for place in found:
        for following_place in following.get(place, ()):
            if following_place not in seen and admits(following_place):
                seen.add(following_place)
                found.append(following_place)
    return found
