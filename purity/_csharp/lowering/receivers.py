"""Chooses how a virtual call is dispatched, from the static type of its receiver."""

from purity._analysis.ir.instructions import Dispatch
from purity._csharp.library import layout
from purity._csharp.library.models import COMPARERS
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import NamedType, Type, TypeParameter


def dispatch_for(method: Method, receiver_type: Type) -> tuple[Dispatch, Type | None]:
    if layout.is_named(method.owner, *COMPARERS) and layout.is_library_interface(receiver_type):
        return Dispatch.BY_TYPE, None
    if layout.is_object(method.owner):
        return dispatch_on_value(receiver_type)
    if isinstance(receiver_type, TypeParameter):
        owner = method.owner.definition
        bounds = (each for each in receiver_type.bounds if isinstance(each, NamedType))
        narrowest = (each for each in bounds if owner in each.definition.ancestors)
        return Dispatch.VIRTUAL, next(narrowest, method.owner)
    return Dispatch.VIRTUAL, receiver_type


def dispatch_on_value(type_: Type | None) -> tuple[Dispatch, Type | None]:
    """How the members that every object has are dispatched on a value of this static type."""
    if isinstance(type_, TypeParameter):
        bounds = (each for each in type_.bounds if isinstance(each, NamedType))
        scanned = next((each for each in bounds if each.definition.is_source), None)
        return (Dispatch.VIRTUAL, scanned) if scanned else (Dispatch.BY_TYPE, None)
    if type_ is None or layout.is_object(type_) or layout.is_library_interface(type_):
        return Dispatch.BY_TYPE, None
    return Dispatch.VIRTUAL, type_
