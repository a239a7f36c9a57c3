"""Adds the scanned code that a serialiser runs by reflection, as far as static types show it.

The base library's serialiser goes by those types. A package's goes by each object's own class, so
a subclass also offers what it adds to each of its bases, in a slot that the solver dispatches on.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Final

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import NOTHING, Variable
from purity._base.vocabulary import Cause, Kind
from purity._csharp.binding import bound
from purity._csharp.binding.anonymous import AnonymousType
from purity._csharp.binding.shapes import lineage, parts
from purity._csharp.library import layout
from purity._csharp.library.conventions import formals_of, is_named_in, methods_named
from purity._csharp.library.entries import Entry
from purity._csharp.library.pack_members.advice import PackAdviser
from purity._csharp.library.pack_members.restored import complete_meaning
from purity._csharp.lowering import queries
from purity._csharp.lowering.context import Context, MemberContext
from purity._csharp.lowering.serialization_hooks import has_hook, is_transparent
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import CONSTRUCTOR, Field, Method, MethodKind, Property
from purity._csharp.symbols.scopes import scope_of
from purity._csharp.symbols.types import (
    Accessibility,
    ArrayType,
    NamedType,
    Type,
    TypeDefinition,
    TypeKind,
    TypeParameter,
)

_ZONED: Final = ("System.DateTime", "System.DateTimeOffset")
"""Reading or writing one as text may use the local time zone."""
_DICTIONARIES: Final = (
    "System.Collections.Generic.IDictionary`2",
    "System.Collections.Generic.IReadOnlyDictionary`2",
)
_SETS: Final = (
    "System.Collections.Generic.ISet`1",
    "System.Collections.Generic.IReadOnlySet`1",
    "System.Collections.Immutable.IImmutableSet`1",
)
_READ_ONLY: Final = re.compile(r"ReadOnly|Immutable|Frozen|IEnumerable|^Object$")
"""In the name of a library's type whose value a serialiser replaces, and does not fill."""
_MOST_TYPES: Final = 200
_OPTIONS: Final = "System.Text.Json.JsonSerializerOptions"
_READ_BY_REFLECTION: Final = "|M:System.Reflection.PropertyInfo.GetValue(System.Object)"


def restored_entry(context: Context, method: Method) -> Entry | None:
    """The pack's entry that replaces the code of an assembly's method."""
    if method.source is not None or not method.owner.definition.is_source:
        return None
    caller = context.member.method.source
    adviser = scope_of(caller).compilation.adviser if caller else None
    if not isinstance(adviser, PackAdviser):
        return None
    meaning = complete_meaning(adviser.packs, method.definition)
    return meaning.entry if meaning else None


def run_accessors(
    context: Context,
    method: Method,
    entry: Entry,
    written: Sequence[bound.Node],
    passed: Sequence[Variable],
) -> None:
    for names, is_reading in ((entry.serializes, True), (entry.deserializes, False)):
        generic = zip(method.definition.type_parameters, method.type_arguments, strict=False)
        subjects: list[tuple[Type | None, Variable]] = [
            (argument, NOTHING) for parameter, argument in generic if parameter.name in names
        ]
        subjects += (
            (written_type(argument), value)
            for position, (argument, value) in enumerate(zip(written, passed, strict=False))
            if is_named_in(names, method, position) and not _is_null(argument)
        )
        for type_, value in subjects:
            _visit(context, method, type_, value, is_reading=is_reading)
    for parameter, argument in zip(method.parameters, written, strict=False):
        if layout.is_named(parameter.type, _OPTIONS) and not _is_null(argument):
            _give_up(context, method, NOTHING)  # Options may bring converters.


def note_search(member: MemberContext, root: Type | None) -> None:
    """Whoever goes through a type's members at large must say so, for the sake of `surface`."""
    for part in parts(root):
        if isinstance(part, NamedType) and part.definition.is_source:
            member.serialised.update(type_.name for type_ in part.definition.enclosing_types)


def holds_query(type_: Type | None) -> bool:
    """Whether serialising a value of this type may run a query."""
    return bool(_query_holders(type_))


def holds_table(context: Context, type_: Type | None) -> bool:
    """Whether a part of it is a database's query by its static type, and so has no token."""
    if not queries.knows_databases(context):
        return False
    note_search(context.member, type_)
    return any(queries.is_database(context, part) for part in _query_holders(type_))


@remembered
def may_hide_query(root: Type | None) -> bool:
    """Whether it is, or has a part that is, of a type that does not tell a query from the rest."""
    return any(layout.is_object(part) or type(part) is TypeParameter for part in _within(root))


def _within(root: Type | None) -> list[Type]:
    """A type, and those of its elements and members at any depth."""
    reached = [root] if root else []
    for type_ in islice(reached, _MOST_TYPES):
        held = [member.type for member in _serialized(type_)]
        if isinstance(type_, NamedType):
            held += type_.arguments
        elif isinstance(type_, ArrayType):
            held.append(type_.element)
        reached += (part for part in dict.fromkeys(held) if part not in reached)
    return reached


def run_constructors(
    context: Context, method: Method, entry: Entry, written: Sequence[bound.Node]
) -> None:
    """Makes a value of each scanned class that the call may create, as a parser does."""
    parameters = (*method.owner.definition.type_parameters, *method.definition.type_parameters)
    arguments = (*method.owner.arguments, *method.type_arguments)
    created = [
        type_
        for parameter, argument in zip(parameters, arguments, strict=False)
        if parameter.name in entry.creates
        for type_ in _within(argument)
    ]
    for position, operand in enumerate(written):
        if is_named_in(entry.creates, method, position):
            filled = (operand.operand if type(operand) is bound.Convert else operand).type
            note_search(context.member, filled)
            created += _within(filled)[1:] if _scanned_lineage(filled) else filter(None, [filled])
    for type_ in dict.fromkeys(created):
        note_search(context.member, type_)
        is_interface = isinstance(type_, NamedType) and type_.definition.is_interface
        is_hidden = is_interface and not layout.is_sequence_interface(type_)
        if is_hidden or type(type_) is TypeParameter or len(created) > _MOST_TYPES:
            _give_up(context, method, NOTHING)
        for owner in _scanned_lineage(type_)[:1]:
            for constructor in methods_named(owner, CONSTRUCTOR):
                if not constructor.parameters:
                    _call(context, constructor, context.builder.new(owner.definition.key))


def run_queries(context: Context, root: Type | None, value: Variable) -> Variable:
    """Runs the queries that serialising a value meets, at any depth. Gives their rows."""
    builder, rows = context.builder, []
    note_search(context.member, root)
    values = {type_: builder.variable() for type_ in _query_holders(root)}
    if root and root in values:
        builder.copy(values[root], value)
    for type_, holder in values.items():
        if queries.is_query(context, type_):
            rows.append(queries.run(context, queries.as_query(context, holder, type_)))
        for place, part in _places(type_):
            if part in values:
                builder.copy(values[part], _read(context, holder, place))
    return builder.union(*rows)


@remembered
def _query_holders(root: Type | None) -> tuple[Type, ...]:
    """The types within `root` that are queries, or that lead to one."""
    reached = [root] if root and layout.holds_references(root) else []
    owners: dict[Type, list[Type]] = {root: [] for root in reached}
    for type_ in islice(reached, _MOST_TYPES):
        for _, part in _places(type_):
            if part not in owners:
                reached.append(part)
            owners.setdefault(part, []).append(type_)
    holders = [type_ for type_ in reached[:_MOST_TYPES] if layout.is_queryable(type_)]
    for holder in holders:
        holders += (owner for owner in dict.fromkeys(owners[holder]) if owner not in holders)
    return tuple(holders)


@remembered
def _places(type_: Type) -> tuple[tuple[str | Method, Type], ...]:
    """The fields and getters through which a serialiser reaches a value's parts."""
    return tuple(_each_place(type_))


def _each_place(type_: Type) -> Iterator[tuple[str | Method, Type]]:
    yield from layout.slots(type_)
    if isinstance(type_, NamedType) and isinstance(type_.definition, AnonymousType):
        fields = (member for member in type_.definition.all_members if isinstance(member, Field))
        yield from zip((field.key for field in fields), type_.arguments, strict=True)
    for member in _serialized(type_):
        if isinstance(member, Field):
            yield member.definition.key, member.type
        elif member.backing_field and member.is_automatic and not member.is_overridable:
            yield member.backing_field.definition.key, member.type
        elif member.getter:
            yield member.getter, member.type


def _read(context: Context, holder: Variable, place: str | Method) -> Variable:
    if isinstance(place, str):
        return context.builder.load(holder, place)
    _call(context, place, holder, part := context.builder.variable())
    return part


def subclass_slots(definition: TypeDefinition) -> dict[str, tuple[str, ...]]:
    """For each scanned base class, what a serialiser runs beyond that class's own members."""
    slots: dict[str, tuple[str, ...]] = {}
    added: list[str] = []
    classes = _scanned_lineage(definition.type)
    for subclass, base in pairwise(classes):
        members = [member for member in _serialized(subclass) if member.owner == subclass]
        getters = (member.getter for member in members if isinstance(member, Property))
        added += (getter.definition.key for getter in getters if getter and _has_code(getter))
        if has_hook(subclass) or any(_may_hold_code(member.type) for member in members):
            added.append(_READ_BY_REFLECTION)
        slots[_slot_of(base)] = tuple(dict.fromkeys(added))
    return slots


def _slot_of(base: NamedType) -> str:
    return f"{ir.Protocol.SERIALIZE.value} {base.definition.full_name}"


def _may_hold_code(type_: Type | None) -> bool:
    if not is_transparent(type_, is_reading=True):
        return True
    if isinstance(type_, NamedType) and type_.definition.is_source:
        return type_.definition.kind is not TypeKind.ENUM
    return any(_may_hold_code(part) for part in _parts(type_) if part != type_)


def _visit(
    context: Context, serializer: Method, root: Type | None, value: Variable, *, is_reading: bool
) -> None:
    builder, is_package = context.builder, bool(serializer.owner.definition.assembly)
    note_search(context.member, root)
    # The objects that the serialiser does not make itself.
    existing = builder.variable()
    builder.copy(existing, value, builder.load(value, ir.REACHABLE))
    if is_reading:
        builder.copy(existing, run_queries(context, root, value))
    reached, is_seen = [root], True
    for type_ in reached:
        if is_reading and type_ in _query_holders(root) and queries.is_query(context, type_):
            rows = [row for _, row in layout.slots(type_)] if type_ else []
            is_seen &= bool(rows)
            reached += (row for row in rows if row not in reached)
            continue
        if len(reached) > _MOST_TYPES or not is_transparent(type_, is_reading=is_reading):
            is_seen = False
            break
        if layout.is_named(type_, *_ZONED):
            builder.perform(Kind.ENVIRONMENT)
        reached += (part for part in dict.fromkeys(_parts(type_)) if part not in reached)
        is_made = not is_reading and _scanned_lineage(type_)
        made = builder.new(layout.type_ref(type_).name) if is_made else NOTHING
        subject = builder.union(existing, made)
        for accessor in _code_in(type_, is_reading=is_reading):
            _call(context, accessor, made if accessor.kind is MethodKind.CONSTRUCTOR else subject)
        _use_collection(context, type_, existing, is_reading=is_reading)
        if is_package:
            for helper in _helpers_of(type_, is_reading=is_reading):
                _call(context, helper, subject)
            if is_made:
                builder.copy(existing, *_populate(context, type_, subject))
            if is_reading or value != NOTHING:
                _call_subclasses(context, type_, subject)
    if not is_seen:
        _give_up(context, serializer, existing)


def _use_collection(
    context: Context, type_: Type | None, existing: Variable, *, is_reading: bool
) -> None:
    """Reading a collection enumerates it and formats its keys. Filling one compares them."""
    builder = context.builder
    if is_reading and layout.is_sequence_interface(type_):
        builder.call_by_type(ir.Protocol.ENUMERATE.value, existing)
    bases = lineage(type_) if isinstance(type_, NamedType) else ()
    keyed = _DICTIONARIES if is_reading else (*_DICTIONARIES, *_SETS)
    key = next((base.arguments[0] for base in bases if layout.is_named(base, *keyed)), None)
    if key is None:
        return
    is_sorted = any("Sorted" in base.definition.name for base in bases)
    lookup = ir.Protocol.COMPARE if is_sorted else ir.Protocol.EQUATE
    protocol = ir.Protocol.FORMAT if is_reading else lookup
    for part in filter(_scanned_lineage, _key_parts(key)):
        keys = builder.union(existing, builder.new(layout.type_ref(part).name))
        _call_virtual(context, protocol.value, part, keys, keys)


def _key_parts(key: Type) -> Iterator[Type]:
    """A tuple or a nullable value passes the work on to what it holds."""
    yield key
    if isinstance(key, NamedType) and not key.definition.is_source:
        for argument in key.arguments:
            yield from _key_parts(argument)


def _helpers_of(type_: Type | None, *, is_reading: bool) -> Iterator[Method]:
    """A package's serialiser finds cycles with `Equals`, and may convert a scalar by a cast."""
    for owner in _scanned_lineage(type_):
        for name in ("Equals",) if is_reading else ("op_Implicit", "op_Explicit"):
            for method in methods_named(owner, name):
                if not method.definition.synthesis and (is_reading or method.return_type == owner):
                    yield method


def _populate(context: Context, type_: Type | None, subject: Variable) -> Iterator[Variable]:
    """A package's serialiser fills the objects that members already hold. Gives those objects."""
    builder = context.builder
    for member in _serialized(type_):
        if not _can_be_filled(member.type):
            continue
        if isinstance(member, Field):
            held = builder.load(subject, member.definition.key)
        elif member.getter:
            _call(context, member.getter, subject, held := builder.variable())
        else:
            continue
        builder.store(held)
        yield held


def _can_be_filled(type_: Type) -> bool:
    if not isinstance(type_, NamedType) or type_.is_value_type:
        return False
    is_fixed = not type_.definition.is_source and _READ_ONLY.search(type_.definition.name)
    return layout.holds_references(type_) and not is_fixed


def _give_up(context: Context, serializer: Method, subject: Variable) -> None:
    builder, name = context.builder, f"{serializer.owner.definition.full_name}.{serializer.name}"
    builder.emit(ir.Opaque(NOTHING, Cause.REFLECTION, name, builder.span, operands=(subject,)))


def _call_subclasses(context: Context, type_: Type | None, subject: Variable) -> None:
    if not isinstance(type_, NamedType) or type_.is_value_type:
        return
    if type_.definition.is_source and not type_.definition.is_sealed:
        _call_virtual(context, _slot_of(type_), type_, subject)


def _call_virtual(context: Context, callee: str, type_: Type, *arguments: Variable) -> None:
    builder, declared = context.builder, layout.type_ref(type_)
    call = ir.Call(NOTHING, callee, arguments, builder.span, builder.muted, ir.Dispatch.VIRTUAL)
    builder.emit(replace(call, receiver_type=declared))


def _is_null(argument: bound.Node) -> bool:
    while type(argument) is bound.Convert:
        argument = argument.operand
    return type(argument) is bound.Constant and argument.value is None


def _call(context: Context, method: Method, subject: Variable, result: Variable = NOTHING) -> None:
    builder, definition = context.builder, method.definition
    arguments = []
    for formal in formals_of(definition):
        value = subject if formal.is_receiver else builder.new()
        arguments.append(builder.new(holding=value) if formal.is_address else value)
    is_virtual = method.is_overridable
    builder.emit(
        ir.Call(
            result,
            definition.key,
            tuple(arguments),
            builder.span,
            builder.muted,
            ir.Dispatch.VIRTUAL if is_virtual else ir.Dispatch.DIRECT,
            layout.generics_of(method),
            layout.type_ref(method.owner if is_virtual else None),
            is_static=method.is_static,
        )
    )


def written_type(argument: bound.Node) -> Type | None:
    while type(argument) is bound.Convert and layout.is_object(argument.type):
        argument = argument.operand
    return argument.type


def _scanned_lineage(type_: Type | None) -> list[NamedType]:
    if not isinstance(type_, NamedType):
        return []
    classes = (base for base in (type_, *type_.supertypes) if not base.definition.is_interface)
    return [base for base in classes if base.definition.is_source]


def _serialized(type_: Type | None) -> Iterator[Property | Field]:
    """An attribute may opt a member in that is not public."""
    for owner in _scanned_lineage(type_):
        for member in owner.definition.all_members:
            if isinstance(member, Property | Field) and not member.is_static:
                is_indexer = isinstance(member, Property) and member.is_indexer
                is_offered = member.accessibility is Accessibility.PUBLIC or member.attributes
                if is_offered and not is_indexer:
                    yield member.as_member_of(owner)


def _parts(type_: Type | None) -> Iterator[Type]:
    if isinstance(type_, ArrayType):
        yield type_.element
    elif isinstance(type_, NamedType):
        yield from (member.type for member in _serialized(type_))
        if not type_.definition.is_source:
            yield from type_.arguments
        if layout.holds_references(type_):
            yield from (held for _, held in layout.slots(type_))


def _code_in(type_: Type | None, *, is_reading: bool) -> Iterator[Method]:
    for member in _serialized(type_):
        if isinstance(member, Property):
            accessors = (member.getter,) if is_reading else member.accessors
            yield from (accessor for accessor in accessors if accessor and _has_code(accessor))
        for owner in _scanned_lineage(type_) if is_reading else ():
            conditions = owner.members(f"ShouldSerialize{member.name}")
            yield from (m for m in conditions if isinstance(m, Method) and not m.is_static)
    for owner in _scanned_lineage(type_)[: not is_reading]:
        constructors = owner.members(CONSTRUCTOR)
        yield from (member for member in constructors if isinstance(member, Method))


def _has_code(accessor: Method) -> bool:
    source = accessor.definition.source
    return accessor.is_overridable or source is None or source.body is not None
