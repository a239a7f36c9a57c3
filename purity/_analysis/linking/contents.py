"""Finds what scanned code shows a field to hold, where the field's type hides it.

`ToString` on an `object`, enumerating an `IEnumerable` and comparing with an `IComparer` are
dispatched on the tokens that travel with a value, and an old object has none. So a read of such a
field is given tokens: of the types that are stored in it, and of the comparers that its collection
was made with.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from operator import methodcaller
from typing import Final, NamedTuple

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import Protocol, TypeRef
from purity._analysis.ir.program import (
    FieldOutline,
    Procedure,
    Role,
    TypeOutline,
    name_of,
    owner_of,
    simple_name_of,
)
from purity._analysis.linking.flow import (
    Flow,
    InField,
    InVariable,
    Place,
    labelled,
    labels_in,
    places_of,
)
from purity._analysis.linking.hierarchy import Hierarchy
from purity._analysis.linking.program import Program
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
    def __init__(self, program: Program, flow: Flow) -> None:
        self._program = program
        self.shown: dict[str, dict[Content, None]] = {}
        """What each field holds, by its key or that of a scanned class that is a collection."""
        self.outlines: dict[str, TypeOutline] = {}
        """A type for each lambda that is made into a comparer, under the lambda's key."""
        self._flow = flow
        self._note_stored_types()
        sources = self._sources()
        for in_tests in (False, True):
            made = {name: starts for (name, test), starts in sources.items() if test is in_tests}
            self._trace_comparers(made, self._admits(in_tests))
        tokens = (content.token for shown in self.shown.values() for content in shown)
        self.has_kept_comparers = any(token.name == KEEPS for token in tokens)

    def _note_stored_types(self) -> None:
        """Notes the types that a member converts and then stores in a field of a vague type.

        The types of arguments are left to each caller.
        """
        uses, hierarchy = self._program.uses, self._program.hierarchy
        flow = Flow(self._program, with_parts=False, is_local=True)
        for key in uses.ledger.survey(partial(_may_store_type, self._program.fields, hierarchy)):
            procedure = uses.ledger[key]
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
        hidden = types[1:] if place.is_inside else types[:1]
        return any(_is_vague(type_, self._program.hierarchy) for type_ in hidden)

    def _sources(self) -> dict[tuple[str, bool], list[Place]]:
        """Where each comparer is made or converted. Tests' own are kept apart."""
        uses, found = self._program.uses, dict[tuple[str, bool], list[Place]]()
        for name in sorted(self._program.hierarchy.scanned_with(Protocol.COLLATE)):
            for start in places_of((*uses.objects(name), *uses.tokens(name))):
                found.setdefault((name, uses.heading(start.procedure).is_test), []).append(start)
        factories = uses.callees(methodcaller("startswith", _FACTORIES))
        for procedure, call in (site for factory in factories for site in uses.calls(factory)):
            for argument in call.arguments:
                for made in uses.definitions(Value(procedure.key, argument)):
                    if type(made) is ir.Closure:
                        self.outlines[made.procedure] = _outline_of_lambda(made.procedure)
                        start = InVariable(procedure.key, call.target)
                        found.setdefault((made.procedure, procedure.is_test), []).append(start)
        return found

    def _trace_comparers(
        self, made: Mapping[str, list[Place]], admits: Callable[[Place], bool] | None
    ) -> None:
        """All are followed at once, each as a bit."""
        comparers = [*map(TypeRef, made)]
        keeps = [TypeRef(KEEPS, (comparer,)) for comparer in comparers]
        sources, collections = labelled(made.values()), dict[Place, int]()
        with_comparer, with_collection = dict[Place, int](), dict[Place, int]()
        while reaching := self._flow.spread(sources, with_comparer, admits):
            self._show_all(reaching, comparers)
            for place, bits in _wholes(reaching):
                for collection in self._made_with(place, bits, keeps):
                    collections[collection] = collections.get(collection, 0) | bits
            while reaching := self._flow.spread(collections, with_collection, admits):
                self._show_all(reaching, keeps)
                for place, bits in _wholes(reaching):
                    for member, result in self._results_of(place):
                        starts = sources if _gives_comparer(member) else collections
                        starts[result] = starts.get(result, 0) | bits

    def _show_all(self, reaching: Mapping[Place, int], tokens: Sequence[TypeRef]) -> None:
        for place, bits in reaching.items():
            if type(place) is InField:
                for token in labels_in(bits, tokens):
                    self._show(place.field, Content(token, place.is_inside))

    def _made_with(self, comparer: InVariable, bits: int, keeps: list[TypeRef]) -> Iterator[Place]:
        """The collections that the library makes when it is handed a comparer."""
        for procedure, call in self._library_calls(comparer):
            if not name_of(call.callee).endswith(".#ctor"):
                yield InVariable(procedure.key, call.target)
            elif procedure.role is Role.CONSTRUCTOR and call.on_this:
                yield from self._instances(procedure.owner, labels_in(bits, keeps))
            else:
                yield InVariable(procedure.key, call.arguments[0])

    def _instances(self, collection: str, keeps: list[TypeRef]) -> Iterator[Place]:
        """Notes that a scanned class gives its base class a comparer, and finds its objects."""
        hierarchy, uses = self._program.hierarchy, self._program.uses
        for type_ in (collection, *hierarchy.scanned_subtypes(collection)):
            for token in keeps:
                self._show(type_, Content(token))
        for key in uses.members[collection]:
            for caller, call in uses.calls(key) if ".#ctor" in key else ():
                yield InVariable(caller.key, call.arguments[0])

    def _results_of(self, collection: InVariable) -> Iterator[tuple[Procedure, Place]]:
        """Its own members that give its comparer, or what shares it: `Keys`, or a changed copy."""
        for procedure, call in self._library_calls(collection):
            if call.is_static or call.arguments[0] != collection.variable:
                continue
            member = self._program.procedure(call.callee)
            if _gives_comparer(member) or not _gives_element(member):
                yield member, InVariable(procedure.key, call.target, entry=collection.entry)

    def _library_calls(self, place: InVariable) -> Iterator[tuple[Procedure, ir.Call]]:
        """The calls of library members, in scanned code, that are given this variable."""
        if not self._program.uses.has(place.procedure):
            return
        procedure = self._program.uses.heading(place.procedure)
        for call in self._program.uses.mentioning(procedure, place.variable):
            is_library = type(call) is ir.Call and call.callee.startswith("|")
            if is_library and type(call) is ir.Call and place.variable in call.arguments:
                yield procedure, call

    def _admits(self, is_test: bool) -> Callable[[Place], bool] | None:
        """What a test stores in production code's fields does not count against that code."""
        outline = self._program.hierarchy.outline

        def admits(place: Place) -> bool:
            owner = outline(owner_of(place.field)) if type(place) is InField else None
            return owner is None or owner.is_test

        return admits if is_test else None

    def _show(self, holder: str, content: Content) -> None:
        self.shown.setdefault(holder, {})[content] = None


def _gives_comparer(model: Procedure) -> bool:
    """The base library names all such properties alike: `Comparer`, `KeyComparer`."""
    name = simple_name_of(model.key)
    return name.startswith("get_") and name.endswith("Comparer")


def _gives_element(model: Procedure) -> bool:
    """Whether a library's member makes nothing, and returns other than its own object."""
    kinds = {type(step) for step in model.instructions}
    returned = [step.source for step in model.instructions if type(step) is ir.Return]
    return kinds.isdisjoint((ir.New, ir.Copy, ir.Opaque)) and 0 not in returned


def _wholes(reaching: Mapping[Place, int]) -> Iterator[tuple[InVariable, int]]:
    """The variables that hold the very objects, and not containers of them."""
    for place, bits in reaching.items():
        if type(place) is InVariable and not place.is_inside:
            yield place, bits


def _is_vague(type_: str, hierarchy: Hierarchy) -> bool:
    return type_ == _OBJECT or (type_.startswith("|") and hierarchy.is_interface(type_))


def _may_store_type(
    fields: Mapping[str, FieldOutline], hierarchy: Hierarchy, procedure: Procedure
) -> Iterator[str]:
    """Its key, if it both converts a scanned type and uses a field of a vague one."""
    code = procedure.instructions
    tokens = (step for step in code if type(step) is ir.TypeToken)
    if ir.TypeToken in map(type, code) and any(hierarchy.is_scanned(t.type.name) for t in tokens):
        names = (step.field for step in code if isinstance(step, ir.Load | ir.Static | ir.Store))
        types = {type_ for field in filter(None, map(fields.get, names)) for type_ in field.types}
        if any(_is_vague(type_, hierarchy) for type_ in types):
            yield procedure.key


def _outline_of_lambda(key: str) -> TypeOutline:
    implementations: dict[str, tuple[str, ...]] = dict.fromkeys(sorted(COMPARER_MEMBERS), (key,))
    supertypes = tuple(
        TypeRef(name) for name in dict.fromkeys(map(owner_of, _ORDERING + _EQUALITY))
    )
    return TypeOutline(
        key, supertypes, implementations, is_source=True, is_sealed=True, is_abstract=False
    )
