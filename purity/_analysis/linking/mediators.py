"""Finds the scanned handlers and stages that fit a message, and writes the code that runs them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Final, NamedTuple

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.instructions import TypeRef, Variable
from purity._analysis.ir.program import (
    Formal,
    Procedure,
    Role,
    TypeOutline,
    id_of,
    owner_of,
    simple_name_of,
)
from purity._analysis.ir.routes import Route
from purity._analysis.linking.hierarchy import Request
from purity._analysis.linking.program import Program
from purity._analysis.linking.stubs import named
from purity._base.vocabulary import Assumption, Cause
from purity._base.wildcards import matches

_OBJECT: Final = "|System.Object"
_MEDIATOR, _MESSAGE = 0, 1


class _Recipient(NamedTuple):
    owner: TypeOutline
    method: Procedure
    accepted: TypeRef
    """The type of its messages, in terms of the owner's type parameters."""


def _next_stub() -> Procedure:
    builder = Builder(1)
    builder.give_back(builder.load(0))
    return named(builder.finish(Procedure("", Role.STUB, (Formal("closure"),), 1, (), "")))


NEXT: Final = _next_stub()
"""The delegate with which a stage goes on. The handlers run anyway, so it only gives a response."""


class Mediators:
    def __init__(
        self,
        types: Iterable[TypeOutline],
        program: Program,
        registered: Mapping[str, Sequence[str]],
    ) -> None:
        """`registered` names the unseen classes that a container has, by their interface."""
        self._registered = registered
        self._types, self._uses, self._hierarchy = types, program.uses, program.hierarchy
        self._recipients: dict[str, list[_Recipient]] = {}

    def stub(self, request: Request) -> Procedure:
        route, message = Route.of(request.callee), request.receiver
        builder = Builder(2)
        # The container made the recipients, so their state is taken to be the mediator's.
        services = builder.union(_MEDIATOR, builder.load(_MEDIATOR, ir.REACHABLE))
        response = builder.variable()
        handlers = self._fitting(route.handlers, request)
        for handler in handlers:
            builder.copy(response, _call(builder, handler, message, services, services))
        if route.handlers and not handlers:
            subject = f"a handler of {id_of(message.name).lstrip('?') or 'the message'}"
            builder.emit(ir.Opaque(response, Cause.UNIMPLEMENTED, subject, 0, operands=(0, 1)))
        stages = self._fitting(route.stages, request)
        for stage in stages:
            builder.emit(ir.Closure(next_ := builder.variable(), NEXT.key))
            builder.link(next_, ir.CONTENT, response)
            others = builder.union(builder.new(), builder.load(response))
            builder.copy(response, _call(builder, stage, message, services, others, next_))
        for recipient in (*handlers, *stages) if route.constructs else ():
            self._construct(builder, recipient, message, services)
        for subject in dict.fromkeys(self._unseen(route, request, [*handlers, *stages])):
            builder.emit(ir.Opaque(response, Cause.UNRESOLVED, subject, 0, operands=(0, 1)))
        builder.emit(ir.Assume(Assumption.CLOSED_WORLD))
        builder.give_back(response)
        formals = (Formal("mediator"), Formal("message"))
        return named(builder.finish(Procedure("", Role.STUB, formals, 2, (), "")))

    def _construct(
        self, builder: Builder, recipient: _Recipient, message: TypeRef, services: Variable
    ) -> None:
        for constructor in self._members(recipient.owner.key, Role.CONSTRUCTOR):
            made = builder.new(recipient.owner.key)
            arguments = (made, *(services for _ in constructor.formals[1:]))
            generics = _generics(recipient._replace(method=constructor), message)
            builder.emit(ir.Call(ir.NOTHING, constructor.key, arguments, 0, generics=generics))

    def _unseen(self, route: Route, request: Request, found: Sequence[_Recipient]) -> Iterator[str]:
        """Names the code that may receive the message, and that was not scanned."""
        patterns = [pattern.split(".") for pattern in (*route.handlers, *route.stages)]
        for type_name, _ in patterns:
            yield from self._registered.get(type_name, ())
        names = [name for type_name, name in patterns if "*" not in type_name]
        known = {(recipient.owner.key, recipient.method.key) for recipient in found}
        for outline in self._incomplete if names else ():
            if (request.from_test or not outline.is_test) and any(
                self._may_receive(outline, method, names, request.receiver)
                for method in self._methods_of(outline)
                if (outline.key, method.key) not in known
            ):
                yield f"{outline.missing_base}, a base of {id_of(outline.key)}"

    @cached_property
    def _incomplete(self) -> list[TypeOutline]:
        """The classes that a missing ancestor may make recipients."""
        return [type_ for type_ in self._types if type_.missing_base and not type_.is_abstract]

    def _may_receive(
        self, outline: TypeOutline, method: Procedure, names: Sequence[str], message: TypeRef
    ) -> bool:
        """It may be the handling method itself, or an override that the missing one calls."""
        accepted = _message_type(method)
        is_named = any(_is_called(method.key, name) for name in names)
        if accepted.startswith("!"):
            return is_named
        is_hook = self._hierarchy.is_scanned(accepted) and self._is_stray(method)
        is_candidate = bool(accepted) and (is_named or is_hook)
        return is_candidate and self._fits(message, TypeRef(accepted), outline)

    def _is_stray(self, method: Procedure) -> bool:
        owner = self._hierarchy.scanned(method.owner)
        return owner is not None and method.key in owner.stray_overrides

    def _fitting(self, patterns: Sequence[str], request: Request) -> list[_Recipient]:
        for pattern in patterns:
            if pattern not in self._recipients:
                self._recipients[pattern] = [*self._matching(pattern)]
        return [
            recipient
            for pattern in patterns
            for recipient in self._recipients[pattern]
            if request.from_test or not recipient.owner.is_test
            if self._fits(request.receiver, recipient.accepted, recipient.owner)
        ]

    def _matching(self, pattern: str) -> Iterator[_Recipient]:
        """The methods that fit a pattern, by a library's type or by their class's own name."""
        type_name, _, method_name = pattern.partition(".")
        for outline in self._types:
            for contract in () if outline.is_abstract else outline.supertypes:
                is_library = not self._hierarchy.is_scanned(contract.name)
                if is_library and _type_name(id_of(contract.name)) == type_name:
                    yield from self._implementing(outline, contract, method_name)
            if "*" in type_name and matches(type_name, _type_name(id_of(outline.key))):
                yield from self._conventional(outline, method_name)

    def _implementing(
        self, outline: TypeOutline, contract: TypeRef, method_name: str
    ) -> Iterator[_Recipient]:
        """A class that implements the contract for several messages has all in one slot."""
        accepted = contract.arguments[0] if contract.arguments else TypeRef(_OBJECT)
        for slot, keys in outline.implementations.items():
            if owner_of(slot) == contract.name and _is_called(slot, method_name):
                methods = [self._uses.heading(key) for key in keys if self._uses.has(key)]
                own = [method for method in methods if _message_type(method) == accepted.name]
                yield from (_Recipient(outline, method, accepted) for method in own or methods)

    def _conventional(self, outline: TypeOutline, method_name: str) -> Iterator[_Recipient]:
        for method in self._methods_of(outline):
            if _is_called(method.key, method_name) and _message_type(method):
                yield _Recipient(outline, method, TypeRef(_message_type(method)))

    def _methods_of(self, outline: TypeOutline) -> Iterator[Procedure]:
        for owner in (outline.key, *(supertype.name for supertype in outline.supertypes)):
            yield from self._members(owner, Role.METHOD)

    def _members(self, owner: str, role: Role) -> list[Procedure]:
        members = map(self._uses.heading, self._uses.members[owner])
        return [member for member in members if member.role is role]

    def _fits(self, message: TypeRef, accepted: TypeRef, owner: TypeOutline) -> bool:
        """Whether the message, or one of its scanned subtypes, may be of the accepted type."""
        if accepted.is_parameter:
            wanted = owner.bounds[int(accepted.name.lstrip("!"))]
        else:
            wanted = (accepted,)
        if message.is_missing or not message.name:
            return not wanted
        if message.name == _OBJECT:
            return True
        subtypes = map(TypeRef, self._hierarchy.scanned_subtypes(message.name))
        return any(
            all(self._is_a(candidate, bound) for bound in wanted)
            for candidate in (message, *(sub for sub in subtypes if self._is_a(sub, message)))
        )

    def _is_a(self, type_: TypeRef, ancestor: TypeRef) -> bool:
        """An argument that is not known may be anything."""
        if ancestor.name == _OBJECT or _is_open(type_) or _is_open(ancestor):
            return True
        outline, own = self._hierarchy.outline(type_.name), ir.Generics(type_.arguments)
        if ancestor.is_missing and outline and outline.missing_base:
            return True
        supertypes = map(own.apply, outline.supertypes if outline else ())
        return any(
            base.name == ancestor.name and all(map(self._is_a, base.arguments, ancestor.arguments))
            for base in (type_, *supertypes)
        )


def _call(
    builder: Builder,
    recipient: _Recipient,
    message: TypeRef,
    services: Variable,
    others: Variable,
    next_: Variable = ir.NOTHING,
) -> Variable:
    """`others` stands for the parameters after the message, and `next_` for their delegates."""
    method = recipient.method
    receiver = [services for formal in method.formals if formal.is_receiver]
    rest = method.formals[len(receiver) + 1 :]
    arguments = (
        *receiver,
        _MESSAGE,
        *(next_ if formal.is_delegate and next_ != ir.NOTHING else others for formal in rest),
    )
    result = builder.variable()
    generics = _generics(recipient, message)
    builder.emit(
        ir.Call(result, method.key, arguments[: len(method.formals)], 0, generics=generics)
    )
    return result


def _generics(recipient: _Recipient, message: TypeRef) -> ir.Generics:
    """The type arguments of the class that declares the method, as far as the message shows."""
    owner, accepted = recipient.owner, recipient.accepted
    shown = {accepted: message} | dict(zip(accepted.arguments, message.arguments, strict=False))
    parameters = (TypeRef(f"!{ordinal}") for ordinal in range(len(owner.bounds)))
    own = ir.Generics(tuple(shown.get(parameter, ir.UNKNOWN_TYPE) for parameter in parameters))
    bases = (base for base in owner.supertypes if base.name == recipient.method.owner)
    return next((ir.Generics(own.apply(base).arguments) for base in bases), own)


def _message_type(method: Procedure) -> str:
    pairs = zip(method.formals, method.parameter_types, strict=False)
    return next((type_ for formal, type_ in pairs if not formal.is_receiver), "")


def _is_called(key: str, pattern: str) -> bool:
    return matches(pattern, simple_name_of(key))


def _is_open(type_: TypeRef) -> bool:
    return type_.is_parameter or not type_.name


def _type_name(full_name: str) -> str:
    return full_name.rpartition(".")[2].partition("`")[0]
