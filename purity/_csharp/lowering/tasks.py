"""Finds what a task shares with the code that runs between its start and the wait for it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Final, TypeAlias

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir import links
from purity._base.vocabulary import Kind
from purity._csharp.binding import bound
from purity._csharp.binding.walk import children
from purity._csharp.library import layout
from purity._csharp.library.conventions import library_entry
from purity._csharp.lowering.context import Context
from purity._csharp.lowering.mentions import elements_of, is_variable, root_of, unconverted, within
from purity._csharp.symbols.types import Type

_Parents: TypeAlias = Mapping[bound.Node, bound.Node]
_TASKS: Final = tuple(
    f"System.Threading.Tasks.{name}" for name in ("Task", "Task`1", "ValueTask", "ValueTask`1")
)


def is_task(type_: Type | None) -> bool:
    return layout.is_named(type_, *_TASKS)


def mark_overlapping(context: Context, tasks: Sequence[bound.Node]) -> None:
    """Marks the scanned calls that started these tasks, and the variables that two of them get."""
    builder, plan = context.builder, context.member.plan
    nodes = plan.scopes[context.function].nodes if len(tasks) > 1 else ()
    assigned = (node for node in nodes if type(node) is bound.Assign)
    origins = {getattr(node.place, "local", None): node.value for node in assigned}
    starts = (origins.get(task.local) if type(task) is bound.Variable else task for task in tasks)
    calls = [
        call
        for call in (unconverted(start) for start in starts if start)
        if type(call) is bound.Call and call.method.owner.definition.is_source
    ]
    given = Counter(local for call in calls for local in _mentioned(context, call))
    shared = [context.variables.read(local) for local, count in given.items() if count > 1]
    if (objects := builder.union(*shared)) == ir.NOTHING:
        return
    builder.link(objects, links.CONCURRENT, builder.new())
    started = {(call.method.definition.key, call.span) for call in calls}
    for index, made in enumerate(builder.instructions):
        if type(made) is ir.Call and (made.callee, made.span) in started:
            builder.instructions[index] = replace(made, muted=made.muted | {links.CONCURRENT})


def _mentioned(context: Context, call: bound.Call) -> dict[bound.Local, None]:
    """The variables that a call's receiver and arguments are, or are members of."""
    roots = map(root_of, children(call))
    return {
        root.local if type(root) is bound.Variable else context.member.plan.this: None
        for root in roots
        if type(root) in (bound.Variable, bound.This)
    }


def is_left_to_task(context: Context, local: bound.Local, argument: bound.Node) -> bool:
    """Whether nothing else uses a variable while the task runs. Changing it meanwhile is a race."""
    nodes = context.member.plan.scopes[context.function].nodes
    parents = {child: node for node in nodes for child in children(node)}
    meanwhile = _until_joined(parents[argument], parents)
    if meanwhile is not None and not any(is_variable(node, local) for node in meanwhile):
        # Another variable may lead to the same object.
        is_unshared = not (meanwhile and layout.holds_references(local.type))
        return is_unshared and _is_declared_here(context, local)
    if meanwhile is None:
        meanwhile = _all_after(context, argument, parents)
    if any(_changes(node, local) for node in meanwhile):
        context.builder.perform(Kind.THREAD)
    return False


def _is_declared_here(context: Context, local: bound.Local) -> bool:
    """If so, other runs of the function that is being lowered have their own."""
    plan, function = context.member.plan, context.function
    return local not in (plan.this, *function.parameters, *plan.scopes[function].captures)


def _until_joined(task: bound.Node, parents: _Parents) -> list[bound.Node] | None:
    """The code between a task's start and the wait for it, if the same block has both."""
    if _is_joined(task, parents):
        return []
    start = parents.get(task)
    block = parents.get(start) if start else None
    if not (type(start) is bound.Assign and type(block) is bound.Sequence and start in block.steps):
        return None
    meanwhile: list[bound.Node] = []
    for step in block.steps[block.steps.index(start) + 1 :]:
        nodes = within(step)
        uses = (node for node in nodes if type(node) is bound.Variable)
        is_certain = not any(type(node) in (bound.Branch, bound.Loop) for node in nodes)
        if is_certain and any(
            is_variable(start.place, use.local) and _is_joined(use, parents) for use in uses
        ):
            others = (node for node in nodes if type(node) is bound.Variable)
            return meanwhile + [node for node in others if not is_task(node.type)]
        meanwhile += nodes
    return None


def _is_joined(task: bound.Node, parents: _Parents) -> bool:
    """Whether the expression around a task waits for it, and starts no other."""
    match user := parents.get(task):
        case bound.Await():
            return True
        case bound.PropertyAccess():
            return user.property.name == "Result"
        case bound.Convert():
            return _is_joined(user, parents)
        case bound.NewArray():
            is_named = all(type(node) is bound.Variable for node in elements_of(user))
            return is_named and _is_joined(user, parents)
        case bound.Call() if len(children(user)) == 1 or user.method.name == "ConfigureAwait":
            if user.method.name in ("ConfigureAwait", "GetAwaiter", "WhenAll"):
                return _is_joined(user, parents)
            return user.method.name in ("Wait", "WaitAll", "GetResult")
    return False


def _all_after(context: Context, argument: bound.Node, parents: _Parents) -> list[bound.Node]:
    """The code that follows an argument, and the updates that a loop around it makes."""
    own, nodes = set(within(argument)), within(context.function.body)
    later = nodes[nodes.index(argument) :]
    around: bound.Node | None = argument
    while around := parents.get(around) if around else None:
        if type(around) is bound.Loop:
            later += filter(_is_update, within(around))
    return [node for node in later if node not in own]


def _is_update(node: bound.Node) -> bool:
    """Whether it is an assignment such as `i++`. A declaration makes a new variable each time."""
    if type(node) is not bound.Assign or type(node.place) is not bound.Variable:
        return False
    local = node.place.local
    return any(is_variable(operand, local) for operand in children(node.value))


def _changes(node: bound.Node, local: bound.Local) -> bool:
    """Whether it assigns the variable or a part of it, or has the library write its object."""
    if type(node) is bound.Assign:
        return is_variable(root_of(node.place), local)
    if type(node) is bound.Call and is_variable(root_of(node.receiver), local):
        entry = library_entry(node.method)
        return entry is not None and "this" in entry.writes
    return False
