"""Traverses bound trees, at any depth and in spite of the cycles that local functions make."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final

from msgspec.structs import replace

from purity._csharp.binding import bound
from purity._csharp.binding.bound import Function, Node
from purity._csharp.symbols.ids import member_id
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import NamedType

PARTS: Final[dict[type[Node], Callable[[Any], Iterable[Node | None]]]] = {
    bound.AddressOf: lambda node: (node.place,),
    bound.Ambiguous: lambda node: node.candidates,
    bound.Assign: lambda node: (node.place, node.value),
    bound.Await: lambda node: (node.operand,),
    bound.Branch: lambda node: (node.condition, *node.arms),
    bound.Call: lambda node: (node.receiver, *node.arguments),
    bound.CaughtException: lambda node: (),
    bound.Clone: lambda node: (node.operand,),
    bound.Coalesce: lambda node: (node.left, node.right),
    bound.Constant: lambda node: (),
    bound.Convert: lambda node: (node.operand,),
    bound.Element: lambda node: (node.container, *node.indices),
    bound.Enumerate: lambda node: (node.collection,),
    bound.FieldAccess: lambda node: (node.receiver,),
    bound.Format: lambda node: (node.operand,),
    bound.Invoke: lambda node: (node.callee, *node.arguments),
    bound.Label: lambda node: (),
    bound.Lambda: lambda node: (),
    bound.Lock: lambda node: (node.gate, node.body),
    bound.Loop: lambda node: node.parts,
    bound.MethodReference: lambda node: (node.receiver,),
    bound.New: lambda node: node.arguments,
    bound.NewAggregate: lambda node: [value for _, value in node.fields],
    bound.NewArray: lambda node: (*node.sizes, *node.elements),
    bound.Operation: lambda node: node.operands,
    bound.PropertyAccess: lambda node: (node.receiver, *node.arguments),
    bound.Return: lambda node: (node.value,),
    bound.Sequence: lambda node: (*node.steps, node.value),
    bound.This: lambda node: (),
    bound.Throw: lambda node: (node.exception,),
    bound.Try: lambda node: (node.body, *node.handlers),
    bound.Unresolved: lambda node: (node.receiver, *node.operands),
    bound.Variable: lambda node: (),
}
"""What `children` gives for each class of node, with `None` for each part that is absent."""


def children(node: Node) -> list[Node]:
    """The nodes directly inside `node`, in order. A lambda has none: its code is a `Function`."""
    return [each for each in PARTS[type(node)](node) if each is not None]


def walk(function: Function) -> Iterator[Node]:
    """Every node, parents first. Each lambda and local function is entered exactly once."""
    entered = {function}
    pending = [function.body]
    while pending:
        node = pending.pop()
        yield node
        if type(node) is not bound.Lambda:
            pending += reversed(children(node))
        elif node.function not in entered:
            entered.add(node.function)
            pending.append(node.function.body)


def written_calls(function: Function) -> list[str]:
    """The IDs that the invocations and `new` expressions bind to, each once and sorted."""
    found = set()
    for node in walk(function):
        if type(node) is bound.Call and node.is_written:
            found.add(_static_id(node.method))
        elif type(node) is bound.New and node.is_written:
            if node.constructor:
                found.add(node.constructor.id)
            elif isinstance(node.type, NamedType):
                found.add(f"M:{node.type.definition.full_name}.#ctor")
    return sorted(found)


def _static_id(method: Method) -> str:
    """A member of an extension block is named as the static method that implements it."""
    if method.extension_block is None:
        return method.id
    return member_id(replace(method.definition, extension_block=None))
