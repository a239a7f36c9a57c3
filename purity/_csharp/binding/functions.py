"""What members, lambdas and local functions have in common: parameters, a body and returns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from purity._csharp.binding import bound, shapes
from purity._csharp.binding.anonymous import AnonymousDelegate
from purity._csharp.binding.bound import Local, Node
from purity._csharp.binding.coercion import convert
from purity._csharp.binding.context import Context, Frame
from purity._csharp.binding.operands import settle
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Method, Parameter, RefKind
from purity._csharp.symbols.types import Type
from purity._csharp.syntax import tree

_LONGEST_FUNC = 16


def declare_parameters(context: Context, parameters: Iterable[Parameter]) -> tuple[Local, ...]:
    return tuple([context.declare(each.name, each.type, each.ref_kind) for each in parameters])


def result_type(returns: Type | None, is_async: bool) -> Type | None:
    """The type of what `return` is given."""
    return shapes.task_result(returns) if is_async else returns


def bind_code(context: Context, code: tree.Node) -> Node:
    """Binds a block, or an expression body, whose return type is declared."""
    if isinstance(code, tree.Block):
        return context.bind(code)
    frame = context.frame
    return returning(context.bind(code), result_type(frame.returns, frame.is_async))


def returning(value: Node, result: Type | None) -> Node:
    """The body that an expression amounts to."""
    if result is None:
        return settle(value)
    value = convert(value, result)
    return value if type(value) is bound.Throw else bound.Return(value.span, None, value)


def frame_of(method: Method) -> Frame:
    return Frame(method.return_type, method.is_async)


def delegate_type(parameters: Sequence[Parameter], returns: Type | None) -> Type:
    """The natural type of a function with that signature."""
    if len(parameters) > _LONGEST_FUNC or any(
        each.ref_kind is not RefKind.VALUE or each.is_optional or each.is_params
        for each in parameters
    ):
        return AnonymousDelegate(tuple(parameters), returns).type
    arguments = [each.type for each in parameters]
    if returns:
        return core.well_known(f"System.Func`{len(arguments) + 1}", *arguments, returns)
    name = f"System.Action`{len(arguments)}" if arguments else "System.Action"
    return core.well_known(name, *arguments)


def decoded(body: tree.Body) -> tree.Block | tree.Expression | Node:
    """The syntax of a body, or else the node that says why there is none."""
    if isinstance(body, tree.Failure):
        return bound.Unresolved(body.span, None, body.cause, body.message, names=body.names)
    return tree.decode(body)
