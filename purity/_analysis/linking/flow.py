"""Follows objects forwards through the whole program, from one member's call to another's.

A summary tells what one call does. It cannot tell that an object which one member stores in a field
is the one that another member later finds there. This graph can, since it takes a field to be the
same place in every object. A call still returns only to its own caller, as in the tabulation
algorithm of Reps, Horwitz and Sagiv.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Any, Final, TypeAlias, TypeVar

from msgspec import Struct

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role, owner_of
from purity._analysis.linking.program import Program
from purity._analysis.linking.uses import Value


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
    __hash__ = object.__hash__  # That of an enumeration is written in Python.

    CHANGED = auto()
    HANDED_OVER = auto()
    """To code that cannot be seen, or to a delegate that was made elsewhere."""
    RETURNED = auto()
    RETURNED_INSIDE = auto()


_CHANGED, _HANDED_OVER, _RETURNED, _RETURNED_INSIDE = Fate
_Outcome: TypeAlias = Fate | int
"""What a callee does with an object: a fate, or the number of the parameter that it is left in."""
_Label = TypeVar("_Label")
_Entry: TypeAlias = tuple[str, tuple[int, bool] | None]


class Flow:
    """The places that some objects reach. It grows with each call of `follow`.

    Where one object goes does not depend on which others are followed, so passes can share a flow.
    """

    def __init__(
        self,
        program: Program,
        *,
        with_parts: bool,
        caches: Iterable[str] = (),
        is_local: bool = False,
    ) -> None:
        """`with_parts` follows whatever is loaded from an object as if it were that object.

        A local flow ends at a field, and enters no procedure but the base library's. To fill
        one of `caches` is no change.
        """
        self._is_local = is_local
        self._program, self._uses, self._fields = program, program.uses, program.fields
        self._with_parts = with_parts
        self._fills: dict[str, list[InVariable]] = {cache: [] for cache in caches}
        self.successors: dict[Place, list[Place]] = {}
        self.fates: dict[Fate, dict[InVariable, None]] = {fate: {} for fate in Fate}
        """For each fate, the variables where it befalls an object that no caller supplied."""
        self.left_in_arguments: list[InVariable] = []
        """The parameters that such a procedure puts an object into."""
        self.fields: list[InField] = []
        self._predecessors: dict[Place, list[Place]] = {}
        self._pending: list[Place] = []
        self._endings: list[tuple[InVariable, _Outcome]] = []
        self._filled: set[InVariable] = set()
        self._outcomes: dict[_Entry, dict[_Outcome, None]] = {}
        self._waiting: dict[_Entry, list[tuple[InVariable, ir.Call]]] = {}

    def follow(self, starts: Iterable[Place]) -> None:
        for start in starts:
            self._add(None, start)
        pending, endings = self._pending, self._endings
        procedure_keyed, mentioning = self._program.heading, self._uses.mentioning
        while pending or endings:
            if endings:
                self._end(*endings.pop())
            elif type(place := pending.pop()) is InVariable:
                procedure = procedure_keyed(place.procedure)
                for instruction in mentioning(procedure, place.variable):
                    if step := _STEPS.get(type(instruction)):
                        step(self, place, procedure, instruction)
            elif type(place) is InField:
                self._leave_field(place)

    def distrust(self, caches: Iterable[str]) -> None:
        """Takes the fills of these fields for changes from now on."""
        for cache in caches:
            self._endings += [(place, _CHANGED) for place in self._fills.pop(cache, ())]
        self.follow(())

    def reached_from(
        self, starts: Iterable[Place], admits: Callable[[Place], bool] | None = None
    ) -> Mapping[Place, None]:
        return _closure(starts, self.successors, admits)

    def leading_to(
        self, ends: Iterable[Place], admits: Callable[[Place], bool] | None = None
    ) -> Mapping[Place, None]:
        return _closure(ends, self._predecessors, admits)

    def spread(
        self,
        starts: Mapping[Place, int],
        reaching: dict[Place, int],
        admits: Callable[[Place], bool] | None = None,
    ) -> Mapping[Place, int]:
        """Follows starts that each have a set of labels, as bits, and adds to those `reaching`.

        Gives the places that have gained any.
        """
        self.follow(starts)
        grown = {
            place for place in filter(admits, starts) if starts[place] & ~reaching.get(place, 0)
        }
        order = _reverse_postorder([place for place in starts if place in grown], self.successors)
        for place in grown:
            reaching[place] = reaching.get(place, 0) | starts[place]
        gained = {*grown}
        while grown:
            for place in filter(grown.__contains__, order):
                grown.remove(place)
                labels = reaching[place]
                for successor in self.successors.get(place, ()):
                    known = reaching.get(successor, 0)
                    if labels & ~known and (admits is None or admits(successor)):
                        reaching[successor] = known | labels
                        grown.add(successor)
                        gained.add(successor)
        return {place: reaching[place] for place in order if place in gained}

    def before(self, places: Iterable[Place]) -> list[Place]:
        """The places from which one step leads to any of these."""
        return [source for place in places for source in self._predecessors.get(place, ())]

    def _add(self, source: Place | None, place: Place) -> None:
        sources = self._predecessors.get(place)
        if sources is None:
            if type(place) is InVariable and place.variable < 0:
                return
            sources = self._predecessors[place] = []
            self.successors[place] = []
            self._pending.append(place)
        if source is not None:
            sources.append(source)
            self.successors[source].append(place)

    def _move(self, place: InVariable, variable: ir.Variable, is_inside: bool) -> None:
        if variable >= 0:
            self._add(place, InVariable(place.procedure, variable, is_inside, place.entry))

    def _leave_field(self, place: InField) -> None:
        self.fields.append(place)
        if self._is_local:
            return
        for read in self._uses.reads(place.field):
            self._add(place, InVariable(read.procedure, read.variable, place.is_inside))
        for address in self._uses.addresses(place.field):
            self._add(place, InVariable(address.procedure, address.variable, is_inside=True))

    def _copy(self, place: InVariable, _: Procedure, copy: ir.Copy) -> None:
        if place.variable in copy.sources:
            self._move(place, copy.target, place.is_inside)

    def _load(self, place: InVariable, _: Procedure, load: ir.Load) -> None:
        if load.base != place.variable:
            return
        is_element = place.is_inside and load.field not in self._fields
        if is_element:
            self._move(place, load.target, True)
        if is_element or (self._with_parts and not place.is_inside):
            self._move(place, load.target, False)

    def _address(self, place: InVariable, _: Procedure, address: ir.Address) -> None:
        if address.base == place.variable and self._with_parts:
            field = self._fields.get(address.field)
            if not (field and field.is_static):
                self._move(place, address.target, place.is_inside)

    def _return(self, place: InVariable, _: Procedure, __: ir.Return) -> None:
        self._end(place, _RETURNED_INSIDE if place.is_inside else _RETURNED)

    def _opaque(self, place: InVariable, _: Procedure, opaque: ir.Opaque) -> None:
        if not (place.variable == opaque.target or place.is_inside or opaque.use is ir.Use.READ):
            self._end(place, _HANDED_OVER)

    def _store(self, place: InVariable, procedure: Procedure, store: ir.Store) -> None:
        if store.base == place.variable and not place.is_inside and store.write is ir.Write.MUTATE:
            self._change(place, store.cache)
        if store.source != place.variable:
            return
        if store.field in self._fields:
            self._add(place, InField(store.field, place.is_inside))
            return
        closure = self._uses.mentioning(procedure, store.base)[0]
        if type(closure) is not ir.Closure:
            self._fill(place, InVariable(place.procedure, store.base, False, place.entry))
            return
        for load in self._uses.mentioning(self._program.heading(closure.procedure), 0):
            if type(load) is ir.Load and (load.base, load.field) == (0, store.field):
                self._add(place, InVariable(closure.procedure, load.target, place.is_inside))

    def _change(self, place: InVariable, cache: str) -> None:
        if cache in self._fills:
            self._fills[cache].append(place)
        else:
            self._endings.append((place, _CHANGED))

    def _fill(self, source: Place, container: InVariable) -> None:
        """Puts an object in a container, and so in each place that the container came from."""
        procedure, fields = self._program.heading(container.procedure), self._fields
        pending = [(source, container.variable)] if container.variable >= 0 else []
        for content, variable in pending:
            filled = InVariable(container.procedure, variable, True, container.entry)
            self._add(content, filled)
            if variable < 0 or filled in self._filled:
                continue
            self._filled.add(filled)
            if variable < len(procedure.formals):
                self._endings.append((filled, variable))
            for maker in self._uses.mentioning(procedure, variable):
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
        variable, is_inside = place.variable, place.is_inside
        if variable not in call.arguments:
            return
        if self._is_local:
            callee = call.callee if call.callee.startswith("|") else None
        else:
            callee = self._program.callee_of(procedure, call)
        for position, argument in enumerate(call.arguments) if callee else ():
            if callee and argument == variable:
                entry = callee, (position, is_inside)
                self._add(place, InVariable(callee, position, is_inside, entry[1]))
                self._waiting.setdefault(entry, []).append((place, call))
                for outcome in [*self._outcomes.get(entry, ())]:
                    self._resume(place, call, outcome)

    def _invoke(self, place: InVariable, procedure: Procedure, invoke: ir.Invoke) -> None:
        if place.is_inside:
            if place.variable == invoke.delegate and not self._with_parts:
                self._move(place, invoke.target, False)
                self._move(place, invoke.target, True)
            return
        is_seen = self._uses.has(procedure.key) and not self._is_local
        if not (is_seen and place.variable in invoke.arguments):
            return
        makers = self._uses.definitions(Value(procedure.key, invoke.delegate))
        closures = [maker for maker in makers if type(maker) is ir.Closure]
        if not makers or len(closures) < len(makers):
            self._end(place, _HANDED_OVER)
        for closure in closures:
            parameter = invoke.arguments.index(place.variable) + 1
            self._add(place, InVariable(closure.procedure, parameter))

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
        if outcome is not _CHANGED and outcome is not _HANDED_OVER:
            if isinstance(outcome, Fate):
                self._leave_lambda(place)
            for caller, call in self._calls_of(place.procedure):
                self._arrive(place, InVariable(caller.key, call.target), call, outcome)

    def _leave_lambda(self, result: InVariable) -> None:
        """A delegate is taken for a container of what it returns.

        With parts, that would spread one object through every user of a shared factory. So then
        the result goes only to the calls that the lambda's maker makes itself.
        """
        uses = self._uses
        for closure in uses.closures(result.procedure):
            if not self._with_parts:
                self._add(result, InVariable(closure.procedure, closure.variable, is_inside=True))
            for call in uses.mentioning(uses.heading(closure.procedure), closure.variable):
                if type(call) is ir.Invoke and call.delegate == closure.variable:
                    self._add(result, InVariable(closure.procedure, call.target, result.is_inside))

    def _resume(self, place: InVariable, call: ir.Call, outcome: _Outcome) -> None:
        """Applies to a caller what became of its argument in the callee."""
        if outcome is _CHANGED:
            self._change(place, call.cache)
        elif outcome is _HANDED_OVER:
            self._endings.append((place, outcome))
        else:
            self._arrive(place, place, call, outcome)

    def _arrive(self, source: Place, caller: InVariable, call: ir.Call, outcome: _Outcome) -> None:
        """`caller` is any place in the procedure that made the call."""
        if isinstance(outcome, Fate):
            is_inside = outcome is _RETURNED_INSIDE
            self._add(source, InVariable(caller.procedure, call.target, is_inside, caller.entry))
        elif outcome < len(call.arguments):
            self._fill(
                source, InVariable(caller.procedure, call.arguments[outcome], False, caller.entry)
            )

    def _calls_of(self, key: str) -> Iterator[tuple[Procedure, ir.Call]]:
        procedure = self._program.heading(key)
        if procedure.role is Role.LAMBDA or self._is_local:
            return
        hierarchy = self._program.hierarchy
        for name in dict.fromkeys((key, *hierarchy.slots_of(procedure.owner, key))):
            if hierarchy.is_scanned(procedure.owner if name == key else owner_of(name)):
                yield from self._uses.calls(name)


_STEPS: Final[Mapping[type[ir.Instruction], Callable[[Flow, InVariable, Procedure, Any], None]]] = {
    ir.Address: Flow._address,
    ir.Call: Flow._call,
    ir.Copy: Flow._copy,
    ir.Invoke: Flow._invoke,
    ir.Load: Flow._load,
    ir.Opaque: Flow._opaque,
    ir.Return: Flow._return,
    ir.Store: Flow._store,
}


def labelled(groups: Iterable[Iterable[Place]]) -> dict[Place, int]:
    """Gives the places of each group that group's bit."""
    bits: dict[Place, int] = {}
    for number, places in enumerate(groups):
        for place in places:
            bits[place] = bits.get(place, 0) | 1 << number
    return bits


def labels_in(bits: int, labels: Iterable[_Label]) -> list[_Label]:
    return [label for number, label in enumerate(labels) if bits >> number & 1]


def places_of(values: Iterable[Value]) -> list[InVariable]:
    return [InVariable(value.procedure, value.variable) for value in values]


def _reverse_postorder(
    starts: Iterable[Place], following: Mapping[Place, Sequence[Place]]
) -> list[Place]:
    """Each place comes before those that it leads to, but for cycles."""
    finished, seen = list[Place](), set[Place]()
    path: list[tuple[Place | None, Iterator[Place]]] = [(None, iter(starts))]
    while path:
        for place in path[-1][1]:
            if place not in seen:
                seen.add(place)
                path.append((place, iter(following.get(place, ()))))
                break
        else:
            if left := path.pop()[0]:
                finished.append(left)
    return finished[::-1]


def _closure(
    starts: Iterable[Place],
    following: Mapping[Place, Sequence[Place]],
    admits: Callable[[Place], bool] | None,
) -> dict[Place, None]:
    found = dict.fromkeys(filter(admits, starts))
    pending = [*found]
    for place in pending:
        for next_place in following.get(place, ()):
            if next_place not in found and (admits is None or admits(next_place)):
                found[next_place] = None
                pending.append(next_place)
    return found
