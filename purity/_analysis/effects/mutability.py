"""Which types let an object's holder change it, or something in it, without a cast."""

from collections.abc import Callable, Iterator
from typing import Final

from purity._analysis.effects.census import Census
from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure, Role, is_key, name_of, owner_of
from purity._analysis.linking.linker import base_key
from purity._analysis.linking.program import Program
from purity._analysis.solver.nodes import Origin, Outside
from purity._analysis.solver.summary import Change
from purity._analysis.solver.units import Unit

_READ_ONLY_VIEWS: Final = "|System.Collections.ObjectModel.ReadOnly"
_VIEW_GETTERS: Final = (".AsReadOnly", "Dictionary`2.get_Keys", "Dictionary`2.get_Values")
_ARRAY: Final = "|System.Array"
_COLLECTORS: Final = tuple(
    f"System.Linq.Enumerable.To{name}" for name in ("Array", "Dictionary", "HashSet", "List")
)
"""Each gives a collection that can be changed, as an array can."""
_VALUE_TYPE: Final = "|System.ValueType"
_WRITTEN: Final = "$written"
"""Said of a type whose objects some public member changes."""
_OVERRIDDEN: Final = "$overridden"
"""Said of one that declares a member whose override, in some subtype, changes the object."""


class HeldTypes:
    """What the code alone shows of types, and of those that fields hold."""

    def __init__(self, program: Program, has_mutator: Callable[[str], bool]) -> None:
        self.fields: Final = program.fields
        self.hierarchy: Final = program.hierarchy
        self._uses, self._has_mutator = program.uses, has_mutator

    def has_library_mutator(self, type_: str) -> bool:
        """Whether a library's member changes its objects, in state that no scanned field names."""
        is_scanned = self.hierarchy.is_scanned
        return any(self._has_mutator(key) for key in self.lineage(type_) if not is_scanned(key))

    def lineage(self, type_: str) -> list[str]:
        """A scanned type, with those whose members it inherits."""
        outline, is_interface = self.hierarchy.scanned(type_), self.hierarchy.is_interface
        supertypes = (supertype.name for supertype in outline.supertypes) if outline else ()
        return [type_, *(key for key in supertypes if is_interface(key) == is_interface(type_))]

    def changeable_in(self, field: str) -> tuple[str, ...]:
        """The types through which a field's objects could be changed.

        An empty collection has none, and a read-only view only those of its elements.
        """
        uses, outline = self._uses, self.fields[field]
        stores = uses.stores(field) if outline.is_readonly else ()
        makers = [made for store in stores for made in uses.definitions(store)]
        if makers and all(map(_is_empty, makers)):
            return ()
        return outline.types[1:] if makers and all(map(is_read_only, makers)) else outline.types

    def classes_in(self, field: str) -> Iterator[str]:
        """The types of a field's own object: as it is declared, and as scanned code makes it."""
        uses, types = self._uses, self.changeable_in(field)
        if types != self.fields[field].types:
            return
        yield from types[:1]
        for store in uses.stores(field):
            for made in uses.definitions(store) if store.variable != ir.NOTHING else ():
                if type(made) is ir.New and is_key(made.type):
                    yield made.type
                elif _is_collection(made):
                    yield _ARRAY


class Mutability:
    """Adds what the summaries of public members show."""

    def __init__(self, census: Census, types: HeldTypes) -> None:
        self._types, self._hierarchy = types, types.hierarchy
        self._changes = {Change.MUTATE, *census.refuted}
        self._said_of = census.ledger.index(self._said_by)
        self._given_out = census.ledger.index(self._given_out_by)
        self._known: dict[str, bool] = {}

    def _is_public(self, procedure: Procedure) -> bool:
        return (
            procedure.is_exposed
            and procedure.role is Role.METHOD
            and self._hierarchy.is_scanned(procedure.owner)
            and base_key(procedure.key) == procedure.key
        )

    def _said_by(self, unit: Unit) -> Iterator[tuple[str, str]]:
        procedure, writes = unit.procedure, unit.summary.writes
        if not ((writes or unit.is_unfinished) and self._is_public(procedure)):
            return
        changes_this = unit.is_unfinished
        for node, change in writes:
            if change not in self._changes or node.root.origin is not Origin.PARAMETER:
                continue
            formal = procedure.formals[node.root.number]
            if formal.is_receiver:
                # A struct's member changes only the caller's copy, unless it goes further.
                changes_this |= node.is_deep or len(node.path) >= 2 * formal.is_address
            elif procedure.parameter_types and not (node.path or node.is_deep):
                type_ = procedure.parameter_types[node.root.number]
                if self._hierarchy.is_scanned(type_):
                    yield type_, _WRITTEN
        if changes_this:
            yield procedure.owner, _WRITTEN
            yield from ((type_, _OVERRIDDEN) for type_ in self._declarers(procedure))

    def _given_out_by(self, unit: Unit) -> Iterator[tuple[str, tuple[tuple[str, ...], ...]]]:
        """For a member that returns parts of its object: their types, and the fields with them."""
        procedure, returns = unit.procedure, unit.summary.returns
        if not (returns and procedure.formals and procedure.formals[0].is_receiver):
            return
        parts = [node for node in returns if type(node) is Outside and _is_this(node)]
        if parts and self._is_public(procedure):
            fields = tuple(
                node.path[-1] if node.path and not node.is_deep else "" for node in parts
            )
            for type_ in (procedure.owner, *self._declarers(procedure)):
                yield type_, (procedure.result_types, fields)

    def _is_view(self, field: str) -> bool:
        outline = self._types.fields.get(field)
        return outline is not None and self._types.changeable_in(field) != outline.types

    def _declarers(self, procedure: Procedure) -> Iterator[str]:
        owners = map(owner_of, self._hierarchy.slots_of(procedure.owner, procedure.key))
        return filter(self._hierarchy.is_scanned, owners)

    def of(self, type_: str) -> bool:
        reached, seen = [type_], {type_}
        for holder in reached:
            if self._known.get(holder) or (holder not in self._known and self._has_mutator(holder)):
                self._known[type_] = self._known[holder] = True
                return True
            parts = self._parts_of(holder) - seen if holder not in self._known else set()
            reached += sorted(parts)
            seen |= parts
        self._known.update(dict.fromkeys(reached, False))
        return False

    def _parts_of(self, type_: str) -> set[str]:
        parts: set[str] = set()
        for outline in filter(None, map(self._hierarchy.scanned, self._types.lineage(type_))):
            for field in outline.fields:
                if field.is_exposed and not field.is_static:
                    parts.update(self._types.changeable_in(field.key))
            for types, fields in self._given_out[outline.key]:
                parts.update(types[all(map(self._is_view, fields)) :])
        return parts

    def _has_mutator(self, type_: str) -> bool:
        hierarchy, lineage = self._hierarchy, self._types.lineage(type_)
        outlines = filter(None, map(hierarchy.scanned, lineage))
        fields = (field for outline in outlines for field in outline.fields if not field.is_static)
        said = {word for key in lineage for word in self._said_of[key]}
        return (
            _WRITTEN in said
            or (_OVERRIDDEN in said and not hierarchy.is_sealed(type_))
            or (_VALUE_TYPE not in lineage and any(field.is_open for field in fields))
            or self._types.has_library_mutator(type_)
        )


def _is_this(node: Outside) -> bool:
    return node.root.origin is Origin.PARAMETER and node.root.number == 0


def _is_collection(made: ir.Instruction) -> bool:
    if type(made) is ir.Call:
        return name_of(made.callee) in _COLLECTORS
    return type(made) is ir.New and made.is_array


def _is_empty(made: ir.Instruction) -> bool:
    if type(made) is ir.Call:
        return name_of(made.callee) == "System.Array.Empty"
    return type(made) is ir.New and made.is_empty


def is_read_only(made: ir.Instruction) -> bool:
    if type(made) is ir.Call:
        is_view = made.callee.startswith("|") and name_of(made.callee).endswith(_VIEW_GETTERS)
        return is_view or owner_of(made.callee).startswith(_READ_ONLY_VIEWS)
    return type(made) is ir.New and made.type.startswith(_READ_ONLY_VIEWS)
