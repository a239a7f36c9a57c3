"""Finds what scanned code shows a field to hold, where the field's type hides it.

`ToString` on an `object`, enumerating an `IEnumerable` and comparing with an `IComparer` are
dispatched on the tokens that travel with a value, and an old object has none. So a read of such a
field is given tokens: of the types that are stored in it, and of the comparers that its collection
was made with.
"""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import Protocol, TypeRef
from purity._analysis.ir.program import Procedure, Role, TypeOutline, name_of, owner_of
from purity._analysis.linking.flow import Flow, InField, InVariable, Place, Program
from purity._analysis.linking.uses import Value

_OBJECT: Final = "|System.Object"
_ORDERING: Final = (
    "|M:System.Collections.Generic.IComparer`1.Compare(`0,`0)",
    "|M:System.Collections.Generic.Comparer`1.Compare(`0,`0)",
    "|M:System.Collections.IComparer.Compare(System.Object,System.Object)",
)
_EQUALITY: Final = tuple(
    f"|M:System.Collections.{member}"
    for member in (
        "Generic.IEqualityComparer`1.Equals(`0,`0)",
        "Generic.IEqualityComparer`1.GetHashCode(`0)",
        "Generic.EqualityComparer`1.Equals(`0,`0)",
        "Generic.EqualityComparer`1.GetHashCode(`0)",
        "IEqualityComparer.Equals(System.Object,System.Object)",
        "IEqualityComparer.GetHashCode(System.Object)",
    )
)
COMPARER_MEMBERS: Final = frozenset((*_ORDERING, *_EQUALITY, Protocol.COLLATE.value))
_FACTORIES: Final = (
    "|M:System.Collections.Generic.Comparer`1.Create(",
    "|M:System.Collections.Generic.EqualityComparer`1.Create(",
)
KEEPS: Final = "$keeps"
"""Names the token of a collection. Its one type argument is the collection's comparer."""


class Content(NamedTuple):
    token: TypeRef
    is_inside: bool = False
    """Whether it describes the elements, at any depth."""


class Contents:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.shown: dict[str, dict[Content, None]] = {}
        """What each field holds, by its key or that of a scanned class that is a collection."""
        self.outlines: dict[str, TypeOutline] = {}
        """A type for each lambda that is made into a comparer, under the lambda's key."""
        self._comparers = Flow(program, with_parts=False)
        self._collections = Flow(program, with_parts=False)
        self._constructors: dict[str, list[str]] = {}
        """The constructors that scanned code calls, by the key of their type."""
        for key in program.uses.index.calls:
            if ".#ctor" in key:
                self._constructors.setdefault(owner_of(key), []).append(key)
        self._note_stored_types()
        for (name, is_test), starts in self._sources().items():
            self._trace_comparer(TypeRef(name), starts, is_test)
        tokens = (content.token for shown in self.shown.values() for content in shown)
        self.has_kept_comparers = any(token.name == KEEPS for token in tokens)

    def _note_stored_types(self) -> None:
        """Notes the types that a member converts and then stores in a field of a vague type.

        The types of arguments are left to each caller.
        """
        uses, hierarchy = self._program.uses, self._program.hierarchy
        vague = [
            key
            for key, field in self._program.fields.items()
            if any(map(self._is_vague, field.types))
        ]
        values = (
            value
            for key in vague
            for found in (uses.index.stores, uses.index.reads)
            for value in found.get(key, ())
        )
        flow = Flow(self._program, with_parts=False, is_local=True)
        for key in dict.fromkeys(value.procedure for value in values):
            procedure = uses.procedures[key]
            converted: dict[str, list[Place]] = {}
            for made in procedure.instructions:
                if type(made) is ir.TypeToken and hierarchy.is_scanned(made.type.name):
                    converted.setdefault(made.type.name, []).append(InVariable(key, made.target))
            for type_, starts in converted.items():
                flow.follow(starts)
                for place in flow.reached_from(starts, self._admits(procedure.is_test)):
                    if type(place) is InField and self._hides_type(place):
                        self._show(place.field, Content(TypeRef(type_), place.is_inside))

    def _hides_type(self, place: InField) -> bool:
        types = self._program.fields[place.field].types
        return any(map(self._is_vague, types[1:] if place.is_inside else types[:1]))

    def _is_vague(self, type_: str) -> bool:
        return type_ == _OBJECT or (
            type_.startswith("|") and self._program.hierarchy.is_interface(type_)
        )

    def _sources(self) -> dict[tuple[str, bool], list[Place]]:
        """Where each comparer is made or converted. Tests' own are kept apart."""
        uses, found = self._program.uses, dict[tuple[str, bool], list[Place]]()
        classes = self._program.hierarchy.scanned_with(Protocol.COLLATE)
        for procedure in uses.procedures.values() if classes else ():
            for made in procedure.instructions:
                if type(made) is ir.New or type(made) is ir.TypeToken:
                    name = made.type if isinstance(made.type, str) else made.type.name
                    if name in classes:
                        start = InVariable(procedure.key, made.target)
                        found.setdefault((name, procedure.is_test), []).append(start)
        factories = (calls for key, calls in uses.index.calls.items() if key.startswith(_FACTORIES))
        for procedure, call in (site for calls in factories for site in calls):
            for argument in call.arguments:
                for made in uses.definitions(Value(procedure.key, argument)):
                    if type(made) is ir.Closure:
                        self.outlines[made.procedure] = _outline_of_lambda(made.procedure)
                        start = InVariable(procedure.key, call.target)
                        found.setdefault((made.procedure, procedure.is_test), []).append(start)
        return found

    def _trace_comparer(self, comparer: TypeRef, starts: list[Place], is_test: bool) -> None:
        admits, keeps = self._admits(is_test), TypeRef(KEEPS, (comparer,))
        self._comparers.follow(starts)
        collections: dict[Place, None] = {}
        for place in self._comparers.reached_from(starts, admits):
            if type(place) is InField:
                self._show(place.field, Content(comparer, place.is_inside))
            elif type(place) is InVariable and not place.is_inside:
                collections |= dict.fromkeys(self._made_with(place, keeps))
        known = 0
        while len(collections) > known:
            known = len(collections)
            self._collections.follow(collections)
            for place in self._collections.reached_from([*collections], admits):
                if type(place) is InField:
                    self._show(place.field, Content(keeps, place.is_inside))
                elif type(place) is InVariable and not place.is_inside:
                    collections |= dict.fromkeys(self._derived_from(place))

    def _made_with(self, comparer: InVariable, keeps: TypeRef) -> Iterator[Place]:
        """The collections that the library makes when it is handed a comparer."""
        for procedure, call in self._library_calls(comparer):
            if not name_of(call.callee).endswith(".#ctor"):
                yield InVariable(procedure.key, call.target)
            elif procedure.role is Role.CONSTRUCTOR and call.on_this:
                yield from self._instances(procedure.owner, keeps)
            else:
                yield InVariable(procedure.key, call.arguments[0])

    def _instances(self, collection: str, keeps: TypeRef) -> Iterator[Place]:
        """Notes that a scanned class gives its base class a comparer, and finds its objects."""
        hierarchy, uses = self._program.hierarchy, self._program.uses
        for type_ in (collection, *hierarchy.scanned_subtypes(collection)):
            self._show(type_, Content(keeps))
        for key in self._constructors.get(collection, ()):
            for caller, call in uses.index.calls[key]:
                yield InVariable(caller.key, call.arguments[0])

    def _derived_from(self, collection: InVariable) -> Iterator[Place]:
        """What a collection's own members return has its comparer: `Keys`, or a changed copy."""
        for procedure, call in self._library_calls(collection):
            if not call.is_static and call.arguments[0] == collection.variable:
                yield InVariable(procedure.key, call.target, entry=collection.entry)

    def _library_calls(self, place: InVariable) -> Iterator[tuple[Procedure, ir.Call]]:
        """The calls of library members, in scanned code, that are given this variable."""
        procedure = self._program.uses.procedures.get(place.procedure)
        if procedure is None:
            return
        for call in self._program.uses.mentioning(procedure, place.variable):
            is_library = type(call) is ir.Call and call.callee.startswith("|")
            if is_library and type(call) is ir.Call and place.variable in call.arguments:
                yield procedure, call

    def _admits(self, is_test: bool) -> Callable[[Place], bool]:
        """What a test stores in production code's fields does not count against that code."""
        outline = self._program.hierarchy.outline

        def admits(place: Place) -> bool:
            owner = outline(owner_of(place.field)) if is_test and type(place) is InField else None
            return owner is None or owner.is_test

        return admits

    def _show(self, holder: str, content: Content) -> None:
        self.shown.setdefault(holder, {})[content] = None


def _outline_of_lambda(key: str) -> TypeOutline:
    implementations: dict[str, tuple[str, ...]] = dict.fromkeys(sorted(COMPARER_MEMBERS), (key,))
    supertypes = tuple(
        TypeRef(name) for name in dict.fromkeys(map(owner_of, _ORDERING + _EQUALITY))
    )
    return TypeOutline(
        key, supertypes, implementations, is_source=True, is_sealed=True, is_abstract=False
    )
