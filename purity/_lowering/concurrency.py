"""Marks the lambdas that are handed to other threads, with what their runs do not share.

The solver takes any write through a concurrent lambda's captures for a race. It knows neither
indices nor order, so the captures that are safe for those reasons are found here.
"""

from collections.abc import Sequence
from typing import Final

from purity._binding import bound
from purity._binding.walk import children, walk
from purity._ir import instructions as ir
from purity._ir import links
from purity._library import layout
from purity._library.conventions import entry_of, is_named_in
from purity._library.entries import Entry
from purity._lowering.context import Context
from purity._symbols.members import Method
from purity._symbols.types import ArrayType
from purity._vocabulary import Effect

_TASKS: Final = tuple(
    f"System.Threading.Tasks.{name}" for name in ("Task", "Task`1", "ValueTask", "ValueTask`1")
)


def mark_lambdas(
    context: Context, method: Method, entry: Entry, position: int, argument: bound.Node
) -> None:
    """Marks the lambdas that one argument of a library's method is, or is an array of."""
    elements = argument.elements if type(argument) is bound.NewArray else (argument,)
    lambdas = [node for node in map(_unconverted, elements) if type(node) is bound.Lambda]
    if not lambdas:
        return
    if not is_named_in(entry.forks, method, position):
        # A sequence of tasks has them all running at once.
        for lambda_ in lambdas if layout.is_sequence_interface(method.return_type) else ():
            if layout.is_named(lambda_.function.returns, *_TASKS) or lambda_.function.is_async:
                _mark(context, lambda_, links.CONCURRENT)
        return
    is_task = layout.is_named(method.return_type or method.owner, *_TASKS)
    is_indexed = is_named_in(entry.indexes, method, position)
    for lambda_ in lambdas:
        function = lambda_.function
        for number, local in enumerate(context.member.plan.scopes[function].captures):
            if is_task and not is_indexed and _is_waited_for(context, argument):
                is_exclusive = _is_declared_here(context, local)
            elif type(argument) is bound.NewArray:
                is_exclusive = len(lambdas) == len(elements) and _is_private(
                    context, local, lambda_, lambdas
                )
            elif is_task and not is_indexed:
                is_exclusive = False
                if _is_assigned_meanwhile(context, local, lambda_):
                    context.builder.perform(Effect.NONDETERMINISTIC)
            else:
                is_exclusive = _is_only_counted(local, function) or (
                    is_indexed and _is_partitioned(context, local, function)
                )
            if is_exclusive and not _is_used_by_nested(context, local, function):
                _mark(context, lambda_, links.exclusive(f"^{number}"))


def _mark(context: Context, lambda_: bound.Lambda, field: str) -> None:
    key = context.member.lambda_keys.get(lambda_.function)
    for instruction in reversed(context.builder.instructions):
        if type(instruction) is ir.Closure and instruction.procedure == key:
            context.builder.link(instruction.target, field, instruction.target)
            return


def _unconverted(node: bound.Node) -> bound.Node:
    while type(node) is bound.Convert:
        node = node.operand
    return node


def _is_variable(node: bound.Node | None, local: bound.Local) -> bool:
    return node is not None and getattr(_unconverted(node), "local", None) is local


def _is_used_by_nested(context: Context, local: bound.Local, function: bound.Function) -> bool:
    scopes = context.member.plan.scopes
    return any(local in scopes[nested].captures for nested in scopes[function].lambdas)


def _is_declared_here(context: Context, local: bound.Local) -> bool:
    """If so, other runs of the function that is being lowered have their own."""
    plan, function = context.member.plan, context.function
    return local not in (plan.this, *function.parameters, *plan.scopes[function].captures)


def _is_waited_for(context: Context, argument: bound.Node) -> bool:
    """Whether the task that is given the argument is awaited in the expression that starts it."""
    nodes = context.member.plan.scopes[context.function].nodes
    parents = {child: node for node in nodes for child in children(node)}
    task = parents.get(argument)
    while task is not None:
        match user := parents.get(task):
            case bound.Await():
                return True
            case bound.PropertyAccess() if user.receiver is task:
                return user.property.name == "Result"
            case bound.Call() if user.receiver is task:
                if user.method.name not in ("ConfigureAwait", "GetAwaiter"):
                    return user.method.name in ("Wait", "GetResult") and not user.arguments
            case _:
                return False
        task = user
    return False


def _is_private(
    context: Context, local: bound.Local, lambda_: bound.Lambda, rivals: Sequence[bound.Lambda]
) -> bool:
    """Whether no rival names the variable, and the lambda reaches no older object through it."""
    scopes = context.member.plan.scopes
    if any(local in scopes[rival.function].captures for rival in rivals if rival is not lambda_):
        return False
    nodes = scopes[lambda_.function].nodes
    assigned = {node.place for node in nodes if type(node) is bound.Assign}
    uses = (node for node in nodes if type(node) is bound.Variable and node.local is local)
    is_only_assigned = local is not context.member.plan.this and assigned.issuperset(uses)
    return is_only_assigned or not layout.holds_references(local.type)


def _is_assigned_meanwhile(context: Context, local: bound.Local, lambda_: bound.Lambda) -> bool:
    """Whether the starter assigns the variable further down, or updates it as a loop does."""
    nodes = context.member.plan.scopes[context.function].nodes
    assignments = sorted(
        (node for node in nodes if type(node) is bound.Assign and _is_variable(node.place, local)),
        key=lambda node: node.line,
    )
    if len(assignments) < (2 if _is_declared_here(context, local) else 1):
        return False
    return assignments[-1].line >= lambda_.line or any(
        _is_variable(operand, local) for node in assignments for operand in children(node.value)
    )


def _uses(local: bound.Local, function: bound.Function) -> list[bound.Node]:
    """The nodes that directly contain a mention of the variable."""
    return [
        node
        for node in walk(function)
        if any(type(child) is bound.Variable and child.local is local for child in children(node))
    ]


def _is_partitioned(context: Context, local: bound.Local, function: bound.Function) -> bool:
    """Whether it is an array of which each run touches only the row that its own index names."""
    index = function.parameters[0]
    if not isinstance(local.type, ArrayType) or context.member.plan.is_assigned(index):
        return False
    return all(
        _is_variable(use.indices[0], index) if type(use) is bound.Element else _is_size(use, local)
        for use in _uses(local, function)
    )


def _is_size(node: bound.Node, array: bound.Local) -> bool:
    match node:
        case bound.PropertyAccess():
            return _is_variable(node.receiver, array) and node.property.name.endswith("Length")
        case bound.Call():
            return _is_variable(node.receiver, array) and node.method.name == "GetLength"
    return False


def _is_only_counted(local: bound.Local, function: bound.Function) -> bool:
    """Whether it is only added to atomically, by calls whose results go unused."""
    statements = {function.body}
    for node in walk(function):
        if type(node) is bound.Sequence:
            statements.update(node.steps)
        elif type(node) is bound.Branch and node.type is None:
            statements.update(node.arms)
    counted = {
        node.arguments[0]
        for node in statements
        if type(node) is bound.Call and _accumulates(node.method)
    }
    uses = _uses(local, function)
    return bool(uses) and counted.issuperset(uses)


def _accumulates(method: Method) -> bool:
    entry = None if method.owner.definition.is_source else entry_of(method.definition)
    return entry is not None and is_named_in(entry.accumulates, method, 0)
