"""Reads, assigns and takes the address of variables, fields, properties and elements."""

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import NOTHING, Variable
from purity._analysis.ir.program import Mention, name_of
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.library.conventions import entry_of
from purity._csharp.lowering.aliases import overlapping
from purity._csharp.lowering.context import Context
from purity._csharp.lowering.storage import Storage
from purity._csharp.symbols.members import Field, RefKind
from purity._csharp.symbols.types import Accessibility, NamedType


def as_field(node: bound.Node) -> bound.Node:
    """An automatic property that nothing can override is just its field."""
    if type(node) is not bound.PropertyAccess:
        return node
    property_ = node.property
    if property_.backing_field is None or not property_.is_automatic or property_.is_overridable:
        return node
    return bound.FieldAccess(node.span, node.type, node.receiver, property_.backing_field)


def read_this(context: Context, _node: bound.This) -> Variable:
    context.use_this()
    return context.variables.read(context.member.plan.this)


def read_field(context: Context, node: bound.FieldAccess) -> Variable:
    field, builder = node.field, context.builder
    _mention(context, node)
    wanted = layout.holds_references(field.type) or field.is_ref or field.is_fixed_buffer
    if node.receiver is None:
        if not field.owner.definition.is_source:
            _use_library_field(context, field)
        if field.is_const or (field.is_readonly and not wanted):
            return NOTHING
        value = builder.static(field.key)
        return value if wanted else NOTHING
    receiver = context.value(node.receiver)
    if wanted:
        value = context.load(receiver, field.key)
        if overlapping(field.definition):
            value = builder.union(value, _overlaid(context, receiver, field))
        return dereference(context, value, node) if field.is_ref else value
    if receiver != NOTHING and not field.is_readonly and not field.owner.is_value_type:
        context.note_read(receiver, field.key)
    return NOTHING


def _mention(context: Context, node: bound.FieldAccess, *, is_assignment: bool = False) -> None:
    """Notes the use of a field that other types can name, or of an automatic property."""
    field = node.field
    is_named = field.associated or field.accessibility is not Accessibility.PRIVATE
    if is_named and not field.is_const and (field.is_static or field.owner.definition.is_source):
        context.builder.mentions[Mention(field.key, node.span, is_assignment)] = None


def _overlaid(context: Context, receiver: Variable, field: Field) -> Variable:
    """What a field of an explicit layout may have been given under another field's name."""
    builder, found = context.builder, []
    for other in overlapping(field.definition):
        if field.type.is_reference_type and other.type.is_reference_type:
            found.append(builder.load(receiver, other.key))
        else:
            found.append(builder.foreign(Cause.POINTER, f"the bytes of {name_of(other.key)}"))
    return builder.union(*found)


def _use_library_field(context: Context, field: Field) -> None:
    if entry := entry_of(field.definition):
        for effect in entry.performed:
            context.builder.perform(effect)


def read_element(context: Context, node: bound.Element) -> Variable:
    return dereference(context, _cells(context, node), node)


def dereference(context: Context, address_: Variable, node: bound.Node) -> Variable:
    return context.load(address_, ir.CONTENT) if layout.holds_references(node.type) else NOTHING


def _cells(context: Context, node: bound.Element) -> Variable:
    inline = layout.is_inline_array(node.container.type)
    cells = address(context, node.container) if inline else context.value(node.container)
    for index in node.indices:
        context.value(index)
    return cells


def assign(context: Context, place: bound.Node, value: Variable, cache: str = "") -> None:
    """Adds a value to those that a place may hold. Setters are the business of `calls`."""
    match place := as_field(place):
        case bound.Variable():
            context.variables.assign(place.local, value)
        case bound.FieldAccess() if not place.field.is_ref:
            assign_field(context, place, value, cache)
        case _:
            context.builder.store(address(context, place), source=value, cache=cache)


def assign_field(context: Context, place: bound.FieldAccess, value: Variable, cache: str) -> None:
    builder, field = context.builder, place.field
    _mention(context, place, is_assignment=True)
    if place.receiver is None:
        builder.store(builder.static(field.key, is_read=False), field.key, value, cache=cache)
    elif not field.owner.is_value_type:
        builder.store(object_of(context, place.receiver), field.key, value, cache=cache)
    else:
        updated = NOTHING
        if value != NOTHING:
            updated = builder.new(field.owner.definition.key)
            builder.link(updated, field.key, value)
        if isinstance(place.receiver, bound.Variable) and not _is_indirect(context, place.receiver):
            context.variables.assign(place.receiver.local, updated)
        else:
            struct = address(context, place.receiver)
            builder.store(struct, source=updated, subject=field.key, cache=cache)


def object_of(context: Context, receiver: bound.Node) -> Variable:
    """A receiver's value. Merely naming `this` as one does not use it."""
    if type(receiver) is bound.This:
        return context.variables.read(context.member.plan.this)
    return context.value(receiver)


def _is_indirect(context: Context, node: bound.Variable) -> bool:
    return context.variables.storage(node.local) is Storage.INDIRECT


def address(context: Context, place: bound.Node) -> Variable:
    """Something whose `CONTENT` is the place. For a mere value, that is a temporary."""
    builder = context.builder
    match place := as_field(place):
        case bound.Variable():
            return _address_of_variable(context, place.local)
        case bound.This():
            return _address_of_variable(context, context.member.plan.this)
        case bound.FieldAccess():
            return _address_of_field(context, place)
        case bound.Element():
            return _cells(context, place)
        case bound.AddressOf():
            return address(context, place.place)
        case bound.Sequence(value=bound.Node() as last):
            for step in place.steps:
                context.value(step)
            return address(context, last)
        case bound.Unresolved():
            return context.value(place)
        case _ if is_reference(place):
            return context.member.unread_result(context, place)
    value = context.value(place)
    return builder.new(holding=value) if value != NOTHING else NOTHING


def is_reference(node: bound.Node) -> bool:
    """Whether it is a call that yields a place and not just a value."""
    match node:
        case bound.Call():
            return node.method.returns_ref
        case bound.PropertyAccess():
            return node.property.returns_ref
        case bound.Invoke(callee=bound.Lambda() as callee):
            return callee.function.returns_ref
        case bound.Invoke(callee=bound.Node(type=NamedType() as delegate)):
            return bool(delegate.delegate_signature and delegate.delegate_signature.returns_ref)
        case bound.Ambiguous():
            return any(map(is_reference, node.candidates))
    return False


def _address_of_variable(context: Context, local: bound.Local) -> Variable:
    variables, builder = context.variables, context.builder
    if variables.storage(local) is Storage.INDIRECT:
        return variables.home(local)
    if local is context.member.plan.this or local.ref_kind is RefKind.IN:
        return read_only_address(context, variables.read(local))
    if not layout.holds_references(local.type):
        return NOTHING
    # The address is gone when the call returns, so copying in and out is the same as aliasing.
    cell = builder.new(holding=variables.read(local))
    variables.assign(local, builder.load(cell))
    return cell


def read_only_address(context: Context, value: Variable) -> Variable:
    """The address of storage that was passed as a value, and that only `Unsafe` could write."""
    builder = context.builder
    origin = builder.foreign(Cause.POINTER, "read-only storage")
    return builder.union(builder.new(holding=value), origin)


def _address_of_field(context: Context, place: bound.FieldAccess) -> Variable:
    builder, field = context.builder, place.field
    _mention(context, place)
    if place.receiver is None:
        return builder.address(builder.static(field.key), ir.Addressing.FIELD, field.key)
    if field.is_ref:
        return builder.load(context.value(place.receiver), field.key)
    if field.owner.is_value_type:
        base, mode = address(context, place.receiver), ir.Addressing.MEMBER
    else:
        base, mode = context.value(place.receiver), ir.Addressing.FIELD
    own = builder.address(base, mode, field.key)
    if not (overlapping(field.definition) and layout.holds_references(field.type)):
        return own
    holder = builder.load(base) if field.owner.is_value_type else base
    return builder.union(own, builder.new(holding=_overlaid(context, holder, field)))


def is_writable(context: Context, place: bound.Node) -> bool:
    """Whether a struct's method gets the place itself, and not the compiler's defensive copy."""
    match place:
        case bound.Variable():
            return place.local.ref_kind is not RefKind.IN
        case bound.This():
            return context.member.plan.this.ref_kind is RefKind.REF
        case bound.FieldAccess():
            field, receiver = place.field, place.receiver
            if field.is_readonly and not (field.is_ref or context.member.is_initialising):
                return False
            inline = field.owner.is_value_type and not field.is_ref
            return receiver is None or not inline or is_writable(context, receiver)
        case bound.Element() | bound.Unresolved():
            return True
        case bound.Sequence(value=bound.Node() as last):
            return is_writable(context, last)
        case bound.Call() if place.method.returns_readonly_ref:
            return False
        case bound.PropertyAccess() if place.property.getter:
            getter = place.property.getter
            return getter.returns_ref and not getter.returns_readonly_ref
    return is_reference(place)
