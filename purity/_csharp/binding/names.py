"""What a simple name or a member access means in code: a value, methods, a type or a namespace.

Types and namespaces are looked up by the scope. This module adds locals and members.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from purity._base.language import Version
from purity._base.spans import PackedSpan, through
from purity._csharp.binding import bound, by_name, calls, lookup, shapes
from purity._csharp.binding.aggregates import tuple_index, tuple_item
from purity._csharp.binding.arguments import as_operands, bind_arguments, supply
from purity._csharp.binding.bound import Local, Node
from purity._csharp.binding.coercion import convert
from purity._csharp.binding.context import Context, Declared, LocalFunction
from purity._csharp.binding.groups import MethodGroup, extension_property
from purity._csharp.binding.index import MANY
from purity._csharp.binding.operands import Undeclared, known, settle, type_of, unresolved
from purity._csharp.symbols import core
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.member_sets import member_set
from purity._csharp.symbols.members import Event, Field, Member, Method, MethodKind, Property
from purity._csharp.symbols.namespaces import Namespace, qualify
from purity._csharp.symbols.scopes import Scope
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.symbols.types import DYNAMIC, MissingType, NamedType, Type, TypeParameter
from purity._csharp.syntax import tree


class EventAccess(Struct, frozen=True):
    span: PackedSpan
    event: Event
    receiver: Node | None
    is_base: bool


Meaning: TypeAlias = Node | EventAccess | Namespace | Type
"""A name that resolves to nothing is a `MissingType`, though it may well be a value."""


class _Access(Struct):
    """One name, being sought as a member."""

    context: Context
    span: PackedSpan
    name: str
    type_arguments: tuple[Type, ...] = ()
    is_invoked: bool = False
    is_base: bool = False

    def members(self, container: Type) -> tuple[Member, ...]:
        is_generic = bool(self.type_arguments)
        return _members(self.context.scope, container, self.name, is_generic, self.is_invoked)

    def suits(self, type_: Type) -> bool:
        """Whether a value of that type could be meant. One that cannot be called is passed over."""
        return not self.is_invoked or shapes.is_invocable(type_)

    def group(
        self, methods: tuple[Method, ...], receiver: Node | None, container: Type | None
    ) -> MethodGroup:
        if methods and container and _may_be_overridden_unseen(container, methods[0]):
            methods = ()
        return MethodGroup(
            self.span,
            None,
            self.context,
            self.name,
            methods,
            receiver,
            container,
            self.type_arguments,
            is_base=self.is_base,
        )

    def of(self, members: tuple[Member, ...], receiver: Node | None, container: Type) -> Meaning:
        """What the members that were found amount to. Without a receiver, only static ones do."""
        member = members[0]
        if type(member) is Method:
            usable = lookup.methods_among(members, None if receiver else True)
            return self.group(usable, receiver, container)
        if member.is_static:
            receiver = None
        if type(member) is Field:
            return bound.FieldAccess(self.span, known(member.type), receiver, member)
        if type(member) is Event:
            return EventAccess(self.span, member, receiver, self.is_base)
        assert type(member) is Property
        is_virtual = member.is_overridable and not self.is_base
        qualifier = container if member.is_static and type(container) is TypeParameter else None
        type_ = known(member.type)
        return bound.PropertyAccess(self.span, type_, receiver, member, (), is_virtual, qualifier)


def _members(
    scope: Scope, container: Type, name: str, is_generic: bool, is_invoked: bool
) -> tuple[Member, ...]:
    found = lookup.find(scope, container, name, invoked=is_invoked)
    return lookup.generic_among(found) if is_generic else found


def bind_name(context: Context, syntax: tree.Name) -> Node:
    found = meaning(context, syntax)
    return found if isinstance(found, Node) else as_value(context, syntax.span, found)


def bind_invocation(context: Context, syntax: tree.Invocation) -> Node:
    callee = syntax.callee
    found = meaning(context, callee, is_invoked=True)
    if type(found) is MissingType and found.name == "nameof":
        return bound.Constant(syntax.span, core.keyword_type("string"), _last_name(syntax))
    missing = found if type(found) is MissingType else None
    if not isinstance(found, (Node, EventAccess)):
        name = found.name if isinstance(found, Namespace) else shapes.describe(found)
        found = _missing_value(context, callee.span, name)
    arguments = bind_arguments(context, syntax.arguments)
    if type(found) is MethodGroup:
        found.span = syntax.span
        return calls.call(found, arguments, is_written=True)
    value = settle(as_value(context, callee.span, found))
    if type(value) is bound.Unresolved and type(callee) is tree.Name and not value.is_call:
        supply(arguments, value.subject)
        operands = as_operands(arguments)
        node = unresolved(syntax.span, value.subject, value.receiver, operands, is_call=True)
        return by_name.advised_name(context, node, missing, arguments) if missing else node
    return calls.invoke(context, through(callee.span, syntax.span), value, arguments)


def _last_name(syntax: tree.Invocation) -> str:
    named = syntax.arguments[0].value if syntax.arguments else None
    return named.identifier if isinstance(named, tree.Name) else ""


def as_value(context: Context, span: PackedSpan, found: Meaning) -> Node:
    match found:
        case Node():
            return found
        case EventAccess(event=Event(backing_field=Field() as field)):
            return bound.FieldAccess(span, known(field.type), found.receiver, field)
        case EventAccess(event=event):
            return unresolved(span, shapes.describe_member(event.owner, event.name), found.receiver)
        case Namespace():
            return unresolved(span, found.name)
        case MissingType(name="_"):
            return Undeclared(span, None, Local("", None))
    node = _missing_value(context, span, shapes.describe(found))
    return by_name.advised_name(context, node, found) if type(found) is MissingType else node


def _missing_value(context: Context, span: PackedSpan, name: str) -> bound.Unresolved:
    """A name that is unknown here, and may be inherited from a missing base type."""
    enclosing = context.scope.containing_type
    if "." in name or enclosing is None or shapes.unseen_base(enclosing.type) is None:
        return unresolved(span, name)
    return unresolved(span, shapes.describe_member(enclosing.type, name), this(context, span))


def this(context: Context, span: PackedSpan) -> Node | None:
    return bound.This(span, context.this) if context.this else None


def meaning(context: Context, syntax: tree.Expression, *, is_invoked: bool = False) -> Meaning:
    if type(syntax) is not tree.Name:
        if type(syntax) is tree.PredefinedType or type(syntax) is tree.Alias:
            return context.scope.resolve(syntax)
        return context.bind(syntax)
    qualifier = syntax.qualifier
    declared = context.names.get(syntax.identifier) if qualifier is None else None
    if type(declared) is Local and not syntax.type_arguments:
        return bound.Variable(syntax.span, declared.type, declared)
    access = _Access(context, syntax.span, syntax.identifier, (), is_invoked)
    if syntax.type_arguments:
        access.type_arguments = tuple(map(context.scope.resolve_type, syntax.type_arguments))
    if qualifier is None:
        return (declared and _declared(access, declared)) or _simple_name(access)
    access.is_base = type(qualifier) is tree.Base
    left = meaning(context, qualifier)
    if type(left) is EventAccess or (type(left) is MissingType and _may_be_inherited(left)):
        left = as_value(context, qualifier.span, left)
    elif type(left) is MissingType:
        left = by_name.as_qualifier(context, qualifier.span, left) or left
    if isinstance(left, Node):
        receiver = settle(left)
        return _through_value(access, receiver, _also_names_type(context, qualifier, receiver))
    assert not isinstance(left, EventAccess)
    return _in_namespace(access, left) if isinstance(left, Namespace) else _in_type(access, left)


def _may_be_inherited(found: MissingType) -> bool:
    """Whether an unknown qualifier is more likely a member than a type or a namespace."""
    return not found.name[:1].isupper() and "." not in found.name


def _also_names_type(context: Context, syntax: tree.Expression, value: Node) -> bool:
    """The `Color Color` rule: a name may stand for both a value and that value's type."""
    type_ = value.type
    if type(syntax) is not tree.Name or syntax.qualifier or not syntax.identifier[:1].isupper():
        return False
    if type(type_) is MissingType:
        return False
    return type_ is not None and context.scope.lookup(syntax.identifier) == type_


def _declared(access: _Access, declared: Declared) -> Meaning | None:
    if isinstance(declared, LocalFunction):
        group = access.group((declared.signature,), None, None)
        group.local_function = declared.function
        return group
    if isinstance(declared, Node) and not access.type_arguments:
        return replace(declared, span=access.span)
    return None


def _simple_name(access: _Access) -> Meaning:
    context, name = access.context, access.name
    scope, has_this = context.scope, context.this is not None
    found = _in_scope(scope, name, len(access.type_arguments), access.is_invoked, has_this)
    may_be_keyword = name == "field" and (context.version >= Version.SPANS or not found)
    if may_be_keyword and (storage := _backing_field(context)):
        if found and scope.compilation.language.older:
            return MissingType(name)  # An older compiler takes the other `field`.
        return access.of((storage,), this(context, access.span), storage.owner)
    if isinstance(found, _Enclosed):
        members, container, is_own = found
        return access.of(members, this(context, access.span) if is_own else None, container)
    if found:
        return scope.with_arguments(found, access.type_arguments)
    if name in ("nint", "nuint"):
        return core.keyword_type(name)
    return _imported(access) or MissingType(name, access.type_arguments)


class _Enclosed(NamedTuple):
    """What a simple name finds in a type around it."""

    members: tuple[Member, ...]
    container: NamedType
    is_own: bool
    """Whether that is the innermost type, so that `this` is their receiver."""


@remembered
def _in_scope(
    scope: Scope, name: str, arity: int, is_invoked: bool, has_this: bool
) -> _Enclosed | Namespace | Type | None:
    as_type = None if is_invoked else scope.lookup(name, arity)
    innermost = scope.containing_type
    if innermost is None or (type(as_type) is TypeParameter and as_type.is_method_parameter):
        return as_type
    assert isinstance(innermost, SourceType)
    for enclosing in innermost.enclosing_types:
        is_own = enclosing is innermost
        members = _members(scope, enclosing.type, name, arity > 0, is_invoked)
        if members and not _is_hidden_by_type(members[0], as_type):
            return _Enclosed(members, enclosing.type, is_own)
        if is_own and has_this and (captured := innermost.captured_parameter(name)):
            return _Enclosed((captured,), enclosing.type, is_own)
        if as_type and scope.lookup_in(enclosing.type, name, arity):
            break
    return as_type


def _backing_field(context: Context) -> Field | None:
    associated = context.body.method.associated
    return associated.backing_field if isinstance(associated, Property) else None


def _is_hidden_by_type(member: Member, as_type: Meaning | None) -> bool:
    declarer = as_type.definition.containing_type if type(as_type) is NamedType else None
    return declarer is not None and member.owner.definition in declarer.ancestors


def _imported(access: _Access) -> Meaning | None:
    """What `using static` brings into scope."""
    for types in access.context.scope.static_imports:
        found = tuple([(imported, access.members(imported)) for imported in types])
        members, values = _importable(found)
        if values and (len(values) == len(members) or not access.is_invoked):
            return access.of((values[0],), None, values[0].owner)
        if members:
            missing = next((each for each in types if type(each) is MissingType), None)
            return access.group(
                lookup.methods_among(members, None), None, missing or members[0].owner
            )
    return None


@remembered
def _importable(
    found: tuple[tuple[Type, tuple[Member, ...]], ...],
) -> tuple[tuple[Member, ...], list[Member]]:
    """The members that `using static` supplies: all of them, and those that are no methods."""
    members = member_set(
        member
        for imported, named in found
        for member in named
        if member.is_static and member.owner == imported and not _takes_receiver(member)
    )
    return members, [member for member in members if not isinstance(member, Method)]


def _takes_receiver(member: Member) -> bool:
    """Whether it is an extension method, which `using static` offers in that form alone."""
    return type(member) is Method and member.is_extension and member.kind is MethodKind.ORDINARY


def _in_namespace(access: _Access, namespace: Namespace) -> Meaning:
    scope = access.context.scope
    found = scope.lookup_in(namespace, access.name, len(access.type_arguments))
    if found is None:
        return MissingType(qualify(namespace.name, access.name), access.type_arguments)
    return scope.with_arguments(found, access.type_arguments)


def _in_type(access: _Access, container: Type) -> Meaning:
    context, name = access.context, access.name
    if type(container) is MissingType:
        return MissingType(f"{container.name}.{name}", access.type_arguments, container)
    members = access.members(container)
    if not (members and type(members[0]) is not Method) and not access.is_invoked:
        nested = context.scope.lookup_in(container, name, len(access.type_arguments))
        if nested:
            return context.scope.with_arguments(nested, access.type_arguments)
    members = members or lookup.find_inaccessible(container, name)
    if members and type(members[0]) is not Method:
        return access.of(members, None, container)
    if not members:
        stand_in = bound.Constant(access.span, container)
        extension = extension_property(context, stand_in, name, is_static=True)
        if extension and access.suits(extension.type):
            return access.of((extension,), None, container)
        if not (access.is_invoked or lookup.extensions(context.scope, name)):
            return MissingType(shapes.describe_member(container, name), (), container)
    group = access.group(lookup.methods_among(members, True), None, container)
    group.is_qualified = True
    return group


def member_of(context: Context, span: PackedSpan, receiver: Node, name: str) -> Node:
    """`receiver.name`, where the compiler reads a member that is not written so."""
    found = _through_value(_Access(context, span, name), receiver, False)
    return settle(as_value(context, span, found))


def _through_value(access: _Access, receiver: Node, is_also_type: bool) -> Meaning:
    context, name, container = access.context, access.name, type_of(receiver)
    if container is DYNAMIC:
        return unresolved(access.span, shapes.describe_member(container, name), receiver)
    if type(container) is NamedType and container.tuple_elements:
        index = tuple_index(container, name)
        if index is not None and access.suits(container.tuple_elements[index]):
            return tuple_item(receiver, index)
    # Each `Accept<T>` of a visitor constructs its interface anew, with all of its overloads.
    definition = _with_many_overloads(container, name) if access.is_invoked else None
    members = access.members(definition or container)
    if members and type(members[0]) is not Method:
        return access.of(members, receiver, container)
    if not members:
        definition = None
        if found := _without_members(access, receiver, is_also_type):
            return found
        if not lookup.extensions(context.scope, name):
            members = lookup.find_inaccessible(container, name)
    methods = lookup.methods_among(members, None if is_also_type else False)
    group = access.group(methods, receiver, container)
    group.is_qualified, group.is_unsubstituted = True, definition is not None
    return group


def _with_many_overloads(container: Type, name: str) -> NamedType | None:
    """The definition of a generic type, if it declares very many methods of that name."""
    if type(container) is not NamedType or not container.substitution:
        return None
    definition = container.definition
    return definition.type if len(definition.members(name)) >= MANY else None


def _may_be_overridden_unseen(container: Type, member: Member) -> bool:
    return (
        member.owner.definition.full_name == "System.Object"
        and member.is_overridable
        and shapes.unseen_base(container) is not None
    )


def _without_members(access: _Access, receiver: Node, is_also_type: bool) -> Meaning | None:
    """What a name that is no member means, unless that may be extension methods."""
    context, name, container = access.context, access.name, type_of(receiver)
    extensions = lookup.extensions(context.scope, name)
    extension = extensions and extension_property(context, receiver, name, is_static=False)
    if extension and access.suits(extension.type):
        extended = convert(receiver, extension.extended_type)
        return bound.PropertyAccess(
            access.span, known(extension.type), None, extension, (extended,)
        )
    if is_also_type:
        found = _in_type(access, container)
        if not isinstance(found, MethodGroup | MissingType):
            return found
    if access.is_invoked:
        return None
    if hidden := lookup.find_inaccessible(container, name):
        return access.of(hidden, receiver, container)
    is_obscure = (
        shapes.is_unseen(container) or shapes.unseen_base(container) or shapes.is_partial(container)
    )
    if extensions and not is_obscure:
        return None
    context.frame.flaws += not is_obscure
    node = unresolved(access.span, shapes.describe_member(container, name), receiver)
    return by_name.advised(context, node, by_name.Sought(container, name))
