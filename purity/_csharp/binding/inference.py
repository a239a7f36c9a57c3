"""Infers a generic method's type arguments from its arguments, as §12.6.3 of the standard does.

A type parameter that only unresolved code could have fixed becomes unknown instead of failing.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum

from msgspec import Struct

from purity._csharp.binding import conversions, shapes
from purity._csharp.binding.bound import Node
from purity._csharp.binding.operands import Pending, PendingFunction
from purity._csharp.binding.shapes import UNKNOWN
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import (
    ArrayType,
    FunctionPointerType,
    MissingType,
    NamedType,
    PointerType,
    Type,
    TypeParameter,
    Variance,
)


class Bound(IntEnum):
    """How a type parameter relates to a type. Contravariance negates it."""

    LOWER = 1
    EXACT = 0
    UPPER = -1


class _Variable(Struct):
    bounds: list[tuple[Bound, Type]] = []
    natural_function: Type | None = None
    is_obscured: bool = False
    """Whether a missing type stood where a bound would have come from."""


class Inference:
    def __init__(self, parameters: Sequence[TypeParameter]) -> None:
        self._parameters = parameters
        self._unfixed = {each: _Variable() for each in parameters}
        self._fixed: dict[TypeParameter, Type] = {}
        self._functions: list[tuple[PendingFunction, Method]] = []
        self.failed = False

    def add(self, argument: Node, target: Type, bound: Bound = Bound.LOWER) -> None:
        """The first phase, for one argument."""
        if not target.is_open:
            return
        if not isinstance(argument, Pending):
            self._infer(argument.type or UNKNOWN, target, bound)
        elif isinstance(argument, PendingFunction):
            self._add_function(argument, target)
        elif (parts := argument.parts(target)) is not None:
            for part, part_target in parts:
                self.add(part, part_target)
        elif argument.type:
            self._infer(argument.type, target, bound)

    def _add_function(self, function: PendingFunction, target: Type) -> None:
        if signature := shapes.function_signature(target):
            self._functions.append((function, signature))
            for given, wanted in zip(
                function.declared_types or (), signature.parameters, strict=False
            ):
                self._infer(given, wanted.type, Bound.EXACT)
        elif type(target) is TypeParameter and target in self._unfixed:
            self._unfixed[target].natural_function = function.natural_type()
        elif type(target) is MissingType:
            self._obscure(target)

    def solve(self) -> tuple[Type, ...]:
        """The second phase. If it sets `failed`, what could not be inferred is unknown."""
        while self._unfixed:
            self._infer_outputs()
            ready = [each for each, variable in self._unfixed.items() if _has_bounds(variable)]
            if self._functions:
                ready = self._independent(ready)
            if not ready:
                self.failed = True
                break
            for each in ready:
                self._fix(each)
        return tuple([self._fixed.get(each, UNKNOWN) for each in self._parameters])

    def _infer_outputs(self) -> None:
        waiting = []
        for function, signature in self._functions:
            if self._inputs(function, signature):
                waiting.append((function, signature))
            elif signature.return_type and self._unfixed_in(signature.return_type):
                declared = function.declared_types
                parameters = [each.substitute(self._fixed) for each in signature.parameters]
                is_callable = declared is None or len(declared) == len(parameters)
                if is_callable and (result := function.result(parameters, signature.return_type)):
                    self._infer(result, signature.return_type, Bound.LOWER)
        self._functions = waiting

    def _independent(self, ready: list[TypeParameter]) -> list[TypeParameter]:
        """The type parameters that await no lambda's result, or else those that a lambda awaits."""
        outputs = [p for _, each in self._functions for p in self._unfixed_in(each.return_type)]
        if independent := [each for each in ready if each not in outputs]:
            return independent
        inputs = [p for function, each in self._functions for p in self._inputs(function, each)]
        return [each for each in ready if each in inputs]

    def _inputs(self, function: PendingFunction, signature: Method) -> list[TypeParameter]:
        if function.declared_types is not None:
            return []
        return [found for each in signature.parameters for found in self._unfixed_in(each.type)]

    def _unfixed_in(self, type_: Type | None) -> list[TypeParameter]:
        if type(type_) is TypeParameter:
            return [type_] if type_ in self._unfixed else []
        if type_ is None or not type_.is_open:
            return []
        return [p for p in shapes.parts(type_) if type(p) is TypeParameter and p in self._unfixed]

    def _fix(self, parameter: TypeParameter) -> None:
        variable = self._unfixed.pop(parameter)
        bounds = variable.bounds
        if len(bounds) < 2:
            self._fixed[parameter] = (
                bounds[0][1] if bounds else variable.natural_function or UNKNOWN
            )
            return
        candidates = [t for bound, t in bounds if bound is Bound.EXACT] or [t for _, t in bounds]
        fitting = [each for each in candidates if all(_admits(each, *bound) for bound in bounds)]
        widest = [t for t in fitting if all(t is o or conversions.implicit(o, t) for o in fitting)]
        self.failed |= not widest
        self._fixed[parameter] = (widest or candidates)[0]

    def _obscure(self, target: Type) -> None:
        for each in self._unfixed_in(target):
            self._unfixed[each].is_obscured = True

    def _infer(self, source: Type, target: Type, bound: Bound) -> None:
        if not target.is_open:
            return
        if type(source) is MissingType and source == UNKNOWN:
            self._obscure(target)
        elif type(target) is TypeParameter:
            variable = self._unfixed.get(target)
            if variable and (bound, source) not in variable.bounds:
                variable.bounds.append((bound, source))
        elif not self._infer_parts(source, target, bound) and (
            shapes.is_unseen(source) or shapes.missing_ancestors(source)
        ):
            self._obscure(target)

    def _infer_parts(self, source: Type, target: Type, bound: Bound) -> bool:
        """Infers from the parts of two types that have the same shape, if they have."""
        if type(target) is NamedType:
            return self._infer_named(source, target, bound)
        if type(target) is ArrayType:
            if type(source) is ArrayType and source.rank == target.rank:
                self._infer_variant(source.element, target.element, bound)
            elif bound is Bound.UPPER and shapes.full_name(source) in shapes.ARRAY_INTERFACES:
                self._infer_variant(shapes.collection_element(source), target.element, bound)
            else:
                return False
        elif type(target) is MissingType:
            for each in (source, *shapes.missing_ancestors(source)):
                if isinstance(each, NamedType | MissingType) and (
                    conversions.name_of(each) == conversions.name_of(target)
                ):
                    for given, wanted in zip(each.arguments, target.arguments, strict=False):
                        self._infer(given, wanted, Bound.LOWER)
            self._obscure(target)
        elif isinstance(target, PointerType | FunctionPointerType) and type(source) is type(target):
            for given, wanted in zip(_pointer_parts(source), _pointer_parts(target), strict=False):
                self._infer(given, wanted, Bound.EXACT)
        return True

    def _infer_named(self, source: Type, target: NamedType, bound: Bound) -> bool:
        name = target.definition.full_name
        if bound is Bound.LOWER and (element := shapes.span_element(target)):
            given = source.element if type(source) is ArrayType else shapes.span_element(source)
            self._infer_variant(given, element, Bound.EXACT if name == shapes.SPAN else bound)
            return given is not None
        if type(source) is ArrayType and name in shapes.ARRAY_INTERFACES:
            self._infer_variant(source.element, target.arguments[0], bound)
            return True
        matches: list[tuple[NamedType, NamedType]] = []
        if type(source) is NamedType and source.definition.full_name == name:
            matches = [(source, target)]
        elif bound is Bound.LOWER:
            matches = [(each, target) for each in shapes.constructions(source, name)]
        elif bound is Bound.UPPER and type(source) is NamedType:
            inherited = shapes.constructions(target, source.definition.full_name)
            matches = [(source, each) for each in inherited]
        if len(matches) != 1:
            return False
        source, target = matches[0]
        is_transparent = bool(target.tuple_elements or target.nullable_underlying)
        for parameter, given, wanted in zip(
            target.definition.type_parameters, source.arguments, target.arguments, strict=True
        ):
            if is_transparent:
                self._infer(given, wanted, bound)
            elif parameter.variance is Variance.INVARIANT:
                self._infer(given, wanted, Bound.EXACT)
            else:
                is_covariant = parameter.variance is Variance.OUT
                self._infer_variant(given, wanted, bound if is_covariant else Bound(-bound))
        return True

    def _infer_variant(self, source: Type | None, target: Type, bound: Bound) -> None:
        if source:
            may_vary = source.is_reference_type or type(source) is MissingType
            self._infer(source, target, bound if may_vary else Bound.EXACT)


def _has_bounds(variable: _Variable) -> bool:
    return bool(variable.bounds or variable.natural_function or variable.is_obscured)


def _admits(candidate: Type, bound: Bound, type_: Type) -> bool:
    if candidate is type_:
        return True
    if bound is Bound.EXACT:
        is_vague = candidate.has_missing_part or type_.has_missing_part
        return conversions.identical(candidate, type_) or is_vague
    source, target = (type_, candidate) if bound is Bound.LOWER else (candidate, type_)
    return conversions.implicit(source, target) is not None


def _pointer_parts(pointer: Type) -> list[Type]:
    if isinstance(pointer, FunctionPointerType):
        return [each for each in (*pointer.parameters, pointer.return_type) if each]
    return [pointer.element] if isinstance(pointer, PointerType) and pointer.element else []
