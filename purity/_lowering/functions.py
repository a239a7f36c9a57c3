"""Makes a procedure of a member's body, and one of each lambda, local function and method group."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from purity._binding import bound
from purity._ir import instructions as ir
from purity._ir.builder import Builder
from purity._ir.instructions import NOTHING, Variable
from purity._ir.program import Formal, Role
from purity._library import layout
from purity._lowering.context import Context
from purity._lowering.storage import Storage
from purity._symbols.members import RefKind

_CLOSURE = Formal("closure", is_receiver=True)


def emit_body(context: Context, parameters: Sequence[tuple[bound.Local, Variable]]) -> None:
    """Lowers a function whose parameters arrive in the given variables."""
    builder, variables, function = context.builder, context.variables, context.function
    for local, variable in parameters:
        if local.ref_kind is RefKind.REF:
            variables.bind(local, variable)
        elif variables.storage(local) is Storage.INDIRECT:
            holding = NOTHING if local.ref_kind is RefKind.OUT else variable
            variables.bind(local, builder.new(holding=holding))
        elif local.ref_kind is not RefKind.OUT:
            variables.assign(local, variable, replaces=True)
    context.value(function.body)
    for local, variable in parameters:
        # What an `out` parameter held is never read, so it is a local until the function ends.
        if local.ref_kind is RefKind.OUT:
            builder.store(variable, source=variables.read(local), subject=local.name)
    if function.is_async or function.is_iterator:
        builder.give_back(builder.new(holding=context.result))
    elif function.returns_ref or layout.holds_references(function.returns):
        builder.give_back(context.result)


def lambda_(context: Context, node: bound.Lambda) -> Variable:
    builder, function = context.builder, node.function
    captures = context.member.plan.scopes[function].captures
    if context.member.plan.this in captures:
        context.use_this()
    if node.is_expression_tree:
        captured = [context.variables.read(local) for local in captures]
        return builder.new(holding=builder.union(*captured))

    def emit(inner: Context) -> None:
        for number, local in enumerate(captures):
            if inner.variables.storage(local) is Storage.INDIRECT or layout.holds_references(
                local.type
            ):
                inner.variables.bind(local, inner.builder.load(0, _capture(number)))
        emit_body(inner, [(local, index) for index, local in enumerate(function.parameters, 1)])

    closure = _closure(context, function, function, emit)
    for number, local in enumerate(captures):
        builder.link(closure, _capture(number), context.variables.home(local))
    return closure


def method_reference(context: Context, node: bound.MethodReference) -> Variable:
    """Lowered as the lambda that calls the method, with the receiver for its one capture."""
    method, receiver, line = node.method, node.receiver, node.line
    held = bound.Local("", receiver.type if receiver else None)
    curried = receiver is not None and method.is_static
    parameters = tuple(
        bound.Local(
            each.name, each.type, RefKind.REF if _is_passed_by_ref(each.ref_kind) else RefKind.VALUE
        )
        for each in method.parameters[curried:]
    )
    reads = [bound.Variable(line, local.type, local) for local in (held, *parameters)]
    call = bound.Call(
        line,
        method.return_type,
        method,
        None if method.is_static else reads[0],
        tuple(reads[not curried :]),
        node.is_virtual,
        qualifier=method.owner if method.is_static and method.is_abstract else None,
    )
    result = bound.AddressOf(line, call.type, call) if method.returns_ref else call
    body = bound.Return(line, None, result)
    function = bound.Function(parameters, body, method.return_type, method.returns_ref)
    context.member.plan.adopt(function)

    def emit(inner: Context) -> None:
        captured = (held, inner.builder.load(0, _capture(0)))
        emit_body(inner, [captured, *((local, index) for index, local in enumerate(parameters, 1))])

    closure = _closure(context, node, function, emit)
    if receiver:
        context.builder.link(closure, _capture(0), context.value(receiver))
    return closure


def _is_passed_by_ref(kind: RefKind) -> bool:
    return kind in (RefKind.REF, RefKind.OUT)


def _capture(number: int) -> str:
    return f"^{number}"


def _closure(
    context: Context,
    origin: bound.Function | bound.Node,
    function: bound.Function,
    emit: Callable[[Context], None],
) -> Variable:
    member = context.member
    if origin not in member.lambda_keys:
        key = member.lambda_keys[origin] = f"{member.method.key}/{len(member.lambda_keys)}"
        formals = (_CLOSURE, *(Formal(local.name) for local in function.parameters))
        builder = Builder(len(formals))
        builder.line = function.body.line
        emit(Context(member, function, builder))
        signature = replace(
            member.signature,
            key=key,
            role=Role.LAMBDA,
            formals=formals,
            parameter_types=(),
            line=function.body.line,
            is_exposed=True,
        )
        member.lambdas.append(builder.finish(signature))
    closure = context.builder.variable()
    context.builder.emit(ir.Closure(closure, member.lambda_keys[origin]))
    return closure
