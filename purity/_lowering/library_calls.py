"""Adds to a call of the base library what only its written arguments show.

A model is made once for each member, so it knows neither an argument's static type nor its syntax.
"""

from collections.abc import Sequence
from typing import Final

from purity._binding import bound
from purity._ir import instructions as ir
from purity._ir.instructions import NOTHING, Variable
from purity._library import layout
from purity._library.conventions import entry_of
from purity._library.entries import Entry
from purity._library.models import CULTURES
from purity._lowering import concurrency, ordering
from purity._lowering.context import Context
from purity._symbols.members import Method
from purity._symbols.types import NamedType, Type

_GET_FORMAT: Final = "|M:System.IFormatProvider.GetFormat(System.Type)"
_FORMATTER: Final = "|System.ICustomFormatter"
_FORMAT: Final = (
    "|M:System.ICustomFormatter.Format(System.String,System.Object,System.IFormatProvider)"
)


def complete(
    context: Context, method: Method, written: Sequence[bound.Node], passed: list[Variable]
) -> list[Variable]:
    """The arguments to pass, given those that were lowered from the written ones."""
    entry = None if method.owner.definition.is_source else entry_of(method.definition)
    if entry is None:
        return passed
    completed = []
    for position, (argument, value) in enumerate(zip(written, passed, strict=False)):
        if value != NOTHING:
            if layout.is_named(method.parameters[position].type, *CULTURES):
                _ask_provider(context, entry, argument, value, passed)
            concurrency.mark_lambdas(context, method, entry, position, argument)
        completed.append(
            ordering.pass_sequence(context, method, entry, position, tuple(written), value)
        )
    return completed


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
            result, callee, arguments, builder.line, builder.muted, virtual, receiver_type=declared
        )
    )
    return result
