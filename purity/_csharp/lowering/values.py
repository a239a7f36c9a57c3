"""Lowers the nodes that make, convert and choose between values, and those that steer control."""

from typing import Final

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.instructions import NOTHING, Protocol, Variable
from purity._analysis.ir.program import Mention
from purity._analysis.ir.queries import DATABASE
from purity._base.vocabulary import Assumption, Cause, Effect, Kind
from purity._csharp.binding import bound
from purity._csharp.binding.anonymous import AnonymousType
from purity._csharp.binding.strings import DEFERRED_STRINGS
from purity._csharp.library import layout
from purity._csharp.lowering import (
    by_name,
    calls,
    functions,
    hidden_calls,
    places,
    punning,
    queries,
    responses,
    serialization,
)
from purity._csharp.lowering.context import Context
from purity._csharp.lowering.identity import identity_test
from purity._csharp.lowering.locale import shows_zone
from purity._csharp.symbols.types import (
    ArrayType,
    FunctionPointerType,
    MissingType,
    NamedType,
    PointerType,
    Type,
    TypeParameter,
)

_ENTER: Final = "|M:System.Threading.Monitor.Enter(System.Object,System.Boolean@)"
_ENTER_SCOPE: Final = "|M:System.Threading.Lock.EnterScope"


def constant(context: Context, node: bound.Constant) -> Variable:
    type_ = node.type
    if isinstance(type_, NamedType) and layout.holds_references(type_):
        if type_.is_value_type:
            return context.builder.new(type_.definition.key)
        if layout.is_named(type_, "System.Type"):
            return context.builder.new()
    return NOTHING


def nothing(_context: Context, _node: bound.Node) -> Variable:
    return NOTHING


def operation(context: Context, node: bound.Operation) -> Variable:
    operands = [context.value(operand) for operand in node.operands]
    if node.operator == "is" and node.operands:
        hidden_calls.on_cast(context, node.operands[0].type, None)
    if type(node.type) is NamedType and node.type.is_value_type:  # By far the commonest.
        return NOTHING
    if type(node.type) is PointerType or layout.is_delegate(node.type):
        return context.builder.union(*operands)
    if layout.is_named(node.type, *DEFERRED_STRINGS):
        return context.builder.new(holding=context.builder.union(*operands))
    return NOTHING


def convert(context: Context, node: bound.Convert) -> Variable:
    builder, source, target = context.builder, node.operand.type, node.type
    if layout.is_inline_array(source) and layout.is_view(target):
        return places.address(context, node.operand)
    value = context.value(node.operand)
    if not layout.holds_references(target):
        return NOTHING
    if layout.is_view(target) and layout.is_named(source, "System.String"):
        return builder.foreign(Cause.POINTER, "an address made from a number or a string")
    if type(target) in (PointerType, FunctionPointerType):
        if source and not layout.holds_references(source):
            return builder.foreign(Cause.POINTER, "an address made from a number or a string")
        punning.cast_pointer(context, value, source, target)
        return value
    hidden_calls.on_cast(context, source, target)
    if layout.is_delegate(source) and layout.is_delegate(target):
        return functions.adapted(context, node, value)
    value = queries.converted(context, value, source, target)
    if layout.is_object(target) and serialization.holds_table(context, source):
        value = builder.union(value, builder.type_token(DATABASE))
    value = builder.union(value, _forgotten_contents(context, source, target))
    if source is None or not _forgets_type(source, target):
        return value
    if isinstance(source, NamedType) and source.is_value_type:
        source = source.nullable_underlying or source
    if isinstance(source, NamedType) and source.is_value_type and source.definition.is_source:
        value = calls.copy_of(context, value, source)
    return builder.union(value, builder.type_token(layout.type_ref(source)))


def _forgotten_contents(
    context: Context, source: Type | None, target: Type | None, depth: int = 3
) -> Variable:
    """Where a collection is converted to a vaguer one, a twin that holds its elements' tokens.

    They cannot go into the collection itself, since nothing can be linked to a static.
    """
    if not (depth and source and target and source != target and layout.slots(target)):
        return NOTHING
    builder, twin = context.builder, NOTHING
    for (_, element), (field, seen_as) in zip(
        layout.slots(source), layout.slots(target), strict=False
    ):
        tokens = _forgotten_contents(context, element, seen_as, depth - 1)
        is_vague = layout.is_object(seen_as) or layout.is_library_interface(seen_as)
        if is_vague and element != seen_as and _may_run_scanned_code(element):
            tokens = builder.union(tokens, builder.type_token(layout.type_ref(element)))
        if tokens != NOTHING:
            twin = builder.new() if twin == NOTHING else twin
            builder.link(twin, field, tokens)
    return twin


def _may_run_scanned_code(type_: Type) -> bool:
    if not isinstance(type_, NamedType):
        return isinstance(type_, TypeParameter)
    is_aggregate = type_.is_value_type or isinstance(type_.definition, AnonymousType)
    return type_.definition.is_source or (
        is_aggregate and any(map(_may_run_scanned_code, type_.arguments))
    )


def _forgets_type(source: Type, target: Type | None) -> bool:
    """Whether a later dispatch on the converted value would need to be told its type."""
    if type(target) is MissingType:
        return target.name.endswith("Enumerable")
    if not isinstance(target, NamedType) or target.is_value_type or layout.is_object(source):
        return False
    if (
        isinstance(source, TypeParameter)
        or source.is_value_type
        or not layout.holds_references(source)
    ):
        return True
    if layout.is_object(target):
        return not layout.is_library_interface(source)
    is_scanned = isinstance(source, NamedType) and source.definition.is_source
    can_override = is_scanned or layout.is_unordered(source) or isinstance(source, MissingType)
    return can_override and layout.is_library_interface(target)


def format_(context: Context, node: bound.Format) -> Variable:
    if shows_zone(node.operand.type, node.specifier):
        context.builder.perform(Kind.ENVIRONMENT)
    value = context.value(node.operand)
    with context.builder.muting(*((Effect.READS_CULTURE,) if node.invariant else ())):
        calls.follow(context, Protocol.FORMAT, value, node.operand.type)
    if not node.is_kept:
        return NOTHING
    type_, builder = node.operand.type, context.builder
    is_noted = type_ is not None and _may_run_scanned_code(type_)
    return builder.union(value, builder.type_token(layout.type_ref(type_))) if is_noted else value


def new_array(context: Context, node: bound.NewArray) -> Variable:
    for size in node.sizes:
        context.value(size)
    is_sized = any(type(size) is not bound.Constant or size.value for size in node.sizes)
    if not (is_sized or node.elements):
        context.builder.emit(empty := ir.New(context.builder.variable(), ir.LIBRARY_OBJECT, True))
        return empty.target
    elements = [context.value(element) for element in node.elements]
    builder, is_array = context.builder, type(node.type) is ArrayType
    builder.emit(made := ir.New(builder.variable(), ir.LIBRARY_OBJECT, is_array=is_array))
    builder.link(made.target, ir.CONTENT, builder.union(*elements))
    return made.target


def new_aggregate(context: Context, node: bound.NewAggregate) -> Variable:
    values = [(field.key, context.value(value)) for field, value in node.fields]
    if not layout.holds_references(node.type):
        return NOTHING
    made = context.builder.new()
    for field, value in values:
        context.builder.link(made, field, value)
    return made


def clone(context: Context, node: bound.Clone) -> Variable:
    original, type_ = context.value(node.operand), node.type
    if type_ and type_.is_value_type:
        return original
    is_exact = isinstance(type_, NamedType) and type_.definition.is_sealed
    copy = context.builder.new(layout.type_ref(type_).name if is_exact else ir.ANY_OBJECT)
    context.builder.link(copy, ir.ORIGINAL, original)
    if is_exact or not (isinstance(type_, NamedType) and type_.definition.is_record):
        return copy
    return context.builder.union(copy, calls.follow(context, Protocol.COPY, original, type_))


def enumerate_(context: Context, node: bound.Enumerate) -> Variable:
    element = calls.elements(context, context.value(node.collection), node.collection.type)
    return element if layout.holds_references(node.type) else NOTHING


def await_(context: Context, node: bound.Await) -> Variable:
    return places.dereference(context, context.value(node.operand), node)


def unresolved(
    context: Context,
    node: bound.Unresolved,
    use: ir.Use | None = None,
    assigned: tuple[bound.Node, Variable] | None = None,
) -> Variable:
    builder = context.builder
    receiver = context.value(node.receiver) if node.receiver else NOTHING
    operands = [(operand, context.value(operand)) for operand in node.operands]
    result = builder.variable()
    if advice := node.on_assignment if assigned else node.advice:
        given = [*operands, assigned] if assigned else operands
        by_name.follow_advice(context, advice, receiver if node.receiver else None, given, result)
    on_receiver = [(node.receiver, receiver)] if node.receiver else []
    queries.follow_unresolved(context, node, [*on_receiver, *operands], result)
    handed = [*operands, assigned] if assigned and _is_delegate(assigned[0]) else operands
    if not (advice and advice.is_vouched):
        builder.emit(
            ir.Opaque(
                result,
                node.cause,
                node.subject,
                node.span,
                use or (ir.Use.CALL if node.is_call else ir.Use.READ),
                receiver,
                tuple(value for _, value in handed if value != NOTHING),
                tuple(value for operand, value in handed if _is_delegate(operand)),
                node.names,
                by_name.homes(context, node),
                flag=calls.flag_among(node.operands),
            )
        )
    for operand, address in operands:
        if isinstance(operand, bound.AddressOf):
            write = ir.Write.MUTATE if operand.is_out else ir.Write.NONE
            builder.store(address, source=result, write=write)
    return result


def _is_delegate(node: bound.Node) -> bool:
    return type(node) in (bound.Lambda, bound.MethodReference) or layout.is_delegate(node.type)


def assign(context: Context, node: bound.Assign, *, replaces: bool = False) -> Variable:
    place, value = places.as_field(node.place), context.value(node.value)
    if type(place) is bound.Variable and not node.rebinds:  # By far the commonest.
        context.variables.assign(place.local, value, replaces=replaces)
        queries.note_assignment(context, place.local, node.value)
        return value
    cache = context.member.fills.get(node, "")
    match place:
        case bound.Variable():
            context.builder.copy(context.variables.home(place.local), value)
        case bound.FieldAccess() if node.rebinds or not place.field.is_ref:
            places.assign_field(context, place, value, cache)
        case bound.Unresolved():
            unresolved(context, place, ir.Use.ASSIGNMENT, (node.value, value))
        case bound.Ambiguous():
            for candidate in place.candidates:
                assign(context, bound.Assign(node.span, node.type, candidate, node.value))
        case bound.PropertyAccess() if not place.property.returns_ref:
            calls.set_property(context, place, value, cache)
        case _:
            places.assign(context, place, value, cache)
    return places.dereference(context, value, node) if node.rebinds else value


def sequence(context: Context, node: bound.Sequence) -> Variable:
    steps = node.steps
    ends_in_throw = bool(steps) and type(steps[-1]) is bound.Throw
    if ends_in_throw and all(type(each) is bound.Assign for each in steps[:-1]):
        with context.builder.muting(ir.INSTABILITY):
            return _run(context, node)
    return _run(context, node)


def _run(context: Context, node: bound.Sequence) -> Variable:
    context.variables.enter_region()
    for step in node.steps:
        context.builder.span = step.span
        if type(step) is bound.Assign and step not in context.member.stand_ins:
            assign(context, step, replaces=True)
        elif type(step) is bound.Unresolved and step.is_call:
            unresolved(context, step, ir.Use.DISCARDED_CALL)
        else:
            context.value(step)
    value = context.value(node.value) if node.value else NOTHING
    context.variables.leave_region()
    return value


def branch(context: Context, node: bound.Branch) -> Variable:
    context.value(node.condition)
    test, values = identity_test(context, node), []
    for number, arm in enumerate(node.arms):
        if test and number == test.arm:
            with context.variables.identical(*test.pair):
                values.append(context.value(arm))
        else:
            values.append(context.value(arm))
    return context.builder.union(*values)


def coalesce(context: Context, node: bound.Coalesce) -> Variable:
    return context.builder.union(context.value(node.left), context.value(node.right))


def loop(context: Context, node: bound.Loop) -> Variable:
    context.variables.enter_region()
    for part in node.parts:
        context.value(part)
    context.variables.leave_region(repeats=True)
    return NOTHING


def return_(context: Context, node: bound.Return) -> Variable:
    if node.value:
        context.results.append(value := context.value(node.value))
        if context.is_handler:
            responses.render(context, node.value, value)
    return NOTHING


def throw(context: Context, node: bound.Throw) -> Variable:
    if node.exception:
        with context.builder.muting(ir.INSTABILITY):
            context.value(node.exception)
    context.builder.perform(Effect.THROWS)
    return NOTHING


def try_(context: Context, node: bound.Try) -> Variable:
    with context.builder.muting(*((Effect.THROWS,) if node.catches_all else ())):
        value = context.value(node.body)
    for handler in node.handlers:
        context.value(handler)
    return value


def caught_exception(context: Context, _node: bound.CaughtException) -> Variable:
    return context.builder.foreign(Cause.UNSUPPORTED, "a change to a caught exception")


def lock(context: Context, node: bound.Lock) -> Variable:
    context.value(node.gate)
    context.builder.emit(ir.Assume(Assumption.LOCK))
    is_scoped = layout.is_named(node.gate.type, "System.Threading.Lock")
    context.builder.mentions[Mention(_ENTER_SCOPE if is_scoped else _ENTER, node.gate.span)] = None
    return context.value(node.body)
