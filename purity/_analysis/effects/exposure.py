"""Which fields hold data that code outside the scan, or code that cannot be seen, can change."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import Final

from purity._analysis.effects.mutability import HeldTypes, is_read_only
from purity._analysis.ir.program import Procedure, Role
from purity._analysis.linking.flow import Fate, Flow, InField, InVariable, Place, places_of
from purity._analysis.linking.program import Program
from purity._analysis.linking.unseen_uses import Doubts
from purity._analysis.linking.uses import Value

_OBJECT: Final = "|System.Object"


class Exposure:
    def __init__(
        self, program: Program, caches: Collection[str], has_mutator: Callable[[str], bool]
    ) -> None:
        self.types: Final = HeldTypes(program, has_mutator)
        self.doubts: Final = Doubts(program.uses.ledger)
        self.parts: Final = Flow(program, with_parts=True, caches=caches)
        """With `wholes`, the flows that all questions about statics and caches share."""
        self.wholes: Final = Flow(program, with_parts=False, caches=caches)
        self._program, self._fields = program, program.fields
        self._has_library_mutator = cache(self.types.has_library_mutator)

    def changed_unseen(self, fields: Sequence[str]) -> set[str]:
        """The fields that outsiders or unseen code can assign, or change by a library's members."""

        def may_be_mutable(field: str) -> bool:
            type_ = self._fields[field].type
            return self._program.hierarchy.is_scanned(type_) or self._has_library_mutator(type_)

        assignable = [field for field in fields if not self._fields[field].is_readonly]
        return {
            *(field for field in assignable if self._fields[field].is_open),
            *filter(self.doubts.may_touch, assignable),
            *filter(may_be_mutable, filter(self.doubts.may_reach, fields)),
            *self._lent_to_unseen_code(assignable),
            *self.open_to_change(fields, self._has_library_mutator),
        }

    def open_to_change(self, fields: Iterable[str], is_mutable: Callable[[str], bool]) -> set[str]:
        """The fields whose objects reach outsiders or unseen code in a form that can be changed."""
        flow, heading = self.parts, self._program.heading
        starts = [InField(field) for field in fields]
        flow.follow(starts)

        def is_open(types: tuple[str, ...], is_inside: bool) -> bool:
            return any(map(is_mutable, types[1:] if is_inside else types))

        def is_given_out(place: InVariable) -> bool:
            procedure = heading(place.procedure)
            return _is_public(procedure) and is_open(procedure.result_types, place.is_inside)

        def is_left_outside(place: InVariable) -> bool:
            procedure = heading(place.procedure)
            return _is_public(procedure) and is_open(procedure.types_filled, is_inside=False)

        def is_named_outside(place: InField) -> bool:
            field = self._fields[place.field]
            return field.is_exposed and is_open(field.types, place.is_inside)

        returns = (*flow.fates[Fate.RETURNED], *flow.fates[Fate.RETURNED_INSIDE])
        exits: tuple[Place, ...] = (
            *filter(is_given_out, returns),
            *filter(is_left_outside, flow.left_in_arguments),
            *filter(is_named_outside, flow.fields),
        )
        given_out = flow.leading_to(exits)
        handed_over = flow.leading_to(flow.fates[Fate.HANDED_OVER])
        found, containers = set(), []
        for start in starts:
            is_at_large = start in given_out or start in handed_over
            types = self.types.changeable_in(start.field) if is_at_large else ()
            if not is_open(types, is_inside=False):
                continue
            is_scanned = self._program.hierarchy.is_scanned(types[0])
            if start in given_out or is_scanned or is_open(types, is_inside=True):
                found.add(start.field)
            else:
                containers.append(start)
        # Handing over an element that cannot change does its container no harm.
        return found | {
            start.field for start in self._handed_over(containers) if type(start) is InField
        }

    def _handed_over(self, starts: Sequence[Place]) -> list[Place]:
        """The starts whose very objects reach unseen code."""
        self.wholes.follow(starts)
        reaching = self.wholes.leading_to(self.wholes.fates[Fate.HANDED_OVER] if starts else ())
        return [start for start in starts if start in reaching]

    def open_to_casts(self, fields: Iterable[str], is_mutable: Callable[[str], bool]) -> set[str]:
        """Those whose mutable objects outsiders get as `object` or an interface, to cast back."""
        uses, hierarchy, flow = self._program.uses, self._program.hierarchy, self.wholes

        def hides(types: tuple[str, ...]) -> bool:
            return any(type_ == _OBJECT or hierarchy.is_interface(type_) for type_ in types[:1])

        def is_named_vaguely(place: InField) -> bool:
            field = self._fields[place.field]
            return field.is_exposed and not place.is_inside and hides(field.types)

        def is_returned_vaguely(place: InVariable) -> bool:
            procedure = self._program.heading(place.procedure)
            return _is_public(procedure) and hides(procedure.result_types)

        def is_unwrapped(place: Place) -> bool:
            if type(place) is not InVariable or not uses.has(place.procedure):
                return True
            makers = uses.definitions(Value(place.procedure, place.variable))
            return not (makers and all(map(is_read_only, makers)))

        classes_in = self.types.classes_in
        starts = [InField(field) for field in fields if any(map(is_mutable, classes_in(field)))]
        flow.follow(starts)
        exits: tuple[Place, ...] = (
            *filter(is_named_vaguely, flow.fields),
            *filter(is_returned_vaguely, flow.fates[Fate.RETURNED]),
        )
        reaching = flow.leading_to(exits, is_unwrapped)
        return {start.field for start in starts if start in reaching}

    def _lent_to_unseen_code(self, fields: Iterable[str]) -> set[str]:
        """The fields that unseen code gets by `ref`, and so may assign."""
        addresses = self._program.uses.addresses
        lent: dict[Place, str] = {
            place: field for field in fields for place in places_of(addresses(field))
        }
        return {lent[place] for place in self._handed_over([*lent])}


def _is_public(procedure: Procedure) -> bool:
    return procedure.is_exposed and procedure.role is Role.METHOD and not procedure.is_test
