"""Marks the lambdas that are handed to other threads, with what their runs do not share.

The solver takes any write through a concurrent lambda's captures for a race. It knows neither
indices nor order, so the captures that are safe for those reasons are found here.
"""

from collections.abc import Sequence

from purity._analysis.ir import instructions as ir
from purity._analysis.ir import links
from purity._csharp.binding import bound
from purity._csharp.binding.walk import children, walk
from purity._csharp.library import layout
from purity._csharp.library.conventions import is_named_in, library_entry
from purity._csharp.library.entries import Entry
from purity._csharp.lowering.context import Context
from purity._csharp.lowering.mentions import elements_of, is_variable
from purity._csharp.lowering.tasks import is_left_to_task, is_task, mark_overlapping
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import ArrayType


def mark(
    context: Context, method: Method, entry: Entry, position: int, argument: bound.Node
) -> None:
    """Marks what one argument of a library's method is, or is an array of."""
    elements = elements_of(argument)
    lambdas = [node for node in elements if type(node) is bound.Lambda]
    if not is_named_in(entry.forks, method, position):
        # A sequence of tasks has them all running at once.
        for lambda_ in lambdas:
            makes_task = lambda_.function.is_async or is_task(lambda_.function.returns)
            if makes_task and layout.is_sequence_interface(method.return_type):
                _mark(context, lambda_, links.CONCURRENT)
        return
    mark_overlapping(context, [node for node in elements if is_task(node.type)])
    for lambda_ in lambdas:
        function = lambda_.function
        uses, counters = _uses(function), _counters(function)
        for number, local in enumerate(context.member.plan.scopes[function].captures):
            if method.owner.definition.name.startswith("Task"):
                is_exclusive = is_left_to_task(context, local, argument)
            elif len(elements) > 1:
                is_exclusive = len(lambdas) == len(elements) and _is_private(
                    context, local, lambda_, lambdas
                )
            else:
                is_exclusive = (local in uses and counters.issuperset(uses[local])) or (
                    is_named_in(entry.indexes, method, position)
                    and _is_partitioned(context, local, function, uses.get(local, ()))
                )
            if is_exclusive and not _is_used_by_nested(context, local, function):
                _mark(context, lambda_, links.exclusive(f"^{number}"))


def _mark(context: Context, lambda_: bound.Lambda, field: str) -> None:
    key = context.member.lambda_keys.get(lambda_.function)
    for instruction in reversed(context.builder.instructions):
        if type(instruction) is ir.Closure and instruction.procedure == key:
            context.builder.link(instruction.target, field, instruction.target)
            return


def _is_used_by_nested(context: Context, local: bound.Local, function: bound.Function) -> bool:
    scopes = context.member.plan.scopes
    return any(local in scopes[nested].captures for nested in scopes[function].lambdas)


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


def _uses(function: bound.Function) -> dict[bound.Local, list[bound.Node]]:
    """For each variable, the nodes that directly contain a mention of it."""
    found: dict[bound.Local, list[bound.Node]] = {}
    for node in walk(function):
        for child in children(node):
            if type(child) is bound.Variable:
                found.setdefault(child.local, []).append(node)
    return found


def _is_partitioned(
    context: Context, local: bound.Local, function: bound.Function, uses: Sequence[bound.Node]
) -> bool:
    """Whether it is an array of which each run touches only the row that its own index names."""
    index = function.parameters[0]
    if not isinstance(local.type, ArrayType) or context.member.plan.is_assigned(index):
        return False
    return all(
        is_variable(use.indices[0], index) if type(use) is bound.Element else _is_size(use, local)
        for use in uses
    )


def _is_size(node: bound.Node, array: bound.Local) -> bool:
    match node:
        case bound.PropertyAccess():
            return is_variable(node.receiver, array) and node.property.name.endswith("Length")
        case bound.Call():
            return is_variable(node.receiver, array) and node.method.name == "GetLength"
    return False


def _counters(function: bound.Function) -> set[bound.Node]:
    """The targets of the calls that add atomically, and whose results go unused."""
    statements = {function.body}
    for node in walk(function):
        if type(node) is bound.Sequence:
            statements.update(node.steps)
        elif type(node) is bound.Branch and node.type is None:
            statements.update(node.arms)
    return {
        node.arguments[0]
        for node in statements
        if type(node) is bound.Call and _accumulates(node.method)
    }


def _accumulates(method: Method) -> bool:
    entry = library_entry(method)
    return entry is not None and is_named_in(entry.accumulates, method, 0)
