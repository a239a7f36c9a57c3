"""One pass over a body's bound tree: which variables it touches, and what it calls.

It counts accesses where they stand and follows no reference, so it says nothing of effects: a
write to a field may well go to a fresh object.
"""

from collections.abc import Iterator
from enum import StrEnum

from purity._csharp.binding import bound
from purity._csharp.binding.walk import children
from purity._csharp.symbols.members import Method
from purity._forest.metrics.catalogue import Tally


class _Use(StrEnum):
    """What a node's parent does with it."""

    READ = "read"
    WRITE = "write"
    DISCARD = "discard"
    TEST = "test"
    RETURN = "return"


def tally_bound(method: Method, function: bound.Function, tally: Tally) -> None:
    parameters = set(function.parameters)
    unused = set(parameters)
    assigned: set[bound.Local] = set()
    fields_used: set[object] = set()
    types_called: set[object] = set()
    for node, use in _walk(function.body):
        access = "write" if use is _Use.WRITE else "read"
        match node:
            case bound.Variable(local=local) if local in parameters:
                unused.discard(local)
                tally[f"{access} parameter"] += 1
            case bound.Variable(local=local) if local.name:
                if use is not _Use.WRITE or local in assigned:
                    tally[f"{access} local"] += 1
                else:
                    assigned.add(local)
            case bound.FieldAccess() if node.field.is_const:
                tally["read constant"] += 1
            case bound.FieldAccess():
                fields_used.add(node.field.definition)
                tally[f"{access} {_whose(node.receiver)} field"] += 1
            case bound.PropertyAccess():
                tally[f"{access} {'element' if node.property.is_indexer else 'property'}"] += 1
            case bound.Element():
                tally[f"{access} element"] += 1
            case bound.Call(is_written=True):
                types_called.add(node.method.owner.definition)
        for fact in _facts(node, use, method):
            tally[fact] += 1
    tally["unused parameter"] = len(unused)
    tally["distinct field"] = len(fields_used)
    tally["type called"] = len(types_called)


def _facts(node: bound.Node, use: _Use, method: Method) -> Iterator[str]:
    match node:
        case bound.AddressOf():
            yield "reference"
        case bound.This() if use is _Use.RETURN:
            yield "return this"
        case bound.Invoke():
            yield "delegate call"
        case bound.Call(is_written=True):
            yield f"{_whose(node.receiver)} call"
            if node.is_virtual:
                yield "virtual call"
            if node.method.source is None:
                yield "library call"
            if node.method.definition is method.definition:
                yield "recursive call"
            if use is _Use.DISCARD and node.method.return_type is not None:
                yield "discarded result"
        case bound.Unresolved():
            if use in (_Use.TEST, _Use.RETURN):
                yield f"{use} unresolved"
            if node.is_call:
                yield from _unresolved_call_facts(node)


def _unresolved_call_facts(call: bound.Unresolved) -> Iterator[str]:
    match call.receiver:
        case bound.Variable():
            yield "unresolved call on variable"
        case bound.This() | bound.FieldAccess() | bound.PropertyAccess():
            yield "unresolved call on member"
    for operand in call.operands:
        if isinstance(operand, bound.AddressOf):
            yield "reference to unresolved"
        elif isinstance(operand, bound.Lambda | bound.MethodReference):
            yield "function to unresolved"


def _whose(receiver: bound.Node | None) -> str:
    if receiver is None:
        return "static"
    return "own" if isinstance(receiver, bound.This) else "other"


def _walk(body: bound.Node) -> Iterator[tuple[bound.Node, _Use]]:
    # Nodes are shared, and a recursive local function makes a cycle.
    seen: set[tuple[bound.Node, _Use]] = set()
    pending = [(body, _Use.DISCARD)]
    while pending:
        visit = pending.pop()
        if visit not in seen:
            seen.add(visit)
            yield visit
            pending.extend(_uses(*visit))


def _uses(node: bound.Node, use: _Use) -> list[tuple[bound.Node, _Use]]:
    match node:
        case bound.Assign():
            return [(node.place, _Use.WRITE), (node.value, _Use.READ)]
        case bound.AddressOf(is_out=True):
            return [(node.place, _Use.WRITE)]
        case bound.Sequence():
            steps = [(step, _Use.DISCARD) for step in node.steps]
            return [*steps, (node.value, use)] if node.value else steps
        case bound.Branch():
            return [(node.condition, _Use.TEST), *((arm, use) for arm in node.arms)]
        case bound.Return(value=bound.Node() as value):
            return [(value, _Use.RETURN)]
        case bound.Convert() | bound.Await():
            return [(node.operand, use)]
        case bound.Operation() if use is _Use.TEST:
            return [(operand, use) for operand in node.operands]
        case bound.Lambda():
            return [(node.function.body, _Use.DISCARD)]
        case bound.Ambiguous():
            return [(candidate, use) for candidate in node.candidates[:1]]
    return [(child, _Use.READ) for child in children(node)]
