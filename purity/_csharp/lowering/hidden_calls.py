"""Emits the scanned code that the compiler or the runtime runs where the source names none."""

from typing import Final

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import NOTHING, Dispatch, Protocol, Variable
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.library.conventions import formals_of
from purity._csharp.lowering.context import Context
from purity._csharp.lowering.structural import fieldwise_key
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import MissingType, NamedType, Type, find_attribute

_ENUMERATOR_GETTERS: Final = ("GetEnumerator", "GetAsyncEnumerator")
_CASTABLE: Final = "System.Runtime.InteropServices.IDynamicInterfaceCastable"
_BUILDER: Final = "System.Runtime.CompilerServices.AsyncMethodBuilderAttribute"
_BUILDER_STEPS: Final = ("get_Task", "SetResult", "SetException")
_BUILDER_DRIVERS: Final = ("Start", "AwaitOnCompleted", "AwaitUnsafeOnCompleted")


def after_call(context: Context, node: bound.Call, call: ir.Call) -> None:
    builder, method = context.builder, node.method
    if method.name in _ENUMERATOR_GETTERS and not node.is_written:
        # `foreach` disposes whatever enumerator it turns out to get.
        if not (node.type and node.type.is_value_type):
            builder.call_by_type(Protocol.DISPOSE.value, call.target)
    elif call.dispatch is Dispatch.DIRECT and layout.is_named(method.owner, "System.ValueType"):
        struct = (
            context.member.method.owner if call.on_this else node.receiver and node.receiver.type
        )
        if isinstance(struct, NamedType) and (key := fieldwise_key(struct.definition, method)):
            generics = ir.Generics(layout.type_ref(struct).arguments)
            builder.emit(replace(call, callee=key, generics=generics))


def on_cast(context: Context, source: Type | None, target: Type | None) -> None:
    """A class may answer for itself which interfaces it has. `target` is `None` for a type test."""
    if not (isinstance(source, NamedType) and _CASTABLE in source.constructions):
        return
    is_interface = isinstance(target, NamedType) and target.definition.is_interface
    if target is None or (is_interface and target not in source.supertypes):
        subject = f"a cast of {source.definition.full_name}"
        context.builder.emit(ir.Opaque(NOTHING, Cause.DYNAMIC, subject, context.builder.span))


def run_task_builder(context: Context) -> None:
    """An `async` function drives the builder that it, or the type of its task, names."""
    builder, function = context.builder, context.function
    attributes = context.member.method.attributes
    if isinstance(function.returns, NamedType) and function.returns.definition.is_source:
        attributes += function.returns.definition.attributes
    attribute = find_attribute(attributes, _BUILDER)
    type_ = attribute.arguments[0] if attribute and attribute.arguments else None
    if isinstance(type_, MissingType):
        builder.emit(ir.Opaque(NOTHING, Cause.UNRESOLVED, type_.name, builder.span))
    if not (isinstance(type_, NamedType) and type_.definition.is_source):
        return
    methods = [member for member in type_.definition.all_members if isinstance(member, Method)]
    made = builder.union(*(_call(context, method) for method in methods if method.name == "Create"))
    this = builder.new(holding=made) if type_.is_value_type else made
    for method in methods:
        if method.name in _BUILDER_STEPS + _BUILDER_DRIVERS and not method.is_static:
            receiver = this if formals_of(method)[0].is_address else made
            is_result = method.name == "SetResult"
            result = builder.union(*context.results) if is_result else builder.new()
            _call(context, method, receiver, result)


def _call(context: Context, method: Method, *given: Variable) -> Variable:
    builder, count = context.builder, len(formals_of(method))
    arguments = (*given, *[NOTHING] * count)[:count]
    builder.emit(
        call := ir.Call(builder.variable(), method.key, arguments, builder.span, builder.muted)
    )
    return call.target
