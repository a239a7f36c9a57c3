"""Lowers calls: passes receivers and arguments, and chooses how each call is dispatched."""

from collections.abc import Sequence
from typing import Final

from msgspec import Struct

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import NOTHING, Dispatch, Protocol, Variable
from purity._analysis.ir.program import Formal, Mention
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.library.conventions import formals_of
from purity._csharp.lowering import hidden_calls, library_calls, mediators, places, punning, queries
from purity._csharp.lowering.aliases import passed_twice
from purity._csharp.lowering.cache_guards import guards_itself
from purity._csharp.lowering.comparers import takes_loose_comparer, uses_kept_comparer
from purity._csharp.lowering.context import Context
from purity._csharp.lowering.receivers import dispatch_for, dispatch_on_value
from purity._csharp.lowering.storage import Storage
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Method, Parameter, Property, RefKind
from purity._csharp.symbols.types import NamedType, Type, TypeParameter
from purity._csharp.syntax.declarations import MethodDeclaration

_ERASABLE: Final = {"partial", "static", "unsafe"}
_ENUMERABLES: Final = ("System.Collections.IEnumerable", "System.Collections.Generic.IEnumerable`1")


def call(context: Context, node: bound.Call) -> Variable:
    if is_erased(node.method):
        return NOTHING
    result = unread_result(context, node)
    return places.dereference(context, result, node) if node.method.returns_ref else result


def is_erased(method: Method) -> bool:
    """The compiler drops calls of such a partial method. An attribute suggests a generator."""
    if not (method.is_unimplemented_partial and method.source) or method.attributes:
        return False
    syntax = method.source.syntax
    return isinstance(syntax, MethodDeclaration) and set(syntax.modifiers) <= _ERASABLE


def read_property(context: Context, node: bound.PropertyAccess) -> Variable:
    if type(field := places.as_field(node)) is bound.FieldAccess:
        return places.read_field(context, field)
    result = unread_result(context, node)
    return places.dereference(context, result, node) if node.property.returns_ref else result


def read_result(context: Context, node: bound.Invoke | bound.Ambiguous) -> Variable:
    result = unread_result(context, node)
    return places.dereference(context, result, node) if places.is_reference(node) else result


def unread_result(context: Context, node: bound.Node) -> Variable:
    """What a call returns: for one that returns by reference, the address."""
    if type(node) is bound.Call:  # By far the commonest.
        cache = context.member.fills.get(node, "")
        return _call(context, node, node.method, node.arguments, cache=cache)
    builder = context.builder
    match node:
        case bound.PropertyAccess():
            getter = _accessor(node.property, setter=False)
            return _call(context, node, getter, node.arguments) if getter else _lacks(context, node)
        case bound.Invoke():
            delegate, type_ = context.value(node.callee), node.callee.type
            is_local = type(node.callee) is bound.Lambda
            if not is_local and isinstance(type_, NamedType) and type_.delegate_signature:
                builder.mentions[Mention(type_.delegate_signature.key, node.span)] = None
            arguments = [context.value(argument) for argument in node.arguments]
            if type(node.callee) is bound.Lambda:
                arguments = _with_types(context, node.callee.function, node.arguments, arguments)
            _refuse_shared_outs(context, node.arguments)
            wanted = layout.holds_references(node.type) or places.is_reference(node)
            builder.invoke(
                result := builder.variable() if wanted else NOTHING, delegate, *arguments
            )
            return result
        case bound.Ambiguous():
            group, results = builder.variable(), []
            candidates = queries.rivals_of(context, node)
            for number, candidate in enumerate(candidates):
                context.rival = ir.Rival(group, number, len(candidates))
                is_new = isinstance(candidate, bound.New)
                results.append((new if is_new else unread_result)(context, candidate))  # type: ignore[arg-type]
            context.rival = None
            return builder.union(*results)
    return context.value(node)


def _with_types(
    context: Context, callee: bound.Function, written: Sequence[bound.Node], values: list[Variable]
) -> list[Variable]:
    """A generic local function gets no type arguments, so its arguments carry their own types."""
    builder, typed = context.builder, [*values]
    for number, (parameter, argument) in enumerate(zip(callee.parameters, written, strict=False)):
        given, taken = argument.type, parameter.type
        if given and taken and taken.is_open and given != taken:
            own = (
                builder.type_token(layout.type_ref(given))
                if type(taken) is TypeParameter
                else NOTHING
            )
            elements = (
                builder.type_token(layout.type_ref(element))
                for _, element in layout.slots(given)
                if _is_scanned(element)
            )
            held = builder.union(*elements) if layout.slots(taken) else NOTHING
            typed[number] = builder.union(
                values[number], own, builder.new(holding=held) if held != NOTHING else NOTHING
            )
    return typed


def set_property(context: Context, node: bound.PropertyAccess, value: Variable, cache: str) -> None:
    if setter := _accessor(node.property, setter=True):
        _call(context, node, setter, node.arguments, assigned=value, cache=cache)
    else:
        _lacks(context, node)


def _accessor(property_: Property | None, *, setter: bool) -> Method | None:
    while property_:
        if accessor := property_.setter if setter else property_.getter:
            return accessor
        property_ = property_.overridden
    return None


def _lacks(context: Context, node: bound.PropertyAccess) -> Variable:
    builder = context.builder
    subject = f"{node.property.owner.definition.full_name}.{node.property.name}"
    builder.emit(ir.Opaque(result := builder.variable(), Cause.UNRESOLVED, subject, builder.span))
    return result


def new(context: Context, node: bound.New) -> Variable:
    builder, type_, constructor = context.builder, node.type, node.constructor
    if not isinstance(type_, NamedType):
        made = builder.new(ir.ANY_OBJECT)
        if isinstance(type_, TypeParameter):
            type_token = builder.type_token(layout.type_ref(type_))
            builder.call_by_type(Protocol.CONSTRUCT.value, builder.union(made, type_token))
        return made
    tracked = layout.holds_references(type_)
    made = builder.new(type_.definition.key) if tracked else NOTHING
    if constructor is None:
        return made
    receiver, *formals = formals_of(constructor.definition)
    cell = builder.new(holding=made) if receiver.is_address and tracked else made
    arguments = _pass(context, constructor, formals, node.arguments)
    # A library's constructor returns what the new object wraps, so that writes reach that too.
    wrapped = builder.variable() if tracked and not type_.definition.is_source else NOTHING
    builder.emit(
        ir.Call(
            wrapped,
            constructor.key,
            (cell, *arguments),
            builder.span,
            builder.muted,
            generics=layout.generics_of(constructor),
            rival=context.rival,
            shares_outs=_may_share_outs(context, constructor, node.arguments),
            is_loose=takes_loose_comparer(constructor, node.arguments),
        )
    )
    return builder.union(builder.load(cell) if receiver.is_address else made, wrapped)


class _Callee(Struct, frozen=True):
    """What every call of one method has in common."""

    key: str
    formals: tuple[Formal, ...]
    generics: ir.Generics
    has_result: bool
    has_queries: bool
    is_ordinary: bool
    """Whether it is written in scanned source, outside the namespace in which names have rules."""
    takes_addresses: bool


@remembered
def _callee(method: Method) -> _Callee:
    definition, returns = method.definition, method.return_type
    has_result = method.returns_ref or (returns is not None and layout.holds_references(returns))
    types = (definition.return_type, *(parameter.type for parameter in definition.parameters))
    has_queries = any(map(layout.is_query_interface, types))
    generics = layout.generics_of(method)
    owner, formals = method.owner.definition, formals_of(definition)
    is_ordinary = definition.source is not None and not owner.full_name.startswith("System.")
    takes_addresses = any(
        parameter.ref_kind is not RefKind.VALUE for parameter in method.parameters
    )
    return _Callee(
        definition.key, formals, generics, has_result, has_queries, is_ordinary, takes_addresses
    )


def _call(
    context: Context,
    node: bound.Call | bound.PropertyAccess,
    method: Method,
    written: Sequence[bound.Node],
    *,
    assigned: Variable | None = None,
    cache: str = "",
) -> Variable:
    builder, receiver = context.builder, node.receiver
    callee = _callee(method)
    formals = callee.formals
    dispatch, qualifier = Dispatch.DIRECT, node.qualifier
    receiver_type: Type | None = None
    operands = written if receiver is None else (receiver, *written)
    is_special = not callee.is_ordinary
    entry = library_calls.entry_for(context, method) if is_special else None
    query = queries.QueryCall(context, method, entry) if entry and callee.has_queries else None
    if receiver is None or method.is_static:
        arguments = _pass(context, method, formals, operands, query)
        if node.qualifier and method.is_overridable:
            dispatch, receiver_type = Dispatch.VIRTUAL, method.owner
    else:
        this = _pass_receiver(context, receiver, formals[0])
        if method.name == "GetEnumerator" and layout.is_named(method.owner, *_ENUMERABLES):
            builder.mentions[Mention(callee.key, node.span)] = None
            return builder.new(holding=elements(context, this, receiver.type))
        if is_special:
            library_calls.use_receiver(context, method, this, receiver.type)
        if query:
            query.take_receiver(this, receiver.type)
        if node.is_virtual:
            dispatch, receiver_type = dispatch_for(method, receiver.type or method.owner)
            if dispatch is Dispatch.VIRTUAL and type(receiver.type) is TypeParameter:
                qualifier = receiver.type
            else:
                this = _with_type_token(context, this, receiver.type, dispatch)
        arguments = [this, *_pass(context, method, formals[1:], written, query)]
    if assigned is not None:
        arguments.append(assigned)
    if is_special:
        library_calls.adopt_parameter(context, method, operands, arguments)
    shares_outs = callee.takes_addresses and _may_share_outs(context, method, written)
    if shares_outs and dispatch is not Dispatch.DIRECT:
        _refuse_shared_outs(context, written)
    instruction = ir.Call(
        builder.variable() if callee.has_result else NOTHING,
        callee.key,
        tuple(arguments),
        builder.span,
        builder.muted,
        dispatch,
        callee.generics,
        ir.UNKNOWN_TYPE if receiver_type is None else layout.type_ref(receiver_type),
        is_static=method.is_static,
        on_this=type(receiver) is bound.This,
        cache=cache,
        guards_itself=is_special and guards_itself(node),
        rival=context.rival,
        qualifier=layout.type_ref(qualifier) if type(qualifier) is TypeParameter else None,
        shares_outs=shares_outs and dispatch is Dispatch.DIRECT,
        is_loose=is_special and takes_loose_comparer(method, operands[-len(method.parameters) :]),
        flag=flag_among(written),
    )
    builder.emit(instruction)
    if is_special and uses_kept_comparer(method):
        operand = receiver or written[0]
        type_token = (
            builder.type_token(layout.type_ref(operand.type))
            if _is_scanned(operand.type)
            else NOTHING
        )
        collection = builder.union(arguments[0], type_token)
        builder.call_by_type(Protocol.COLLATE.value, collection, *arguments[1:2])
    if type(node) is bound.Call:
        hidden_calls.after_call(context, node, instruction)
        if is_special:
            punning.after_call(context, node, instruction)
    if entry and entry.sends:
        response = mediators.send(context, method, entry, operands, instruction)
        return builder.union(instruction.target, response)
    return query.result(instruction.target) if query else instruction.target


def flag_among(arguments: Sequence[bound.Node]) -> bool | None:
    last = arguments[-1] if arguments else None
    return last.value if type(last) is bound.Constant and type(last.value) is bool else None


def _may_share_outs(context: Context, method: Method, written: Sequence[bound.Node]) -> bool:
    """Whether scanned code may reach the storage behind an `out` argument by another name too."""
    addresses = [argument for argument in written if type(argument) is bound.AddressOf]
    if not (addresses and method.owner.definition.is_source):
        return False

    def is_shared(place: bound.Node) -> bool:
        if type(place) is not bound.Variable:
            return True
        if place.local.ref_kind is not RefKind.VALUE and place.local in context.function.parameters:
            return len(addresses) > 1
        return context.variables.storage(place.local) is Storage.INDIRECT

    outs = (address.place for address in addresses if address.is_out)
    return any(layout.holds_references(place.type) and is_shared(place) for place in outs)


def _refuse_shared_outs(context: Context, written: Sequence[bound.Node]) -> None:
    """Only a direct call can be linked to the version of its callee that allows for them."""
    has_out = any(type(argument) is bound.AddressOf and argument.is_out for argument in written)
    if has_out and any(passed_twice(written)):
        subject = "one variable passed as two arguments"
        context.builder.emit(ir.Opaque(NOTHING, Cause.UNSUPPORTED, subject, context.builder.span))


def _pass_receiver(context: Context, receiver: bound.Node, formal: Formal) -> Variable:
    if not formal.is_address:
        return places.object_of(context, receiver)
    if places.is_writable(context, receiver):
        return places.address(context, receiver)
    return context.builder.new(holding=context.value(receiver))


def _pass(
    context: Context,
    method: Method,
    formals: Sequence[Formal],
    written: Sequence[bound.Node],
    query: queries.QueryCall | None = None,
) -> list[Variable]:
    passed, declared = [], method.definition.parameters
    for index, argument in enumerate(written[: len(formals)]):
        place = argument.place if type(argument) is bound.AddressOf else argument
        if query and (taken := query.take(index, argument)) is not None:
            passed.append(taken)
        elif formals[index].is_address:
            passed.append(_pass_address(context, place, method.parameters[index]))
        else:
            passed.append(_pass_value(context, place, declared[index]))
    return passed if method.source else library_calls.complete(context, method, written, passed)


def _pass_address(context: Context, place: bound.Node, parameter: Parameter) -> Variable:
    if type(place) is bound.Variable and parameter.ref_kind is place.local.ref_kind is RefKind.IN:
        return places.read_only_address(context, context.value(place))
    return places.address(context, place)


def _pass_value(context: Context, argument: bound.Node, declared: Parameter) -> Variable:
    """Generic code cannot tell that its `T` is a struct, and would write the caller's own."""
    value, type_ = context.value(argument), argument.type
    if type(declared.type) is not TypeParameter:
        return value
    is_constrained = declared.type.bounds and value != NOTHING
    if is_constrained and isinstance(type_, NamedType) and type_.is_value_type:
        return copy_of(context, value, type_)
    return queries.as_generic(context, value, type_, declared.type)


def copy_of(context: Context, value: Variable, struct: NamedType) -> Variable:
    """A struct as an object that can be changed in place, as its box can."""
    copy = context.builder.new(struct.definition.key)
    context.builder.link(copy, ir.ORIGINAL, value)
    return copy


def _with_type_token(
    context: Context, value: Variable, type_: Type | None, how: Dispatch
) -> Variable:
    """A value of a generic or an untracked type may have no object to dispatch on."""
    generic = type(type_) is TypeParameter
    if type_ and (generic or (how is Dispatch.VIRTUAL and value == NOTHING) or type_.is_value_type):
        return context.builder.union(value, context.builder.type_token(layout.type_ref(type_)))
    return value


def follow(context: Context, protocol: Protocol, value: Variable, type_: Type | None) -> Variable:
    """Calls one of the protocols on a value."""
    builder = context.builder
    dispatch, receiver_type = dispatch_on_value(type_)
    receiver = _with_type_token(context, value, type_, dispatch)
    result = builder.variable() if protocol is Protocol.COPY else NOTHING
    if receiver != NOTHING:
        builder.emit(
            ir.Call(
                result,
                protocol.value,
                (receiver,),
                builder.span,
                builder.muted,
                dispatch,
                receiver_type=layout.type_ref(receiver_type),
            )
        )
    return result


def elements(context: Context, collection: Variable, type_: Type | None) -> Variable:
    """Enumerates a collection. The library's own classes run no scanned code in doing so."""
    if queries.is_query(context, type_):
        return queries.run(context, queries.as_query(context, collection, type_))
    is_open = isinstance(type_, TypeParameter) or layout.is_sequence_interface(type_)
    if _is_scanned(type_) or is_open or layout.is_unordered(type_):
        follow(context, Protocol.ENUMERATE, library_calls.typed(context, collection, type_), type_)
    return context.builder.load(collection)


def _is_scanned(type_: Type | None) -> bool:
    return isinstance(type_, NamedType) and type_.definition.is_source
