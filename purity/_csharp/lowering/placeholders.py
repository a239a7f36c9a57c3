"""Recognises a body that stands in for real code: it gives no result, and does nothing."""

from typing import Final

from purity._csharp.binding import bound
from purity._csharp.library import layout

_TASKS: Final = ("System.Threading.Tasks.Task", "System.Threading.Tasks.ValueTask")
_FINISHED: Final = ("CompletedTask", "FromResult")


def is_placeholder(function: bound.Function) -> bool:
    has_result = function.returns is not None and not layout.is_named(function.returns, *_TASKS)
    return not has_result and _is_idle(function.body)


def _is_idle(node: bound.Node | None) -> bool:
    match node:
        case None | bound.Constant() | bound.Variable() | bound.Label() | bound.Throw():
            return True
        case bound.Branch(arms=()):
            return _is_idle(node.condition)
        case bound.Sequence():
            return all(map(_is_idle, (*node.steps, node.value)))
        case bound.Return(value=inner) | bound.Await(operand=inner) | bound.Convert(operand=inner):
            return _is_idle(inner)
        case bound.Assign(place=bound.Variable(local=bound.Local(name=""))):
            return _is_idle(node.value)
        case bound.New():
            return layout.is_named(node.type, *_TASKS) and not node.arguments
        case bound.PropertyAccess(property=member) | bound.Call(method=member):
            is_finished = layout.is_named(member.owner, *_TASKS) and member.name in _FINISHED
            return is_finished and all(map(_is_idle, node.arguments))
    return False
