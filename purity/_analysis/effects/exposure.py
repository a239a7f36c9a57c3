"""Which fields hold data that code outside the scan, or code that cannot be seen, can change."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role, is_key, name_of, owner_of
from purity._analysis.linking.flow import Fate, Flow, InField, InVariable, Place, places_of
from purity._analysis.linking.linker import Linker
from purity._analysis.linking.uses import Value
from purity._analysis.solver.nodes import Origin, Outside
from purity._analysis.solver.summary import Change, Summary
from purity._analysis.solver.units import Unit

_READ_ONLY_VIEWS: Final = "|System.Collections.ObjectModel.ReadOnly"
_VIEW_GETTERS: Final = (".AsReadOnly", "Dictionary`2.get_Keys", "Dictionary`2.get_Values")
_OBJECT: Final = "|System.Object"
_ARRAY: Final = "|System.Array"
_COLLECTORS: Final = tuple(
    f"System.Linq.Enumerable.To{name}" for name in ("Array", "Dictionary", "HashSet", "List")
)
"""Each gives a collection that can be changed, as an array can."""
_VALUE_TYPE: Final = "|System.ValueType"


class Mutability:
    """Says which types let an object's holder change it, or something in it, without a cast."""

    def __init__(self, units: Mapping[str, Unit], linker: Linker) -> None:
        self._linker = linker
        self._written: set[str] = set()
        """The types whose objects some public member changes."""
        self._overridden: set[str] = set()
        """The types that declare a member whose override, in some subtype, changes the object."""
        self._parts: dict[str, set[str]] = {}
        """For each type, the types of the parts that its members give out."""
        self._known: dict[str, bool] = {}
        for key, unit in units.items():
            procedure = linker.scanned.get(key)
            if (
                procedure
                and procedure.is_exposed
                and procedure.role is Role.METHOD
                and unit.summary
            ):
                self._note(procedure, unit.summary)
                if unit.is_unfinished:
                    self._written.add(procedure.owner)
                    self._overridden.update(self._declarers(procedure))

    def _note(self, procedure: Procedure, summary: Summary) -> None:
        for node, change in summary.writes:
            number = node.root.number
            is_argument = (
                node.root.origin is Origin.PARAMETER and not procedure.formals[number].is_receiver
            )
            if (
                is_argument
                and change is Change.MUTATE
                and not node.path
                and not node.is_deep
                and procedure.parameter_types
            ):
                self._written.update(
                    filter(self._linker.hierarchy.is_scanned, [procedure.parameter_types[number]])
                )
        if not (procedure.formals and procedure.formals[0].is_receiver):
            return
        own_depth = int(procedure.formals[0].is_address)
        written = (node for node, change in summary.writes if change is Change.MUTATE)
        # A struct's member changes only the caller's copy, unless it goes further.
        if any(
            _is_this(node) and (node.is_deep or len(node.path) >= 2 * own_depth) for node in written
        ):
            self._written.add(procedure.owner)
            self._overridden.update(self._declarers(procedure))
        returned = [node for node in summary.returns if type(node) is Outside and _is_this(node)]
        if returned:
            is_view = all(map(self._is_read_only, returned))
            for type_ in (procedure.owner, *self._declarers(procedure)):
                self._parts.setdefault(type_, set()).update(procedure.result_types[is_view:])

    def _is_read_only(self, node: Outside) -> bool:
        field = self._linker.fields.get(node.path[-1]) if node.path and not node.is_deep else None
        return field is not None and _changeable_types(field.key, self._linker) != field.types

    def _declarers(self, procedure: Procedure) -> Iterator[str]:
        hierarchy = self._linker.hierarchy
        owners = map(owner_of, hierarchy.slots_of(procedure.owner, procedure.key))
        return filter(hierarchy.is_scanned, owners)

    def of(self, type_: str) -> bool:
        reached, seen = [type_], {type_}
        for holder in reached:
            if self._known.get(holder) or (holder not in self._known and self._has_mutator(holder)):
                self._known[type_] = self._known[holder] = True
                return True
            parts = self._parts_of(holder) - seen if holder not in self._known else set()
            reached += parts
            seen |= parts
        self._known.update(dict.fromkeys(reached, False))
        return False

    def _parts_of(self, type_: str) -> set[str]:
        parts: set[str] = set()
        for outline in map(self._linker.hierarchy.scanned, _lineage(type_, self._linker)):
            for field in outline.fields if outline else ():
                if field.is_exposed and not field.is_static:
                    parts.update(_changeable_types(field.key, self._linker))
            parts |= self._parts.get(outline.key, set()) if outline else set()
        return parts

    def _has_mutator(self, type_: str) -> bool:
        hierarchy, lineage = self._linker.hierarchy, _lineage(type_, self._linker)
        outlines = filter(None, map(hierarchy.scanned, lineage))
        fields = (field for outline in outlines for field in outline.fields if not field.is_static)
        return (
            not self._written.isdisjoint(lineage)
            or not (hierarchy.is_sealed(type_) or self._overridden.isdisjoint(lineage))
            or (_VALUE_TYPE not in lineage and any(field.is_open for field in fields))
            or has_library_mutator(type_, self._linker)
        )


def has_library_mutator(type_: str, linker: Linker) -> bool:
    """Whether a library's member changes its objects, in state that no scanned field names."""
    lineage = _lineage(type_, linker)
    return any(linker.has_mutator(key) for key in lineage if not linker.hierarchy.is_scanned(key))


def _lineage(type_: str, linker: Linker) -> list[str]:
    """A scanned type, with those whose members it inherits."""
    outline, is_interface = linker.hierarchy.scanned(type_), linker.hierarchy.is_interface
    supertypes = (supertype.name for supertype in outline.supertypes) if outline else ()
    return [type_, *(key for key in supertypes if is_interface(key) == is_interface(type_))]


def _is_public(procedure: Procedure) -> bool:
    return procedure.is_exposed and procedure.role is Role.METHOD and not procedure.is_test


def _is_this(node: Outside) -> bool:
    return node.root.origin is Origin.PARAMETER and node.root.number == 0


def changed_unseen(fields: Sequence[str], flow: Flow, linker: Linker) -> set[str]:
    """The fields that outsiders or unseen code can assign, or change by a library's members."""

    def may_be_mutable(field: str) -> bool:
        type_ = linker.fields[field].type
        return linker.hierarchy.is_scanned(type_) or has_library_mutator(type_, linker)

    assignable = {field for field in fields if not linker.fields[field].is_readonly}
    return {
        *(field for field in assignable if linker.fields[field].is_open),
        *filter(linker.doubts.may_touch, assignable),
        *filter(may_be_mutable, filter(linker.doubts.may_reach, fields)),
        *lent_to_unseen_code(assignable, linker),
        *open_to_change(fields, flow, partial(has_library_mutator, linker=linker), linker),
    }


def open_to_change(
    fields: Iterable[str], flow: Flow, is_mutable: Callable[[str], bool], linker: Linker
) -> set[str]:
    """The fields whose objects reach outsiders or unseen code in a form that can be changed."""
    starts = [InField(field) for field in fields]
    flow.follow(starts)

    def is_open(types: tuple[str, ...], is_inside: bool) -> bool:
        return any(map(is_mutable, types[1:] if is_inside else types))

    def is_given_out(place: InVariable) -> bool:
        procedure = linker.program.procedure(place.procedure)
        return _is_public(procedure) and is_open(procedure.result_types, place.is_inside)

    def is_left_outside(place: InVariable) -> bool:
        procedure = linker.program.procedure(place.procedure)
        return _is_public(procedure) and is_open(procedure.types_filled, is_inside=False)

    def is_named_outside(place: Place) -> bool:
        field = linker.fields[place.field] if type(place) is InField else None
        return field is not None and field.is_exposed and is_open(field.types, place.is_inside)

    returns = (*flow.fates[Fate.RETURNED], *flow.fates[Fate.RETURNED_INSIDE])
    exits = (
        *filter(is_given_out, returns),
        *filter(is_left_outside, flow.left_in_arguments),
        *filter(is_named_outside, flow.successors),
    )
    given_out = {*flow.leading_to(exits)}
    handed_over = {*flow.leading_to(flow.fates[Fate.HANDED_OVER])}
    found, containers = set(), []
    for start in starts:
        is_at_large = start in given_out or start in handed_over
        types = _changeable_types(start.field, linker) if is_at_large else ()
        if not is_open(types, is_inside=False):
            continue
        if (
            start in given_out
            or linker.hierarchy.is_scanned(types[0])
            or is_open(types, is_inside=True)
        ):
            found.add(start.field)
        else:
            containers.append(start)
    # Handing over an element that cannot change does its container no harm.
    wholes = Flow(linker.program, with_parts=False)
    wholes.follow(containers)
    handed_over = {*wholes.leading_to(wholes.fates[Fate.HANDED_OVER])}
    return found | {start.field for start in containers if start in handed_over}


def open_to_casts(
    fields: Iterable[str], is_mutable: Callable[[str], bool], linker: Linker
) -> set[str]:
    """Those whose mutable objects outsiders get as `object` or an interface, and can cast back."""
    uses, hierarchy = linker.program.uses, linker.hierarchy

    def hides(types: tuple[str, ...]) -> bool:
        return any(type_ == _OBJECT or hierarchy.is_interface(type_) for type_ in types[:1])

    def is_exit(place: Place) -> bool:
        if isinstance(place, InField):
            field = linker.fields[place.field]
            return field.is_exposed and not place.is_inside and hides(field.types)
        procedure = linker.program.procedure(place.procedure)
        return (
            place in flow.fates[Fate.RETURNED]
            and _is_public(procedure)
            and hides(procedure.result_types)
        )

    def is_unwrapped(place: Place) -> bool:
        if type(place) is not InVariable or place.procedure not in uses.procedures:
            return True
        makers = uses.definitions(Value(place.procedure, place.variable))
        return not (makers and all(map(_is_read_only, makers)))

    starts = [
        InField(field) for field in fields if any(map(is_mutable, _classes_in(field, linker)))
    ]
    flow = Flow(linker.program, with_parts=False)
    flow.follow(starts)
    reaching = {*flow.leading_to(filter(is_exit, flow.successors), is_unwrapped)}
    return {start.field for start in starts if start in reaching}


def _classes_in(field: str, linker: Linker) -> Iterator[str]:
    """The types of a field's own object: as it is declared, and as scanned code makes it."""
    uses, types = linker.program.uses, _changeable_types(field, linker)
    if types != linker.fields[field].types:
        return
    yield from types[:1]
    for store in uses.index.stores.get(field, ()):
        for made in uses.definitions(store) if store.variable != ir.NOTHING else ():
            if type(made) is ir.New and is_key(made.type):
                yield made.type
            elif _is_collection(made):
                yield _ARRAY


def lent_to_unseen_code(fields: Container[str], linker: Linker) -> set[str]:
    """The fields that unseen code gets by `ref`, and so may assign."""
    addresses = linker.program.uses.index.addresses
    lent = {field: places_of(addresses[field]) for field in addresses if field in fields}
    flow = Flow(linker.program, with_parts=False)
    flow.follow(place for places in lent.values() for place in places)
    reaching = {*flow.leading_to(flow.fates[Fate.HANDED_OVER])}
    return {field for field, places in lent.items() if not reaching.isdisjoint(places)}


def _changeable_types(field: str, linker: Linker) -> tuple[str, ...]:
    """The types through which a field's objects could be changed.

    An empty collection has none, and a read-only view only those of its elements.
    """
    uses, outline = linker.program.uses, linker.fields[field]
    stores = uses.index.stores.get(field, ()) if outline.is_readonly else ()
    makers = [made for store in stores for made in uses.definitions(store)]
    if makers and all(map(_is_empty, makers)):
        return ()
    return outline.types[1:] if makers and all(map(_is_read_only, makers)) else outline.types


def _is_collection(made: ir.Instruction) -> bool:
    if type(made) is ir.Call:
        return name_of(made.callee) in _COLLECTORS
    return type(made) is ir.New and made.is_array


def _is_empty(made: ir.Instruction) -> bool:
    if type(made) is ir.Call:
        return name_of(made.callee) == "System.Array.Empty"
    return type(made) is ir.New and made.is_empty


def _is_read_only(made: ir.Instruction) -> bool:
    if type(made) is ir.Call:
        is_view = made.callee.startswith("|") and name_of(made.callee).endswith(_VIEW_GETTERS)
        return is_view or owner_of(made.callee).startswith(_READ_ONLY_VIEWS)
    return type(made) is ir.New and made.type.startswith(_READ_ONLY_VIEWS)
