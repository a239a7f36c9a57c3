"""Discards overloads that cannot fit, by their arity and by the outlines of the types alone.

Type inference is costly, and a name may have hundreds of generic overloads, as extension methods
and operators do. Whatever is discarded here would have been rejected anyway.
"""

from __future__ import annotations

from typing import Final

from purity._csharp.binding import index, shapes
from purity._csharp.binding.candidates import Request
from purity._csharp.binding.lambdas import UnboundLambda
from purity._csharp.binding.operands import Pending
from purity._csharp.binding.shapes import UNKNOWN
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Method, Parameter
from purity._csharp.symbols.types import NamedType, Type, TypeParameter, Variance

_WORTHWHILE: Final = 2
_OPAQUE: Final = TypeParameter("", 0)
"""Stands for every type parameter that converts to nothing but itself."""


def sift(methods: tuple[Method, ...], request: Request) -> tuple[Method, ...]:
    if len(methods) == 1:
        return methods
    if len(methods) >= index.MANY:
        methods = by_argument_types(methods, request)
    methods = _with_room(methods, len(request.arguments))
    for position, argument in enumerate(request.arguments):
        if len(methods) < _WORTHWHILE or argument.name is not None:
            break
        value, source = argument.value, argument.value.type
        if type(value) is UnboundLambda and value.syntax.parameters is not None:
            methods = _with_function(methods, position, len(value.syntax.parameters))
        elif type(source) is NamedType and not isinstance(value, Pending):
            methods = _sift(
                methods, position, _outline(source), request.has_receiver and not position
            )
    return methods


def by_argument_types(methods: tuple[Method, ...], request: Request) -> tuple[Method, ...]:
    typed = [
        (argument.name or position, argument.value.type)
        for position, argument in enumerate(request.arguments)
        if argument.value.type and not isinstance(argument.value, Pending)
    ]
    return index.taking(methods, typed, has_receiver=request.has_receiver)


@remembered
def _with_room(methods: tuple[Method, ...], count: int) -> tuple[Method, ...]:
    return tuple([each for each in methods if _has_room(each.parameters, count)])


def _has_room(parameters: tuple[Parameter, ...], count: int) -> bool:
    if count > len(parameters):
        return bool(parameters) and parameters[-1].is_params
    return count >= sum([not (each.is_optional or each.is_params) for each in parameters])


@remembered
def _with_function(methods: tuple[Method, ...], position: int, arity: int) -> tuple[Method, ...]:
    """The methods that may take, at that position, a lambda with so many parameters."""

    def may_take(method: Method) -> bool:
        types = [each.type for each in method.parameters[position : position + 1]]
        signature = shapes.function_signature(types[0]) if types else None
        return signature is None or len(signature.parameters) == arity

    return tuple(filter(may_take, methods))


def _outline(type_: Type) -> Type:
    """Forgets which type parameters occur, so that one answer serves many methods' bodies."""
    if not type_.is_open:
        return type_
    if type(type_) is NamedType:
        return type_.definition.construct(tuple(map(_outline, type_.arguments)))
    return _OPAQUE if type(type_) is TypeParameter and not type_.is_reference_type else UNKNOWN


@remembered
def _sift(
    methods: tuple[Method, ...], position: int, source: Type, is_receiver: bool
) -> tuple[Method, ...]:
    if type(source) is not NamedType or source.definition.has_missing_ancestor:
        return methods
    return tuple([each for each in methods if _may_take(each, position, source, is_receiver)])


def _may_take(method: Method, position: int, source: NamedType, is_receiver: bool) -> bool:
    parameters = method.parameters
    if not method.type_parameters or position >= len(parameters) or parameters[position].is_params:
        return True
    target = parameters[position].type
    if type(target) is not NamedType or _may_be(source, target):
        return True
    if is_receiver or source.definition.is_interface or target.definition.is_interface:
        return False
    return any(
        _may_be(source, each.parameters[0].type)
        for side in (shapes.strip_nullable(source), target)
        for owner in shapes.lineage(side)
        for each in owner.members("op_Implicit")
        if type(each) is Method and each.parameters
    )


def _may_be(source: NamedType, target: Type) -> bool:
    """Whether a built-in conversion might exist, for some choice of the type parameters."""
    if type(target) is not NamedType or not target.arguments:
        return True
    if target.nullable_underlying or target.tuple_elements or shapes.span_element(target):
        return not target.tuple_elements or len(source.tuple_elements) == len(target.tuple_elements)
    found = shapes.constructions(shapes.strip_nullable(source), target.definition.full_name)
    return any(_arguments_may_agree(each, target) for each in found)


def _arguments_may_agree(source: NamedType, target: NamedType) -> bool:
    parameters = target.definition.type_parameters
    return all(map(_may_agree, parameters, source.arguments, target.arguments))


def _may_agree(parameter: TypeParameter, given: Type, wanted: Type) -> bool:
    if type(wanted) is not NamedType or shapes.keyword(wanted) == "object":
        return True
    if type(given) is not NamedType:
        return given is not _OPAQUE
    one, other = given.definition, wanted.definition
    if one.full_name == other.full_name:
        return _arguments_may_agree(given, wanted)
    return parameter.variance is not Variance.INVARIANT and (
        one in other.ancestors
        or other in one.ancestors
        or shapes.keyword(given) == "object"
        or one.has_missing_ancestor
        or other.has_missing_ancestor
    )
