"""Builds the members that a type's declarations spell out.

What the compiler adds to a type as a whole is left to `synthesis`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from purity._csharp.symbols import operators, signatures
from purity._csharp.symbols.accessors import event_of, property_of
from purity._csharp.symbols.constants import LazyConstant
from purity._csharp.symbols.extension_groups import group_name
from purity._csharp.symbols.hierarchy import inherit_constraints
from purity._csharp.symbols.lazy import lazy
from purity._csharp.symbols.members import (
    CONSTRUCTOR,
    INDEXER,
    STATIC_CONSTRUCTOR,
    Event,
    ExtensionBlock,
    Field,
    Member,
    Method,
    MethodKind,
    Parameter,
    Property,
    Source,
)
from purity._csharp.symbols.parts import WrittenType
from purity._csharp.symbols.scopes import Scope, ScopedSource
from purity._csharp.symbols.synthesis import add_backing_field
from purity._csharp.symbols.types import (
    Accessibility,
    ConstantValue,
    NamedType,
    PointerType,
    Type,
    TypeKind,
    TypeParameter,
    find_attribute,
)
from purity._csharp.syntax import declarations, tree
from purity._csharp.syntax.declarations import (
    Accessor,
    Declaration,
    EnumMember,
    FieldDeclaration,
    MethodDeclaration,
    PropertyDeclaration,
)

_METHOD_KINDS: Final = {
    "method": MethodKind.ORDINARY,
    "constructor": MethodKind.CONSTRUCTOR,
    "destructor": MethodKind.FINALIZER,
    "operator": MethodKind.OPERATOR,
    "conversion": MethodKind.CONVERSION,
}
_ACCESSOR_KINDS: Final = {
    "get": MethodKind.GETTER,
    "set": MethodKind.SETTER,
    "init": MethodKind.SETTER,
    "add": MethodKind.ADDER,
    "remove": MethodKind.REMOVER,
}
_INDEXER_NAME: Final = "System.Runtime.CompilerServices.IndexerNameAttribute"


class _Site(Struct, frozen=True):
    """Where a member is declared: in one part of a type, and perhaps in an extension block."""

    owner: NamedType
    file: str
    scope: Scope
    block: ExtensionBlock | None = None

    def source(self, syntax: Declaration, body: tree.Body | None = None) -> Source:
        has_code = body is not None and type(syntax) in (MethodDeclaration, Accessor)
        is_listed = has_code and not syntax.extent.is_generated
        return ScopedSource(self.file, syntax.span, syntax, is_listed, body, scope=self.scope)


class Declared:
    """A member as written. Its signature is resolved only when it is asked for."""

    def __init__(self, name: str, build: Callable[[], Member]) -> None:
        self.name: Final = name
        self._build = build

    @lazy
    def member(self) -> Member:
        return self._build()


def declared_members(definition: WrittenType, file: str | None = None) -> list[Declared]:
    """In order, and with both halves of each partial one. With `file`, only that file's."""
    declared: list[Declared] = []
    for part in (part for part in definition.parts if file in (None, part.file)):
        site = _Site(definition.type, part.file, part.scope)
        declared += _members(site, part.syntax.members)
        if definition.kind is TypeKind.ENUM:
            declared += _enum_members(site, part.syntax.members)
    return declared


def extension_names(members: Iterable[declarations.Member]) -> Iterator[str]:
    """The names of the extension members among these, found without resolving anything."""
    for syntax in members:
        if isinstance(syntax, declarations.ExtensionBlock):
            for each in syntax.members:
                yield _method_name(each) if isinstance(each, MethodDeclaration) else each.name
        elif isinstance(syntax, MethodDeclaration) and _has_this_parameter(syntax):
            yield syntax.name


def _members(site: _Site, members: Iterable[declarations.Member]) -> Iterator[Declared]:
    for syntax in members:
        match syntax:
            case MethodDeclaration():
                yield Declared(_method_name(syntax), partial(_method, site, syntax))
            case PropertyDeclaration() if syntax.kind != "event":
                name = INDEXER if syntax.kind == "indexer" else syntax.name
                yield Declared(name, partial(_property, site, syntax))
            case FieldDeclaration() if not syntax.is_event:
                yield Declared(syntax.name, partial(_field, site, syntax))
            case PropertyDeclaration() | FieldDeclaration():
                yield Declared(syntax.name, partial(_event, site, syntax))
            case declarations.ExtensionBlock():
                scope = site.scope.with_type_parameters(syntax.type_parameters)
                receiver = signatures.read_parameter(scope, syntax.receiver)
                group = group_name(scope.type_parameters, syntax.type_parameters, receiver.type)
                block = ExtensionBlock(scope.type_parameters, receiver, group)
                yield from _members(replace(site, scope=scope, block=block), syntax.members)


# Methods


def _method(site: _Site, syntax: MethodDeclaration) -> Method:
    type_parameters: tuple[TypeParameter, ...] = ()
    inherits = "override" in syntax.modifiers or syntax.explicit_interface is not None
    if syntax.type_parameters:
        scope = site.scope.with_type_parameters(syntax.type_parameters)
        site, type_parameters = replace(site, scope=scope), scope.type_parameters
        if inherits:
            _assume_nullable_values(syntax, type_parameters)
    method = _bare_method(site, syntax, syntax)
    method.name = _method_name(syntax)
    method.kind = _METHOD_KINDS[syntax.kind]
    method.type_parameters += type_parameters
    method.parameters += signatures.read_parameters(site.scope, syntax.parameters)
    method.is_vararg = bool(syntax.parameters) and syntax.parameters[-1].name == "__arglist"
    _set_result(method, site.scope, syntax.returns)
    if _has_this_parameter(syntax):
        method.is_extension, method.extended_type = True, method.parameters[0].type
    if method.name == STATIC_CONSTRUCTOR:
        method.kind = MethodKind.STATIC_CONSTRUCTOR
    if method.kind is MethodKind.FINALIZER:
        method.is_override, method.accessibility = True, Accessibility.PROTECTED
    if inherits and type_parameters:
        inherit_constraints(method)
    return method


def _bare_method(
    site: _Site,
    member: MethodDeclaration | PropertyDeclaration | FieldDeclaration,
    syntax: MethodDeclaration | Accessor,
) -> Method:
    """A method or an accessor of `member`, with its modifiers but no name or signature yet."""
    modifiers = member.modifiers if syntax is member else member.modifiers + syntax.modifiers
    interface = None if isinstance(member, FieldDeclaration) else member.explicit_interface
    default = (
        Accessibility.PRIVATE
        if interface
        else signatures.default_accessibility(site.owner.definition)
    )
    if syntax is not member:
        default = signatures.accessibility(member.modifiers, default)
    method = Method(
        name="",
        owner=site.owner,
        accessibility=signatures.accessibility(syntax.modifiers, default),
        is_static="static" in modifiers,
        is_readonly="readonly" in modifiers,
        is_virtual="virtual" in modifiers,
        is_abstract="abstract" in modifiers,
        is_override="override" in modifiers,
        is_sealed="sealed" in modifiers,
        is_extern="extern" in modifiers,
        is_async="async" in modifiers,
        explicit_interface=site.scope.resolve_type(interface) if interface else None,
        attributes=signatures.read_attributes(site.scope, syntax.attributes),
        source=site.source(syntax, syntax.body),
    )
    is_partial = "partial" in modifiers
    method.is_unimplemented_partial = is_partial and not (_has_body(member) or method.is_extern)
    if site.owner.definition.is_interface and _is_dispatched_by_default(method):
        method.is_abstract |= syntax.body is None and not (method.is_extern or is_partial)
        method.is_virtual = not method.is_abstract
    if block := site.block:
        method.extension_block, method.extended_type = block, block.receiver.type
        method.type_parameters = block.type_parameters
        method.is_extension, method.is_static = not method.is_static, True
        method.parameters = (block.receiver,) if method.is_extension else ()
    return method


def _is_dispatched_by_default(method: Method) -> bool:
    is_private = method.accessibility is Accessibility.PRIVATE
    return not (method.is_static or method.is_sealed or is_private)


def _has_body(member: MethodDeclaration | PropertyDeclaration | FieldDeclaration) -> bool:
    if isinstance(member, PropertyDeclaration):
        return any(accessor.body is not None for accessor in member.accessors)
    return isinstance(member, MethodDeclaration) and member.body is not None


def _has_this_parameter(syntax: MethodDeclaration) -> bool:
    return bool(syntax.parameters) and "this" in syntax.parameters[0].modifiers


def _method_name(syntax: MethodDeclaration) -> str:
    match syntax.kind:
        case "constructor":
            return STATIC_CONSTRUCTOR if "static" in syntax.modifiers else CONSTRUCTOR
        case "destructor":
            return "Finalize"
        case "operator" | "conversion":
            is_checked = "checked" in syntax.modifiers
            return operators.declared_name(
                syntax.name, len(syntax.parameters), is_checked=is_checked
            )
    return syntax.name


def _set_result(method: Method, scope: Scope, returns: tree.Expression | None) -> None:
    method.return_type = scope.resolve_return_type(returns)
    if isinstance(returns, tree.RefType):
        method.returns_ref, method.returns_readonly_ref = True, returns.is_readonly


def _assume_nullable_values(syntax: MethodDeclaration, declared: Iterable[TypeParameter]) -> None:
    """In an override, `T?` is `Nullable<T>` unless a `where` clause says otherwise."""
    types = filter(None, (syntax.returns, *(each.type for each in syntax.parameters)))
    nullable = {
        node.element.identifier
        for each in types
        for node in tree.walk(each)
        if isinstance(node, tree.NullableType) and isinstance(node.element, tree.Name)
    }
    for parameter, clause in zip(declared, syntax.type_parameters, strict=False):
        if parameter.name in nullable and not clause.constraint_keywords:
            parameter.has_struct_constraint = True


# Properties and events


def _property(site: _Site, syntax: PropertyDeclaration) -> Property:
    attributes = signatures.read_attributes(site.scope, syntax.attributes)
    name = stem = syntax.name
    if syntax.kind == "indexer":
        renamed = find_attribute(attributes, _INDEXER_NAME)
        name, stem = INDEXER, str(renamed.arguments[0]) if renamed and renamed.arguments else "Item"
    indices = signatures.read_parameters(site.scope, syntax.parameters)
    valid = tuple(each for each in syntax.accessors if each.name in ("get", "set", "init"))
    written = valid or _implied_accessors(syntax, "get")
    accessors = _accessors(site, syntax, written, stem, indices)
    getter, setter = accessors.get(MethodKind.GETTER), accessors.get(MethodKind.SETTER)
    joined = property_of(name, getter, setter, attributes)
    joined.source = site.source(syntax)
    joined.is_readonly = "readonly" in syntax.modifiers
    automatic = [each for each in joined.accessors if _needs_a_body(each) and name != INDEXER]
    if automatic or any(each.uses_field for each in written):
        add_backing_field(joined, site.source(syntax, syntax.initializer), automatic)
    return joined


def _event(site: _Site, syntax: PropertyDeclaration | FieldDeclaration) -> Event:
    written = syntax.accessors if isinstance(syntax, PropertyDeclaration) else ()
    implied = _implied_accessors(syntax, "add", "remove")
    accessors = _accessors(site, syntax, implied + written, syntax.name, ())
    attributes = signatures.read_attributes(site.scope, syntax.attributes)
    adder, remover = accessors[MethodKind.ADDER], accessors[MethodKind.REMOVER]
    joined = event_of(syntax.name, adder, remover, attributes)
    joined.source = site.source(syntax)
    if not written and _needs_a_body(adder):
        add_backing_field(joined, site.source(syntax, syntax.initializer), joined.accessors)
    return joined


def _implied_accessors(syntax: Declaration, *names: str) -> tuple[Accessor, ...]:
    return tuple(Accessor(syntax.span, name, syntax.extent, (), (), None) for name in names)


def _accessors(
    site: _Site,
    member: PropertyDeclaration | FieldDeclaration,
    written: Iterable[Accessor],
    stem: str,
    indices: tuple[Parameter, ...],
) -> dict[MethodKind, Method]:
    found = {}
    for syntax in written:
        accessor = _bare_method(site, member, syntax)
        accessor.kind = _ACCESSOR_KINDS[syntax.name]
        accessor.is_init = syntax.name == "init"
        accessor.name = f"{'set' if accessor.is_init else syntax.name}_{stem}"
        accessor.parameters += indices
        if accessor.kind is MethodKind.GETTER:
            _set_result(accessor, site.scope, member.type)
            accessor.return_type = accessor.return_type or site.scope.resolve_type(member.type)
        else:
            accessor.parameters += (Parameter("value", site.scope.resolve_type(member.type)),)
        found[accessor.kind] = accessor
    return found


def _needs_a_body(accessor: Method) -> bool:
    is_written = accessor.source is not None and accessor.source.body is not None
    is_elsewhere = accessor.is_abstract or accessor.is_extern or accessor.is_unimplemented_partial
    return not (is_written or is_elsewhere)


# Fields


def _field(site: _Site, syntax: FieldDeclaration) -> Field:
    modifiers = syntax.modifiers
    declared: Type = site.scope.resolve_type(syntax.type)
    default = signatures.default_accessibility(site.owner.definition)
    field = Field(
        name=syntax.name,
        owner=site.owner,
        type=PointerType(declared) if "fixed" in modifiers else declared,
        accessibility=signatures.accessibility(modifiers, default),
        is_static="static" in modifiers or "const" in modifiers,
        is_readonly="readonly" in modifiers,
        is_const="const" in modifiers,
        is_ref=isinstance(syntax.type, tree.RefType),
        is_volatile="volatile" in modifiers,
        is_fixed_buffer="fixed" in modifiers,
        attributes=signatures.read_attributes(site.scope, syntax.attributes),
        source=site.source(syntax, syntax.initializer),
    )
    if field.is_const:
        field.evaluate = LazyConstant(site.scope, syntax.initializer, declared)
    return field


def _enum_members(site: _Site, members: Iterable[declarations.Member]) -> Iterator[Declared]:
    # Each counts from the last written value, so that a long enum does not recurse deeply.
    anchor: LazyConstant | None = None
    distance = 0
    for syntax in members:
        if isinstance(syntax, EnumMember):
            if syntax.initializer is not None:
                anchor, distance = LazyConstant(site.scope, syntax.initializer, site.owner), 0
            yield Declared(syntax.name, partial(_enum_member, site, syntax, anchor, distance))
            distance += 1


def _enum_member(
    site: _Site, syntax: EnumMember, anchor: LazyConstant | None, distance: int
) -> Field:
    return Field(
        name=syntax.name,
        owner=site.owner,
        type=site.owner,
        is_static=True,
        is_const=True,
        evaluate=partial(_count_from, anchor, distance),
        attributes=signatures.read_attributes(site.scope, syntax.attributes),
        source=site.source(syntax, syntax.initializer),
    )


def _count_from(anchor: LazyConstant | None, distance: int) -> ConstantValue:
    start = anchor() if anchor else 0
    return start + distance if isinstance(start, int) else None
