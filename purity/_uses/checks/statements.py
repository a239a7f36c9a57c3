"""Finds the calls that stand alone, so that nothing takes their results.

Only syntax tells such a call from a loop's condition or a pattern's guard, and only the bound tree
knows what is called and whether a lambda returns anything. So both are read.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple, TypeAlias

from purity._base.spans import PackedSpan
from purity._csharp.binding import bound
from purity._csharp.binding.walk import children
from purity._csharp.syntax import tree

Written: TypeAlias = Mapping[tuple[PackedSpan, str], bool]
"""Calls by span and name, each with whether a `catch` surrounds it."""

_ASSERTION: Final = re.compile("Assert|Catch|Except|Expect|Fail|Invoking|Should|Throw|Try")


class Statement(NamedTuple):
    call: bound.Call
    is_tried: bool


def written_alone(body: bytes) -> Written:
    """The calls that are a whole statement, or a whole expression body."""
    root = tree.decode(body)
    alone: list[tree.Node | None] = [root]
    tried: set[PackedSpan] = set()
    for node in tree.walk(root):
        if type(node) is tree.ExpressionStatement:
            alone.append(node.expression)
        elif type(node) is tree.Lambda or type(node) is tree.LocalFunction:
            alone.append(node.body)
        elif type(node) is tree.For:
            alone += node.steps
        elif type(node) is tree.Try and node.catches:
            tried.update(inner.span for inner in tree.walk(node.body))
    found = {}
    for each in alone:
        while type(each) is tree.ConditionalAccess:
            each = each.access
        if type(each) is tree.Invocation and type(name := each.callee) is tree.Name:
            found[each.span, name.identifier] = each.span in tried
    return found


def call_statements(function: bound.Function, written: Written) -> Iterator[Statement]:
    """Leaves out any lambda that may be meant for an exception assertion."""
    entered = {function}
    pending = [(function.body, True)]
    while pending:
        node, is_alone = pending.pop()
        if type(node) is bound.Call and is_alone and node.is_written:
            is_tried = written.get((node.span, node.method.name))
            if is_tried is not None:
                yield Statement(node, is_tried)
        unused = _unused(node, is_alone)
        for child in children(node):
            if type(child) is not bound.Lambda:
                pending.append((child, child in unused))
            elif child.function not in entered and _is_run_for_effect(child, node):
                entered.add(child.function)
                pending.append((child.function.body, True))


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
