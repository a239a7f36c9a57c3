"""Makes a procedure of a member's body, and one of each lambda, local function and method group."""

from collections.abc import Callable, Sequence
from itertools import starmap

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.instructions import NOTHING, Variable
from purity._analysis.ir.program import Formal, Role
from purity._base.spans import PackedSpan
from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.lowering.aliases import is_unscoped
from purity._csharp.lowering.context import Context
from purity._csharp.lowering.hidden_calls import run_task_builder
from purity._csharp.lowering.responses import returns_query
from purity._csharp.lowering.storage import Storage
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Method, Parameter, RefKind
from purity._csharp.symbols.types import NamedType, Type, TypeParameter

_CLOSURE = Formal("closure", is_receiver=True)
_PASSING = {RefKind.REF: RefKind.REF, RefKind.OUT: RefKind.REF}
"""A closure that forwards a call passes an address on as it is."""


def emit_body(context: Context, parameters: Sequence[tuple[bound.Local, Variable]]) -> None:
    """Lowers a function whose parameters arrive in the given variables."""
    builder, variables, function = context.builder, context.variables, context.function
    unscoped = {
        declared.name for declared in context.member.method.parameters if is_unscoped(declared)
    }
    for local, variable in parameters:
        is_lent = local.name in unscoped and variables.storage(local) is Storage.INDIRECT
        if local.ref_kind is RefKind.REF or (local.ref_kind is RefKind.OUT and is_lent):
            variables.bind(local, variable)
        elif variables.storage(local) is Storage.INDIRECT:
            is_empty = local.ref_kind is RefKind.OUT or not layout.holds_references(local.type)
            holding = NOTHING if is_empty else variable
            variables.bind(local, builder.new(holding=holding))
        elif local.ref_kind is not RefKind.OUT:
            variables.assign(local, variable, replaces=True)
    context.value(function.body)
    for local, variable in parameters:
        # What an `out` parameter held is never read, so it is a local until the function ends.
        if local.ref_kind is RefKind.OUT:
            builder.store(variable, source=variables.read(local), subject=local.name)
    if function.is_async:
        run_task_builder(context)
    if function.is_async or function.is_iterator:
        builder.give_back(builder.new(holding=builder.union(*context.results)))
    elif function.returns_ref or layout.holds_references(function.returns):
        builder.give_back(builder.union(*context.results))


def lambda_(context: Context, node: bound.Lambda) -> Variable:
    """An expression tree is a closure too, which only a query in memory invokes."""
    builder, function = context.builder, node.function
    captures = context.member.plan.scopes[function].captures
    if context.member.plan.this in captures:
        context.use_this()

    def emit(inner: Context) -> None:
        for number, local in enumerate(captures):
            if inner.variables.storage(local) is Storage.INDIRECT or layout.holds_references(
                local.type
            ):
                inner.variables.bind(local, inner.builder.load(0, _capture(number)))
        emit_body(inner, [(local, index) for index, local in enumerate(function.parameters, 1)])

    closure = _closure(context, function, function, emit, is_expression=node.is_expression_tree)
    for number, local in enumerate(captures):
        builder.link(closure, _capture(number), context.variables.home(local))
    return adapted(context, node, closure) if node.is_local_function else closure


def method_reference(context: Context, node: bound.MethodReference) -> Variable:
    """Lowered as the lambda that calls the method, with the receiver for its one capture."""
    method, receiver, span = node.method, node.receiver, node.span
    held = bound.Local("", receiver.type if receiver else None)
    curried = receiver is not None and method.is_static
    seen_as = _signature(node.type) or method
    declared = method.parameters[curried:]
    parameters = _locals_for(seen_as.parameters if seen_as is not method else declared)
    taken = [parameter.type for parameter in declared]
    reads = [bound.Variable(span, held.type, held), *_converted(span, parameters, taken)]
    call = bound.Call(
        span,
        method.return_type,
        method,
        None if method.is_static else reads[0],
        tuple(reads[not curried :]),
        node.is_virtual,
        qualifier=method.owner if method.is_static and method.is_abstract else None,
    )
    closure = _forwarder(context, node, held, parameters, call, seen_as)
    if receiver:
        context.builder.link(closure, _capture(0), context.value(receiver))
    return closure


def adapted(context: Context, node: bound.Convert | bound.Lambda, delegate: Variable) -> Variable:
    """A delegate that variance converts, as the lambda that converts its arguments and result."""
    target, span = _signature(node.type), node.span
    source = node.function if isinstance(node, bound.Lambda) else _signature(node.operand.type)
    if not (source and target):
        return delegate
    taken = [parameter.type for parameter in source.parameters]
    returned = source.return_type if isinstance(source, Method) else source.returns
    given = (parameter.type for parameter in target.parameters)
    conversions = (*zip(given, taken, strict=False), (returned, target.return_type))
    if not any(starmap(_hides_type, conversions)):
        return delegate
    held, parameters = bound.Local("", node.type), _locals_for(target.parameters)
    callee = bound.Variable(span, held.type, held)
    call = bound.Invoke(span, returned, callee, _converted(span, parameters, taken))
    closure = _forwarder(context, node, held, parameters, call, target)
    context.builder.link(closure, _capture(0), delegate)
    return closure


def _hides_type(before: Type | None, after: Type | None) -> bool:
    if layout.is_queryable(before):
        return after is not None and after != before
    if isinstance(before, TypeParameter):
        return isinstance(after, NamedType) and not _is_scanned(after)
    return _is_scanned(before) and after is not None and not _is_scanned(after)


def _is_scanned(type_: Type | None) -> bool:
    return isinstance(type_, NamedType) and type_.definition.is_source


def _signature(delegate: Type | None) -> Method | None:
    return delegate.delegate_signature if isinstance(delegate, NamedType) else None


def _locals_for(parameters: Sequence[Parameter]) -> tuple[bound.Local, ...]:
    return tuple(
        bound.Local(parameter.name, parameter.type, _PASSING.get(parameter.ref_kind, RefKind.VALUE))
        for parameter in parameters
    )


def _converted(
    span: PackedSpan, given: Sequence[bound.Local], taken: Sequence[Type | None]
) -> tuple[bound.Node, ...]:
    reads = (bound.Variable(span, local.type, local) for local in given)
    return tuple(
        bound.AddressOf(span, read.type, read)
        if read.local.ref_kind is RefKind.REF
        else _as(type_, read)
        for read, type_ in zip(reads, taken, strict=False)
    )


def _as(type_: Type | None, value: bound.Node) -> bound.Node:
    """The conversion is where a value's own type is noted, for calls that are dispatched by it."""
    is_same = type_ is None or value.type is None or type_ == value.type
    target = core.keyword_type("object") if isinstance(type_, TypeParameter) else type_
    return value if is_same else bound.Convert(value.span, target, value)


def _forwarder(
    context: Context,
    origin: bound.Node,
    held: bound.Local,
    parameters: tuple[bound.Local, ...],
    call: bound.Node,
    signature: Method,
) -> Variable:
    """A closure that only makes one call. Its one capture is `held`."""
    span, returns = call.span, signature.return_type
    result = bound.AddressOf(span, call.type, call) if signature.returns_ref else _as(returns, call)
    function = bound.Function(
        parameters, bound.Return(span, None, result), returns, signature.returns_ref
    )
    context.member.plan.adopt(function)

    def emit(inner: Context) -> None:
        is_static = isinstance(origin, bound.MethodReference) and origin.receiver is None
        captured = [] if is_static else [(held, inner.builder.load(0, _capture(0)))]
        emit_body(
            inner, [*captured, *((local, index) for index, local in enumerate(parameters, 1))]
        )

    return _closure(context, origin, function, emit)


def _capture(number: int) -> str:
    return f"^{number}"


def _closure(
    context: Context,
    origin: bound.Function | bound.Node,
    function: bound.Function,
    emit: Callable[[Context], None],
    *,
    is_expression: bool = False,
) -> Variable:
    member = context.member

    def lower(key: str, *, is_handler: bool) -> None:
        formals = (_CLOSURE, *(Formal(local.name) for local in function.parameters))
        builder = Builder(len(formals))
        builder.span = function.body.span
        emit(Context(member, function, builder, is_handler=is_handler))
        signature = replace(
            member.signature,
            key=key,
            role=Role.LAMBDA,
            formals=formals,
            parameter_types=(),
            span=function.body.span,
            is_exposed=True,
            is_lazy=function.is_iterator,
            is_expression=is_expression,
        )
        member.lambdas.append(builder.finish(signature))

    if origin not in member.lambda_keys:
        key = member.lambda_keys[origin] = f"{member.method.key}/{len(member.lambda_keys)}"
        lower(key, is_handler=False)
        if member.may_map_routes and returns_query(member, function):
            member.handler_keys[origin] = f"{key}/handler"
            lower(member.handler_keys[origin], is_handler=True)
    closure = context.builder.variable()
    context.builder.emit(ir.Closure(closure, member.lambda_keys[origin]))
    _remember_type_arguments(context, closure)
    return closure


def _remember_type_arguments(context: Context, closure: Variable) -> None:
    """A closure that is returned runs where nobody can name its maker's type parameters."""
    method, builder = context.member.method, context.builder
    scopes = (method.owner.definition.type_parameters, method.type_parameters)
    if any(scopes) and layout.is_delegate(method.return_type):
        generics = ir.Generics(*(tuple(map(layout.type_ref, scope)) for scope in scopes))
        builder.link(closure, ir.TYPE_ARGUMENTS, builder.type_token(generics.as_type()))
