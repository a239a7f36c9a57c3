"""Matches one method against a list of arguments: which goes where, and whether each fits.

Choosing among the methods that fit is left to `overloads`.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import Final

from msgspec import Struct

from purity._base.language import Version
from purity._csharp.binding import conversions, shapes
from purity._csharp.binding.bound import Node
from purity._csharp.binding.coercion import classify
from purity._csharp.binding.conversions import Conversion, Kind
from purity._csharp.binding.inference import Bound, Inference
from purity._csharp.binding.operands import Argument, Pending, type_of
from purity._csharp.binding.shapes import UNKNOWN
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Method, Parameter, RefKind
from purity._csharp.symbols.types import ArrayType, MissingType, NamedType, Type, TypeParameter

HANDLER: Final = "System.Runtime.CompilerServices.InterpolatedStringHandlerAttribute"
_RECEIVER_KINDS: Final = (Kind.IDENTITY, Kind.REFERENCE, Kind.BOXING, Kind.SPAN, Kind.TUPLE)


class Use(Enum):
    CALL = auto()
    DELEGATE = auto()
    """A method group's conversion: nothing is optional, packed, or changed in representation."""


class Request(Struct, frozen=True):
    """One use of a name, to be matched against its overloads."""

    arguments: Sequence[Argument]
    type_arguments: tuple[Type, ...] = ()
    has_receiver: bool = False
    """Whether the first argument is the receiver of an extension."""
    use: Use = Use.CALL
    version: Version = Version.SPANS


class Candidate(Struct, eq=False):
    method: Method
    """With its type arguments."""
    positions: Sequence[int]
    """For each argument, the index of its parameter."""
    is_expanded: bool
    """Whether the last parameter takes its elements one by one."""
    targets: Sequence[Type] = ()
    """For each argument, the type that it is converted to."""
    conversions: Sequence[Conversion] = ()
    flaws: int = 0
    is_plain: bool = False
    """Whether it is known that each parameter simply takes the argument in its own position."""

    @property
    def uses_defaults(self) -> bool:
        given = {*self.positions, len(self.method.parameters) - 1 if self.is_expanded else 0}
        return len(given) < len(self.method.parameters) or (
            not self.positions and not self.is_expanded and bool(self.method.parameters)
        )

    def targets_in(self, method: Method) -> list[Type]:
        """What each argument would be converted to in another construction of the method."""
        parameters = method.parameters
        if not self.is_expanded:
            return [parameters[each].type for each in self.positions]
        last = len(parameters) - 1
        element = shapes.collection_element(parameters[last].type) or UNKNOWN
        return [element if each == last else parameters[each].type for each in self.positions]


def forms(method: Method, request: Request) -> list[Candidate]:
    """The ways in which the arguments can be laid out over the parameters, the normal one first."""
    if request.type_arguments and len(request.type_arguments) != len(method.type_parameters):
        return []
    parameters, arguments = method.parameters, request.arguments
    if request.use is Use.DELEGATE:
        is_match = len(parameters) == len(arguments)
        return [Candidate(method, range(len(arguments)), False)] if is_match else []
    found = []
    if (positions := _positions(parameters, arguments, False)) is not None:
        found.append(Candidate(method, positions, False))
    is_variadic = parameters and parameters[-1].is_params
    if is_variadic and request.version < Version.PARAMS_COLLECTIONS:
        is_variadic = isinstance(parameters[-1].type, ArrayType | MissingType)
    if is_variadic and (positions := _positions(parameters, arguments, True)) is not None:
        found.append(Candidate(method, positions, True))
    return found


def _positions(
    parameters: Sequence[Parameter], arguments: Sequence[Argument], is_expanded: bool
) -> Sequence[int] | None:
    count, last = len(arguments), len(parameters) - 1
    if count > len(parameters) and not is_expanded:
        return None
    positions = []
    for index, argument in enumerate(arguments):
        if argument.name is not None:
            index = next((i for i, p in enumerate(parameters) if p.name == argument.name), -1)
            if index < 0 or index in positions:
                return None
        positions.append(min(index, last))
    if count != len(parameters) or is_expanded:
        for index, parameter in enumerate(parameters):
            if not (index in positions or parameter.is_optional or (is_expanded and index == last)):
                return None
    return positions


def applicable(method: Method, request: Request) -> Candidate | None:
    for candidate in forms(method, request):
        if (
            _modifiers_agree(candidate, request)
            and instantiate(candidate, request)
            and _arguments_fit(candidate, request)
        ):
            candidate.is_plain = _is_plain(candidate, request.arguments)
            return candidate
    return None


def _is_plain(candidate: Candidate, arguments: Sequence[Argument]) -> bool:
    if candidate.is_expanded or len(arguments) != len(candidate.method.parameters):
        return False
    return not any(
        argument.name
        or (isinstance(argument.value, Pending) and shapes.has_attribute(target, HANDLER))
        for argument, target in zip(arguments, candidate.targets, strict=True)
    )


def _modifiers_agree(candidate: Candidate, request: Request) -> bool:
    parameters = candidate.method.parameters
    for index, argument in enumerate(request.arguments):
        parameter = parameters[candidate.positions[index]]
        given, wanted = argument.ref_kind, parameter.ref_kind
        if not (
            given is wanted
            or (wanted is RefKind.IN and given is not RefKind.OUT)
            or (index == 0 and request.has_receiver)
            or (given is RefKind.VALUE and shapes.has_attribute(parameter.type, HANDLER))
        ):
            return False
    return True


def instantiate(candidate: Candidate, request: Request, *, regardless: bool = False) -> bool:
    """Gives the candidate its type arguments and targets, unless they break a rule."""
    method = candidate.method
    if method.type_parameters:
        type_arguments = request.type_arguments
        if not type_arguments:
            variables, opened = _opened(method)
            inference = Inference(variables)
            for argument, target in zip(
                request.arguments, candidate.targets_in(opened), strict=True
            ):
                if request.version < Version.SPANS and _becomes_span(argument.value, target):
                    continue
                is_by_value = argument.ref_kind is RefKind.VALUE
                inference.add(argument.value, target, Bound.LOWER if is_by_value else Bound.EXACT)
            type_arguments = inference.solve()
            if inference.failed and not regardless:
                return False
        method, is_valid = _construct(method, type_arguments, tuple(map(id, type_arguments)))
        if not (is_valid or regardless):
            return False
        candidate.method = method
        # Only an `allows ref struct` parameter takes one, so any other overload is likelier.
        candidate.flaws += any(type(t) is NamedType and t.definition.is_ref for t in type_arguments)
    candidate.targets = candidate.targets_in(method)
    return True


def _becomes_span(value: Node, target: Type) -> bool:
    if isinstance(value, Pending) or not shapes.span_element(target):
        return False
    source = type_of(value)
    return type(source) is ArrayType or (
        shapes.full_name(source) == shapes.SPAN != shapes.full_name(target)
    )


@remembered
def _opened(method: Method) -> tuple[tuple[TypeParameter, ...], Method]:
    """The method over variables that cannot occur in its own type's arguments."""
    if not (method.owner.is_open and method.owner.substitution):
        return method.type_parameters, method
    fresh = tuple(TypeParameter(each.name, each.ordinal, True) for each in method.type_parameters)
    return fresh, method.construct(fresh)


@remembered
def _construct(
    method: Method, arguments: tuple[Type, ...], _identities: tuple[int, ...]
) -> tuple[Method, bool]:
    constructed = method.construct(arguments)
    pairs = zip(method.type_parameters, arguments, strict=True)
    return constructed, all(_satisfies(constructed, *pair) for pair in pairs)


def _satisfies(method: Method, parameter: TypeParameter, argument: Type) -> bool:
    if type(argument) is MissingType:
        return True
    if parameter.has_struct_constraint and (
        not argument.is_value_type or shapes.is_nullable(argument)
    ):
        return False
    if parameter.has_class_constraint and not argument.is_reference_type:
        return bool(type(argument) is TypeParameter and shapes.missing_ancestors(argument))
    for constraint in parameter.constraints:
        wanted = constraint.substitute(method.substitution)
        found = conversions.standard(argument, wanted)
        if found is None:
            if wanted not in shapes.lineage(argument):
                return False
        elif found.kind is Kind.NUMERIC or (
            found.kind is Kind.BOXING and shapes.is_nullable(argument)
        ):
            return False
    return True


def _arguments_fit(candidate: Candidate, request: Request) -> bool:
    found: list[Conversion] = []
    for argument, target in zip(request.arguments, candidate.targets, strict=True):
        if argument.ref_kind is not RefKind.VALUE:
            conversion = _by_reference(argument, target)
        elif request.has_receiver and not found:
            conversion = _as_receiver(type_of(argument.value), target)
            if conversion is conversions.SPAN and request.version < Version.SPANS:
                return False
        elif (
            request.version < Version.HANDLERS
            and isinstance(argument.value, Pending)
            and shapes.has_attribute(target, HANDLER)
        ):
            return False
        else:
            conversion = classify(argument.value, target)
            if conversion and request.use is Use.DELEGATE and not keeps_representation(conversion):
                return False
        if conversion is None:
            return False
        candidate.flaws += conversion.flaws
        found.append(conversion)
    candidate.conversions = found
    return True


def keeps_representation(conversion: Conversion) -> bool:
    return conversion.kind in (Kind.IDENTITY, Kind.REFERENCE, Kind.DOUBTFUL)


def _by_reference(argument: Argument, target: Type) -> Conversion | None:
    if isinstance(argument.value, Pending):
        return conversions.OTHER
    source = type_of(argument.value)
    found = conversions.standard(source, target)
    is_possible = found is conversions.IDENTITY or (
        found is conversions.DOUBTFUL and (source.has_missing_part or target.has_missing_part)
    )
    return found if is_possible else None


def _as_receiver(source: Type, target: Type) -> Conversion | None:
    found = conversions.standard(source, target)
    if found is conversions.DOUBTFUL:
        is_possible = source.has_missing_part or shapes.missing_ancestors(source)
        return found if is_possible or type(target) is not MissingType else None
    return found if found and found.kind in _RECEIVER_KINDS else None
