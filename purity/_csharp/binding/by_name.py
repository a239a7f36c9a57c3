"""Asks the packs about what could not be bound, by the names that it may have.

The node stays `Unresolved`. It gains advice for the lowering, and perhaps a type.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from purity._base.spans import PackedSpan
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound, lookup, shapes
from purity._csharp.binding.bound import Node, Unresolved
from purity._csharp.binding.context import Context
from purity._csharp.binding.operands import Argument, known
from purity._csharp.symbols.advice import Advice, Adviser
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import CONSTRUCTOR, Member, Method
from purity._csharp.symbols.scopes import Scope, scope_of
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.symbols.types import MissingType, Type, name_with_arity


class _Owner(NamedTuple):
    """A full name that the member's type may have."""

    name: str
    type: Type
    is_certain: bool
    """False if the type may as well be of another missing namespace."""


class Sought(NamedTuple):
    """A member that was not found."""

    container: Type | None
    name: str
    type_arguments: tuple[Type, ...] = ()
    arguments: Sequence[Argument] = ()
    overloads: Sequence[Method] = ()
    """Its namesakes, none of which fits."""


def advised(context: Context, node: Unresolved, sought: Sought) -> Unresolved:
    adviser = context.scope.compilation.adviser
    if adviser is None or sought.container is None:
        return node
    if node.is_call:
        advice = _advice(context, adviser, node, sought, sought.name.replace(".", "#"))
        advice = advice or adviser.on_overloads(_fitting_overloads(sought))
        on_assignment = None
    else:
        advice = _advice(context, adviser, node, sought, f"get_{sought.name}")
        on_assignment = _advice(context, adviser, node, sought, f"set_{sought.name}")
    type_ = node.type
    if advice and type_ is None:
        is_fluent = "returns this" in advice.clauses and node.receiver is not None
        type_ = known(advice.result or (sought.container if is_fluent else None))
    return replace(node, type=type_, advice=advice, on_assignment=on_assignment)


def advised_name(
    context: Context, node: Unresolved, name: MissingType, arguments: Sequence[Argument] = ()
) -> Unresolved:
    """For a name that meant nothing: a missing type's static member, or an inherited one."""
    if context.scope.compilation.adviser is None:
        return node
    member = shapes.simple_name(name)
    if name.qualifier:
        return advised(context, node, Sought(name.qualifier, member, name.arguments, arguments))
    enclosing = context.scope.containing_type
    if member != name.name or enclosing is None:
        return node
    receiver = bound.This(node.span, context.this) if context.this else None
    sought = Sought(enclosing.type, member, name.arguments, arguments)
    found = advised(context, replace(node, receiver=receiver), sought)
    return found if found.advice or found.on_assignment else node


def as_qualifier(context: Context, span: PackedSpan, name: MissingType) -> Node | None:
    """The value before a dot, if a pack says that the name is a property and not a type."""
    if context.scope.compilation.adviser is None:
        return None
    node = advised_name(context, Unresolved(span, None, Cause.UNRESOLVED, name.name), name)
    advice = node.advice
    is_property = advice and (advice.names_member or (advice.names_type and name.qualifier))
    return node if is_property else None


def homes_of(scope: Scope, node: Unresolved) -> tuple[str, ...]:
    """The missing namespaces that the type at the head of a subject may be in."""
    root, dot, _ = node.subject.partition(".")
    if node.cause is not Cause.UNRESOLVED or not (dot and root.isidentifier()):
        return ()
    if scope.lookup(root) is not None:
        return ()
    member = _member_read_by(node.receiver)
    declaring = scope_of(member.source) if member and member.source else scope
    homes = _incomplete_namespaces(declaring) or _incomplete_namespaces(scope)
    return () if any(f"{home}.".startswith(f"{root}.") for home in homes) else homes


@remembered
def _incomplete_namespaces(scope: Scope) -> tuple[str, ...]:
    partial = [library for library in scope.compilation.libraries if library.is_partial]
    return scope.missing_namespaces + tuple(
        namespace
        for namespace in scope.pack_namespaces
        if any(namespace in library.namespaces for library in partial)
    )


def _advice(
    context: Context, adviser: Adviser, node: Unresolved, sought: Sought, member: str
) -> Advice | None:
    container, type_arguments = sought.container, sought.type_arguments
    assert container is not None
    match = _best_match(
        adviser,
        _scopes_of(context.scope, node.receiver, container),
        container,
        sought.name in (CONSTRUCTOR, "#ctor"),
        member,
        tuple([argument.value.type for argument in sought.arguments]),
        type_arguments,
        tuple(map(id, (*type_arguments, *getattr(container, "arguments", ())))),
    )
    if match is None:
        return None
    owner, advice = match
    is_sure = (owner.is_certain or advice.names_type) and node.cause is Cause.UNRESOLVED
    if advice.is_vouched and not (is_sure and _is_own(context, adviser, sought, advice)):
        return replace(advice, is_vouched=False)
    return advice


@remembered
def _best_match(
    adviser: Adviser,
    scopes: tuple[Scope, ...],
    container: Type,
    is_constructor: bool,
    member: str,
    argument_types: tuple[Type | None, ...],
    type_arguments: tuple[Type, ...],
    _identities: tuple[int, ...],
) -> tuple[_Owner, Advice] | None:
    """Type arguments go by identity, since equal ones may differ in the names of tuple elements."""
    owners = _owners(scopes, container, is_constructor=is_constructor)
    for type_, candidates in groupby(owners, lambda owner: owner.type):
        given = type_arguments or getattr(type_, "arguments", ())
        found = [
            (owner, advice)
            for owner in candidates
            if (advice := adviser.on_name(owner.name, member, argument_types, given))
        ]
        if found:
            # A wildcard also matches in the imported namespaces that lack the type.
            return max(found, key=lambda match: match[1].names_type)
    return None


def _is_own(context: Context, adviser: Adviser, sought: Sought, advice: Advice) -> bool:
    """Whether the member must be the library's own, with its arguments where the line has them."""
    scope = context.scope
    is_positional = any("$" in clause for clause in advice.clauses)
    if is_positional and any(argument.name for argument in sought.arguments):
        return False
    if not advice.member.rpartition(".")[2].startswith("set_") and any(
        _may_be_delegate(scope, adviser, argument.value) and not _is_kept(advice, position)
        for position, argument in enumerate(sought.arguments)
    ):
        return False
    if any(member.owner.definition.is_source for member in sought.overloads):
        return False
    if _has_scanned_extension(scope, sought.name):
        return False
    return advice.names_member or _admits_wildcard(scope, adviser, sought.container)


@remembered
def _has_scanned_extension(scope: Scope, name: str) -> bool:
    groups = lookup.extensions(scope, name)
    return any(member.owner.definition.is_source for group in groups for member in group)


@remembered
def _admits_wildcard(scope: Scope, adviser: Adviser, container: Type | None) -> bool:
    """A wildcard would also match what a generator adds, and another package's extensions."""
    types = (base.definition for base in shapes.lineage(container or shapes.UNKNOWN))
    parts = (part for type_ in types if isinstance(type_, SourceType) for part in type_.parts)
    is_open = any("partial" in part.syntax.modifiers for part in parts)
    return not is_open and all(map(adviser.covers, scope.missing_namespaces))


def _may_be_delegate(scope: Scope, adviser: Adviser, value: Node) -> bool:
    """Whether its declared type is missing, and no pack speaks of that type."""
    type_ = value.type
    if type(type_) is not MissingType or type_ == shapes.UNKNOWN or type(value) is Unresolved:
        return False
    owners = _owners(_scopes_of(scope, value, type_), type_, is_constructor=False)
    return not any(adviser.describes(owner.name) for owner in owners)


def _is_kept(advice: Advice, position: int) -> bool:
    kept = (clause.split()[1:] for clause in advice.clauses if clause.startswith("keeps "))
    return any(name in ("arguments", f"${position}") for names in kept for name in names)


def _fitting_overloads(sought: Sought) -> list[Method]:
    """The overloads, less the extensions of types that the receiver is not."""
    container = sought.container or shapes.UNKNOWN
    names = {shapes.full_name(base) for base in shapes.lineage(container)}
    return [
        method
        for method in sought.overloads
        if not method.is_extension
        or method.owner == container
        or shapes.full_name(method.extended_type) in names
    ]


def _scopes_of(scope: Scope, receiver: Node | None, container: Type) -> tuple[Scope, ...]:
    """Those whose usings may have named a missing type. The code's own is the last."""
    member = _member_read_by(receiver) if type(container) is MissingType else None
    return (scope_of(member.source), scope) if member and member.source else (scope,)


def _owners(scopes: Sequence[Scope], container: Type, *, is_constructor: bool) -> Iterator[_Owner]:
    """Nearest first. Only a constructor is not inherited."""
    if type(container) is MissingType:
        yield from _candidates(container, scopes)
        return
    lineage = shapes.lineage(container)
    for base in lineage[:1] if is_constructor else lineage:
        definition = base.definition
        if not isinstance(definition, SourceType):
            yield _Owner(definition.full_name, base, True)
        elif not is_constructor:
            for missing in definition.bases.missing:
                yield from _candidates(missing, [part.scope for part in definition.parts])
    for missing in () if lineage[:1] == (container,) else shapes.missing_ancestors(container):
        yield from _candidates(missing, scopes)


def _candidates(missing: MissingType, scopes: Sequence[Scope]) -> Iterator[_Owner]:
    if missing == shapes.UNKNOWN:
        return
    name = name_with_arity(missing.name, len(missing.arguments))
    if "." in name:
        yield _Owner(name, missing, True)
    for scope in scopes:
        incomplete = _incomplete_namespaces(scope)
        for namespace in dict.fromkeys((*incomplete, *scope.pack_namespaces)):
            yield _Owner(f"{namespace}.{name}", missing, incomplete == (namespace,))


def _member_read_by(node: Node | None) -> Member | None:
    """A value's type was written where its member was declared, under the usings there."""
    match node:
        case bound.FieldAccess():
            return node.field.definition
        case bound.PropertyAccess():
            return node.property.definition
        case bound.Call():
            return node.method.definition
    return None
