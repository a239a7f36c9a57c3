"""Method groups: the methods that a name may mean, extensions included, and which of them fit.

Building the call is left to `calls`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from purity._base.language import Version
from purity._csharp.binding import bound, conversions, lookup, overloads, shapes, sieve
from purity._csharp.binding.bound import Node
from purity._csharp.binding.candidates import Candidate, Request, Use, keeps_representation
from purity._csharp.binding.coercion import convert
from purity._csharp.binding.context import Context
from purity._csharp.binding.conversions import Conversion
from purity._csharp.binding.functions import delegate_type
from purity._csharp.binding.operands import Argument, PendingFunction, known, unresolved
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.member_sets import member_set
from purity._csharp.symbols.members import Method, Parameter, Property, RefKind
from purity._csharp.symbols.types import MissingType, NamedType, Type, TypeParameter

_Extension = TypeVar("_Extension", Method, Property)


class Selection(Struct, frozen=True):
    candidates: list[Candidate]
    is_extension: bool = False
    """Whether the receiver is their first argument."""


class MethodGroup(PendingFunction):
    context: Context
    name: str
    methods: tuple[Method, ...]
    receiver: Node | None = None
    """What an instance method would be called on. Static ones ignore it."""
    container: Type | None = None
    """The type in which the name was sought."""
    type_arguments: tuple[Type, ...] = ()
    is_qualified: bool = False
    """Whether the name follows a dot, and so may mean an extension."""
    is_base: bool = False
    local_function: bound.Function | None = None
    is_unsubstituted: bool = False
    """Whether `methods` are those of the container's definition, as very many overloads are."""

    @property
    def subject(self) -> str:
        return shapes.describe_member(self.container, self.name)

    def select(
        self, arguments: Sequence[Argument], use: Use = Use.CALL, version: Version | None = None
    ) -> Selection:
        request = Request(
            arguments, self.type_arguments, False, use, version or self.context.version
        )
        methods = self.methods
        if self.is_unsubstituted:
            methods = self._substituted(sieve.by_argument_types(methods, request))
        found = overloads.resolve(methods, request) if methods else []
        if self.is_qualified and (not found or found[0].flaws):
            extension = self._select_extension(request)
            if extension.candidates and (not found or not extension.candidates[0].flaws):
                return extension
        return Selection(found)

    def _substituted(self, methods: tuple[Method, ...]) -> tuple[Method, ...]:
        if not (self.is_unsubstituted and type(self.container) is NamedType):
            return methods
        return tuple([method.substitute(self.container.substitution) for method in methods])

    def _select_extension(self, request: Request) -> Selection:
        flawed = Selection([])
        for group in self._extensions():
            if self.receiver:
                found = Selection(overloads.resolve(group, self._extended(request)), True)
            else:
                found = Selection(self._resolve_static(group, request))
            if found.candidates and not found.candidates[0].flaws:
                return found
            flawed = flawed if flawed.candidates else found
        return flawed

    def _extensions(self) -> Iterable[tuple[Method, ...]]:
        container = self.container
        if container is None or self.is_base:
            return ()
        scope, has_receiver = self.context.scope, self.receiver is not None
        groups = lookup.extensions_of_kind(scope, self.name, Method, has_receiver)
        if not (groups and (shapes.is_unseen(container) or shapes.unseen_base(container))):
            return groups
        meant = (
            tuple(each for each in group if _is_meant_for(each, container)) for group in groups
        )
        return filter(None, meant)

    def _extended(self, request: Request) -> Request:
        assert self.receiver
        arguments = [Argument(self.receiver), *request.arguments]
        return Request(arguments, request.type_arguments, True, request.use, request.version)

    def _resolve_static(self, methods: tuple[Method, ...], request: Request) -> list[Candidate]:
        """Resolves as if the type were a receiver, which is how its type arguments are inferred."""
        receiver = Argument(bound.Constant(self.span, self.container))
        extended = replace(
            request,
            arguments=[receiver, *request.arguments],
            has_receiver=True,
        )
        stand_ins, originals = _with_receivers(methods)
        return [
            Candidate(
                originals[each.method.definition].construct(each.method.type_arguments),
                [position - 1 for position in each.positions[1:]],
                each.is_expanded,
                each.targets[1:],
                each.conversions[1:],
                each.flaws,
            )
            for each in overloads.resolve(stand_ins, extended)
        ]

    def fallback(self, arguments: Sequence[Argument]) -> Selection:
        """The only method of that name and arity, if nothing unseen could supply another."""
        if not self.is_complete:
            return Selection([])
        request = Request(arguments, self.type_arguments, version=self.context.version)
        if self.methods or not (self.receiver and self.is_qualified):
            return Selection(overloads.sole(self._substituted(self.methods), request))
        extensions = [each for group in self._extensions() for each in group]
        return Selection(overloads.sole(extensions, self._extended(request)), True)

    @property
    def is_complete(self) -> bool:
        """Whether every method that the name could mean is known."""
        if self.container and (
            shapes.is_unseen(self.container) or shapes.unseen_base(self.container)
        ):
            return False
        scope = self.context.scope
        if scope.compilation.adviser and self.container and shapes.is_partial(self.container):
            return False
        may_be_extension = self.is_qualified and self.receiver
        return not (may_be_extension and (scope.missing_namespaces or scope.pack_namespaces))

    @property
    def namesakes(self) -> Sequence[Method]:
        """Its methods or, if it has none, the extensions of that name."""
        groups = self._extensions() if self.is_qualified else ()
        return self.methods or [method for group in groups for method in group]

    def receiver_of(self, method: Method) -> Node | None:
        return None if method.is_static else self.receiver

    def dispatches(self, method: Method) -> bool:
        return method.is_overridable and not self.is_base

    def qualifier_of(self, method: Method) -> Type | None:
        return (
            self.container if method.is_static and type(self.container) is TypeParameter else None
        )

    # As a value

    def _select_for(self, parameters: Sequence[Parameter]) -> Selection:
        arguments = [
            Argument(bound.Constant(self.span, known(each.type)), None, each.ref_kind)
            for each in parameters
        ]
        return self.select(arguments, Use.DELEGATE)

    def result(self, parameters: Sequence[Parameter], wanted: Type | None = None) -> Type | None:
        candidates = self._select_for(parameters).candidates
        results = {each.method.return_type for each in candidates}
        if len(results) == 1:
            return results.pop()
        return shapes.UNKNOWN if results or not self.is_complete else None

    def natural_type(self) -> Type | None:
        methods = [
            each for each in self.methods if len(each.type_parameters) == len(self.type_arguments)
        ]
        if len(methods) != 1:
            return None
        method = methods[0].construct(self.type_arguments) if self.type_arguments else methods[0]
        return delegate_type(method.parameters, method.return_type)

    def fit(self, target: Type) -> Conversion | None:
        signature = shapes.signature(target)
        if signature is None:
            return self.fit_naturally(target)
        candidates = self._select_for(signature.parameters).candidates
        if not candidates:
            return None if self.is_complete else conversions.DOUBTFUL
        fits = any(_returns_suitably(each.method, signature) for each in candidates)
        return conversions.OTHER if fits else None

    def matches_exactly(self, target: Type) -> bool:
        return False

    def complete(self, target: Type) -> Node:
        signature = shapes.signature(target) or shapes.signature(self.natural_type())
        selection = self._select_for(signature.parameters) if signature else Selection([])
        methods = [each.method for each in selection.candidates]
        if not methods and self.is_complete:
            methods = list(self.methods)
        if self.local_function:
            return bound.Lambda(self.span, known(target), self.local_function, False, True)
        nodes = tuple(self._reference(each, selection.is_extension, target) for each in methods)
        if not nodes:
            return unresolved(self.span, self.subject, self.receiver, type_=target)
        return nodes[0] if len(nodes) == 1 else bound.Ambiguous(self.span, known(target), nodes)

    def _reference(self, method: Method, is_extension: bool, target: Type) -> Node:
        receiver = self.receiver_of(method)
        if is_extension and self.receiver:
            receiver = convert(self.receiver, method.parameters[0].type)
        return bound.MethodReference(
            self.span, known(target), method, receiver, self.dispatches(method)
        )


def _returns_suitably(method: Method, signature: Method) -> bool:
    if method.return_type is None or signature.return_type is None:
        return method.return_type is signature.return_type
    conversion = conversions.standard(method.return_type, signature.return_type)
    return conversion is not None and keeps_representation(conversion)


def _is_meant_for(extension: Method, receiver: Type) -> bool:
    """Whether an extension names a type so plainly that no unseen member is likely to hide it."""
    extended = extension.extended_type
    if extended is None or type(extended) is TypeParameter or shapes.keyword(extended) == "object":
        return False
    names = {
        conversions.name_of(each)
        for each in (receiver, *shapes.lineage(receiver), *shapes.missing_ancestors(receiver))
        if isinstance(each, NamedType | MissingType)
    }
    return isinstance(extended, NamedType | MissingType) and conversions.name_of(extended) in names


@remembered
def _with_receivers(
    members: tuple[_Extension, ...],
) -> tuple[tuple[Method, ...], dict[Method, _Extension]]:
    originals = {with_receiver(member): member for member in members}
    return member_set(originals), originals


@remembered
def with_receiver(member: Method | Property) -> Method:
    """A stand-in for an extension property or a static extension, which takes the receiver."""
    receiver = Parameter("", member.extended_type or shapes.UNKNOWN, RefKind.VALUE)
    return Method(
        name=member.name,
        owner=member.owner,
        parameters=(receiver, *member.parameters),
        type_parameters=member.type_parameters,
        attributes=member.attributes,
    )


def extension_property(
    context: Context, receiver: Node, name: str, *, is_static: bool
) -> Property | None:
    """The extension property of that name which suits a value, or its type."""
    if shapes.is_unseen(receiver.type):
        return None
    for group in lookup.extensions_of_kind(context.scope, name, Property, not is_static):
        stand_ins, originals = _with_receivers(group)
        request = Request([Argument(receiver)], has_receiver=True, version=context.version)
        found = overloads.resolve(stand_ins, request)
        if len(found) == 1:
            chosen = found[0].method
            return originals[chosen.definition].construct(chosen.type_arguments)
    return None
