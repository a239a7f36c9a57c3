"""Finds the calls that stand alone, so that nothing takes their results.

Only syntax tells such a call from a loop's condition or a pattern's guard, and only the bound tree
knows what is called and whether a lambda returns anything. So both are read.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple, TypeAlias

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound, shapes
from purity._csharp.binding.walk import children
from purity._csharp.symbols.members import CONSTRUCTOR
from purity._csharp.symbols.types import Type
from purity._csharp.syntax import tree
from purity._uses.checks.bodies import Body

Written: TypeAlias = Mapping[tuple[PackedSpan, str], bool]
"""Calls by span and name, each with whether a `catch` surrounds it."""

Invocation: TypeAlias = bound.Call | bound.New

ADD: Final = "Add"
"""What a collection initialiser calls for each element, dropping any result."""

_ASSERTION: Final = re.compile("Assert|Catch|Except|Expect|Fail|Invoking|Should|Throw|Try")


class Statement(NamedTuple):
    call: Invocation
    is_tried: bool


def callee_id(call: Invocation) -> str:
    if isinstance(call, bound.Call):
        return call.method.id
    return call.constructor.id if call.constructor else f"M:{shapes.full_name(call.type)}.#ctor"


def written_alone(body: Body) -> Written:
    """The calls and `new` expressions that are a whole statement, or a whole expression body."""
    roots = list(map(tree.decode, body.encoded))
    alone: list[tree.Node | None] = [*roots[: body.source.body is not None]]
    tried: set[PackedSpan] = set()
    for node in (node for root in roots for node in tree.walk(root)):
        if type(node) is tree.ExpressionStatement:
            alone.append(node.expression)
        elif type(node) is tree.Lambda or type(node) is tree.LocalFunction:
            alone.append(node.body)
        elif type(node) is tree.For:
            alone += node.steps
        elif type(node) is tree.Try and node.catches:
            tried.update(inner.span for inner in tree.walk(node.body))
    found = {}
    for expression in alone:
        while type(expression) is tree.ConditionalAccess:
            expression = expression.access
        if type(expression) is tree.Invocation and type(name := expression.callee) is tree.Name:
            found[expression.span, name.identifier] = expression.span in tried
        elif type(expression) is tree.New:
            found[expression.span, CONSTRUCTOR] = expression.span in tried
    return found


def call_statements(function: bound.Function, written: Written) -> Iterator[Statement]:
    """Leaves out any lambda that may be meant for an exception assertion."""
    entered = {function}
    pending = [(function.body, True)]
    while pending:
        node, is_alone = pending.pop()
        if is_alone:
            yield from _statement(node, written)
        unused = _unused(node, is_alone)
        for child in children(node):
            if type(child) is not bound.Lambda:
                pending.append((child, child in unused))
            elif child.function not in entered and _is_run_for_effect(child, node):
                entered.add(child.function)
                pending.append((child.function.body, True))


def _statement(node: bound.Node, written: Written) -> Iterator[Statement]:
    match node:
        case bound.Call(is_written=False) if node.method.name == ADD:
            yield Statement(node, False)
        case bound.Call(is_written=True) if (node.span, node.method.name) in written:
            yield Statement(node, written[node.span, node.method.name])
        case bound.New() if (node.span, CONSTRUCTOR) in written:
            yield Statement(node, written[node.span, CONSTRUCTOR])
        case bound.Sequence(steps=[bound.Assign(value=bound.New() as made), *_]):
            # An initialiser's setters may be what it is for, unless it is an exception's.
            if node.value and is_exception(made.type):
                yield from _statement(made, written)


def is_exception(type_: Type | None) -> bool:
    """By its name, since its base class may be missing."""
    lineage = shapes.lineage(type_) if type_ else ()
    return any(base.definition.name.endswith("Exception") for base in lineage)


def _is_run_for_effect(code: bound.Lambda, taker: bound.Node) -> bool:
    """One that is stored, or given to unknown code, may yet reach an assertion."""
    if code.is_local_function or code.function.returns is not None:
        return not (code.is_expression_tree or _is_assertion(taker))
    is_known = type(taker) is bound.Call and not _is_assertion(taker)
    return is_known and not code.is_expression_tree


def _is_assertion(node: bound.Node) -> bool:
    if type(node) is bound.Unresolved:
        return bool(_ASSERTION.search(node.subject))
    return type(node) is bound.Call and bool(
        _ASSERTION.search(f"{node.method.owner.definition.name}.{node.method.name}")
    )


def _unused(node: bound.Node, is_alone: bool) -> set[bound.Node | None]:
    """The children whose values go nowhere."""
    match node:
        case bound.Sequence():
            return {*node.steps, node.value if is_alone else None}
        case bound.Branch() if is_alone:
            return {*node.arms}
        case bound.Loop():
            return {*node.parts}
        case bound.Lock():
            return {node.body}
        case bound.Try():
            return {node.body, *node.handlers}
    return set()
