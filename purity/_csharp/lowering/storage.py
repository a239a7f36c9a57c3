"""Decides, before a member is lowered, where each variable lives and what each lambda captures."""

from collections.abc import Callable
from enum import Enum, auto
from operator import attrgetter
from typing import Any, Final

from msgspec import Struct

from purity._csharp.binding import bound
from purity._csharp.binding.walk import PARTS
from purity._csharp.library import layout
from purity._csharp.library.conventions import formals_of
from purity._csharp.lowering.aliases import lent_places
from purity._csharp.symbols.members import Method, RefKind

_CALLS: Final = frozenset((bound.Call, bound.Invoke, bound.New, bound.PropertyAccess))


class Storage(Enum):
    VERSIONED = auto()
    """Each assignment makes a new IR variable, so that a reassignment forgets the old value."""
    SINGLE = auto()
    """One IR variable holds every value that it ever has."""
    INDIRECT = auto()
    """The IR variable holds its address."""


class Scope(Struct):
    """What one function says directly, apart from the lambdas within it."""

    parent: bound.Function | None
    nodes: list[bound.Node] = []
    """Without the constants."""
    used: dict[bound.Local, None] = {}
    lambdas: dict[bound.Function, None] = {}
    captures: dict[bound.Local, None] = {}
    has_labels: bool = False
    has_loops: bool = False


class StoragePlan:
    def __init__(self, root: bound.Function, this: bound.Local) -> None:
        self.this = this
        self.scopes = {root: Scope(None)}
        self._changed_in: dict[bound.Local, set[bound.Function]] = {}
        self._addressed: set[bound.Local] = set()
        self._owners: dict[bound.Local, bound.Function] = {this: root}
        self._captured: set[bound.Local] = set()
        # Breadth first, so that a local function's parent is the function that declares it.
        functions = [root]
        for function in functions:
            self._survey(function)
            for nested in self.scopes[function].lambdas:
                if nested not in self.scopes:
                    self.scopes[nested] = Scope(function)
                    functions.append(nested)
        if len(functions) > 1:
            self._find_captures()

    def adopt(self, function: bound.Function) -> None:
        """Admits a function made during lowering, which shares no variable with the others."""
        self.scopes[function] = Scope(None)

    def is_assigned(self, local: bound.Local) -> bool:
        return local in self._changed_in

    def storage(self, local: bound.Local, function: bound.Function) -> Storage:
        if local.ref_kind is RefKind.REF or local in self._addressed:
            return Storage.INDIRECT
        if local in self._captured:
            shared = self._changed_in.get(local, set()) - {self._owners[local]}
            return Storage.INDIRECT if shared else Storage.SINGLE
        if local.ref_kind is RefKind.OUT or self.scopes[function].has_labels:
            return Storage.SINGLE
        return Storage.VERSIONED

    def _survey(self, function: bound.Function) -> None:
        scope = self.scopes[function]
        seen: set[bound.Node] = set()
        nodes, used = scope.nodes, scope.used
        pending: list[Any] = [function.body]  # The checker cannot narrow them by `kind`.
        while pending:
            node = pending.pop()
            kind = type(node)
            if kind is bound.Constant or node is None or node in seen:
                continue
            seen.add(node)
            nodes.append(node)
            if kind is bound.Variable:
                used[node.local] = None
            elif kind in _INERT:
                pending += PARTS[kind](node)
            elif kind is bound.This:
                used[self.this] = None
            elif kind is bound.Lambda:
                scope.lambdas[node.function] = None
            elif kind is bound.Label:
                scope.has_labels = True
            elif kind is bound.Loop:
                scope.has_loops = True
                pending += node.parts
            else:
                changed = _CHANGES.get(kind)
                if changed and (place := changed(node)):
                    self._note_change(node, place, function)
                for lent in lent_places(node) if kind in _CALLS else ():
                    # An `in` parameter is never assigned, and has an address of its own kind.
                    if (local := _containing_variable(lent)) and local.ref_kind is not RefKind.IN:
                        self._addressed.add(local)
                pending += PARTS[kind](node)

    def _note_change(self, node: bound.Node, place: bound.Node, function: bound.Function) -> None:
        if local := _containing_variable(place):
            self._changed_in.setdefault(local, set()).add(function)
            if _needs_lasting_address(node):
                self._addressed.add(local)

    def _find_captures(self) -> None:
        for function in self.scopes:
            self._owners.update(dict.fromkeys(function.parameters, function))
        for function, scope in self.scopes.items():
            for local in scope.used:
                owner = self._owners.setdefault(local, function)
                self._owners[local] = self._common_ancestor(owner, function)
        grew = True
        while grew:
            grew = False
            for function, scope in reversed(self.scopes.items()):
                inner = (local for each in scope.lambdas for local in self.scopes[each].captures)
                for local in (*scope.used, *inner):
                    if self._owners[local] is not function and local not in scope.captures:
                        scope.captures[local] = None
                        self._captured.add(local)
                        grew = True

    def _common_ancestor(self, one: bound.Function, other: bound.Function) -> bound.Function:
        if one is other:
            return one
        around_other = self._outwards(other)
        return next(each for each in self._outwards(one) if each in around_other)

    def _outwards(self, function: bound.Function) -> list[bound.Function]:
        chain = [function]
        while parent := self.scopes[chain[-1]].parent:
            chain.append(parent)
        return chain


def _needs_lasting_address(change: bound.Node) -> bool:
    """Whether the variable must live at an address, since copying it in and out would not do."""
    match change:
        case bound.Assign():
            return change.rebinds and isinstance(change.place, bound.Variable)
        case bound.AddressOf():
            return not change.is_out
    return isinstance(change, bound.Convert)


def _receiver_by_address(node: bound.Call | bound.PropertyAccess) -> bound.Node | None:
    member = node.method if isinstance(node, bound.Call) else node.property
    if member.is_static or not member.owner.is_value_type:
        return None
    methods = (member,) if isinstance(member, Method) else member.accessors
    is_needed = any(formals_of(each.definition)[0].is_address for each in methods)
    return node.receiver if is_needed else None


_CHANGES: Final[dict[type[bound.Node], Callable[[Any], bound.Node | None]]] = {
    bound.AddressOf: attrgetter("place"),
    bound.Assign: attrgetter("place"),
    bound.Call: _receiver_by_address,
    bound.Convert: lambda node: node.operand if layout.is_inline_array(node.operand.type) else None,
    bound.PropertyAccess: _receiver_by_address,
}
"""The place, if any, that each class of node may change."""
_INERT: Final = frozenset(PARTS).difference(
    _CHANGES, _CALLS, (bound.This, bound.Lambda, bound.Label, bound.Loop)
)
"""The classes of node that matter only by their parts."""


def _containing_variable(place: bound.Node | None) -> bound.Local | None:
    """The variable that a place is, or is a part of by way of structs."""
    while place and type(place) is not bound.Variable:
        if type(place) is bound.FieldAccess:
            place = place.receiver if place.field.owner.is_value_type else None
        elif type(place) is bound.PropertyAccess:
            place = place.receiver if place.property.owner.is_value_type else None
        elif type(place) is bound.Element and layout.is_inline_array(place.container.type):
            place = place.container
        else:
            return None
    return place.local if type(place) is bound.Variable else None
