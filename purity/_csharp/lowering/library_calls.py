"""Adds to a call of the base library what only its written arguments show.

A model is made once for each member, so it knows neither an argument's static type nor its syntax.
"""

from collections.abc import Sequence
from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir import links
from purity._analysis.ir.instructions import NOTHING, Variable
from purity._base.vocabulary import Cause, Effect
from purity._csharp.binding import bound
from purity._csharp.binding.shapes import lineage
from purity._csharp.library import layout
from purity._csharp.library.conventions import entry_of, is_named_in, library_entry
from purity._csharp.library.entries import Entry
from purity._csharp.library.models import CULTURES
from purity._csharp.lowering import (
    concurrency,
    locale,
    mediators,
    ordering,
    responses,
    serialization,
)
from purity._csharp.lowering.context import Context
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import ArrayType, NamedType, Type

_GET_FORMAT: Final = "|M:System.IFormatProvider.GetFormat(System.Type)"
_FORMATTER: Final = "|System.ICustomFormatter"
_FORMAT: Final = (
    "|M:System.ICustomFormatter.Format(System.String,System.Object,System.IFormatProvider)"
)
_ADOPTING: Final = ("Add", "Insert", "Remove", "set_Item")
_PARAMETERS: Final = ("System.Data.IDataParameterCollection", "System.Data.IDataParameter")


def entry_for(context: Context, method: Method) -> Entry | None:
    """The entry that stands for the method, whether or not the scan has its assembly."""
    return library_entry(method) or serialization.restored_entry(context, method)


def complete(
    context: Context, method: Method, written: Sequence[bound.Node], passed: list[Variable]
) -> list[Variable]:
    """The arguments to pass, given those that were lowered from the written ones."""
    entry = library_entry(method)
    described = entry or serialization.restored_entry(context, method)
    if described and (described.serializes or described.deserializes):
        serialization.run_accessors(context, method, described, written, passed)
    if described:
        mediators.note_registration(context, method, described, written)
    if described and described.creates:
        serialization.run_constructors(context, method, described, written)
    if described and described.renders:
        for position, (argument, value) in enumerate(zip(written, passed, strict=False)):
            if is_named_in(described.renders, method, position):
                responses.render(context, argument, value)
    if described and described.amends:
        _amend(context, method, described, written, passed)
    if entry is None:
        return passed
    locale.charge(context, method, entry, written)
    if entry.instantiates:
        _instantiate_attributes(context, method, written)
    completed = []
    for position, (argument, value) in enumerate(zip(written, passed, strict=False)):
        if value != NOTHING:
            if layout.is_named(method.parameters[position].type, *CULTURES):
                _ask_provider(context, entry, argument, value, passed)
            if is_named_in(entry.finishes, method, position) and not any(map(_is_reading, written)):
                builder = context.builder
                builder.link(value, links.FLUSHED, builder.load(value, links.BUFFER))
            concurrency.mark(context, method, entry, position, argument)
        completed.append(
            ordering.pass_sequence(context, method, entry, position, tuple(written), value)
        )
    return completed


def use_receiver(context: Context, method: Method, receiver: Variable, type_: Type | None) -> None:
    """An interface's entry cannot tell that the collection behind it has no fixed order."""
    is_contract = layout.is_library_interface(method.owner)
    entry = entry_of(method.definition) if is_contract else None
    if entry and entry.enumerates:
        with context.builder.muting(*(set(Effect) - {Effect.NONDETERMINISTIC})):
            context.builder.call_by_type(
                ir.Protocol.ENUMERATE.value, typed(context, receiver, type_)
            )


def adopt_parameter(
    context: Context,
    method: Method,
    operands: Sequence[bound.Node],
    passed: Sequence[Variable],
) -> None:
    """A command's parameters are a plain `IList`, which becomes the parent of what it is given."""
    if method.name in _ADOPTING and layout.is_named(method.owner, "System.Collections.IList"):
        types = filter(None, map(serialization.written_type, operands))
        if any(layout.is_named(base, *_PARAMETERS) for type_ in types for base in lineage(type_)):
            context.builder.store(passed[-1])


def typed(context: Context, collection: Variable, type_: Type | None) -> Variable:
    """A call by type ignores an interface, unless the value is marked as being of it."""
    if not (layout.is_library_interface(type_) and layout.is_unordered(type_)):
        return collection
    return context.builder.union(collection, context.builder.type_token(layout.type_ref(type_)))


def _instantiate_attributes(
    context: Context, method: Method, written: Sequence[bound.Node]
) -> None:
    """Those of the type that the call asks for, or else of any."""
    filters = (
        argument.named
        for parameter, argument in zip(method.parameters, written, strict=False)
        if parameter.name == "attributeType" and type(argument) is bound.Constant
    )
    asked = (type_ for type_ in (*method.type_arguments, *filters) if isinstance(type_, NamedType))
    declared = layout.type_ref(next(asked, core.well_known("System.Attribute")))
    _call(context, ir.Protocol.INSTANTIATE.value, declared, context.builder.new(ir.ANY_OBJECT))


def _is_reading(mode: bound.Node) -> bool:
    if type(mode) is not bound.FieldAccess or mode.field.owner.definition.is_source:
        return False
    entry = entry_of(mode.field.definition)
    return entry is not None and entry.is_reading


def _amend(
    context: Context,
    method: Method,
    entry: Entry,
    written: Sequence[bound.Node],
    passed: Sequence[Variable],
) -> None:
    """Writes the arguments of the classes named. One whose class is hidden makes it unknown."""
    builder = context.builder
    for argument, value in zip(written, passed, strict=False):
        type_ = serialization.written_type(argument)
        if value == NOTHING or type_ is None:
            continue
        if any(base.definition.name in entry.amends for base in lineage(type_)):
            builder.store(value)
        elif _hides_class(type_):
            builder.store(builder.foreign(Cause.UNRESOLVED, f"what {method.name} is given"))


def _hides_class(type_: Type) -> bool:
    if isinstance(type_, NamedType):
        definition = type_.definition
        return layout.is_object(type_) or (definition.is_interface and definition.is_source)
    return not isinstance(type_, ArrayType)


def _ask_provider(
    context: Context,
    entry: Entry,
    argument: bound.Node,
    provider: Variable,
    passed: Sequence[Variable],
) -> None:
    """Calls a format provider's `GetFormat`, and the custom formatter that this may return."""
    while type(argument) is bound.Convert and not layout.is_object(argument.operand.type):
        argument = argument.operand
    if (
        type(argument) is bound.PropertyAccess
        and argument.receiver is None
        and not argument.property.owner.definition.is_source
    ):
        return  # One of the library's own cultures.
    builder, type_ = context.builder, argument.type
    is_named = isinstance(type_, NamedType)
    declared = layout.type_ref(type_) if is_named else ir.TypeRef("|System.IFormatProvider")
    formatter = _call(context, _GET_FORMAT, declared, provider, builder.new())
    # A number or a date asks only for its symbols, and a culture has no formatter to give.
    if (entry.formats or not entry.cultural) and not _is_library_class(type_):
        values = builder.union(*(value for value in passed if value != provider))
        subject = builder.union(values, builder.load(values))
        # A provider that returns null leaves the library's own formatting, which runs nothing.
        formatter = builder.union(formatter, builder.new())
        _call(context, _FORMAT, ir.TypeRef(_FORMATTER), formatter, NOTHING, subject, provider)


def _is_library_class(type_: Type | None) -> bool:
    return isinstance(type_, NamedType) and not (
        type_.definition.is_source or type_.definition.is_interface
    )


def _call(context: Context, callee: str, declared: ir.TypeRef, *arguments: Variable) -> Variable:
    builder, virtual = context.builder, ir.Dispatch.VIRTUAL
    result = builder.variable()
    builder.emit(
        ir.Call(
            result, callee, arguments, builder.span, builder.muted, virtual, receiver_type=declared
        )
    )
    return result
