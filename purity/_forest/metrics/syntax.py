"""One pass over a body's syntax: what is written, how it nests, and how complex that is.

A node is tallied under its class's name (`If`) and under its variant's (`Binary &&`). Facts in
lower case are derived. What the names in the code refer to is left to `bound`.
"""

from collections.abc import Iterator
from math import log2
from typing import NamedTuple, get_args

from purity._csharp.syntax import tree
from purity._forest.metrics.catalogue import Tally

_STATEMENTS = frozenset(get_args(tree.Statement)) - {tree.Block, tree.Labeled, tree.Unsupported}
_LOOPS = frozenset({tree.For, tree.ForEach, tree.While, tree.Do})
_BRANCHES = frozenset({tree.If, tree.Conditional, tree.Switch, tree.SwitchExpression, tree.Catch})
_PUNCTUATION = frozenset({tree.Block, tree.ExpressionStatement, tree.Argument, tree.Placeholder})


class _Nesting(NamedTuple):
    loops: int = 0
    branches: int = 0
    operators: int = 0
    """Within the current statement."""


def tally_syntax(code: tree.Block | tree.Expression, tally: Tally) -> None:
    lines: set[int] = set()
    operators: list[str] = []
    operands: list[object] = []
    if not isinstance(code, tree.Block):
        tally["expression body"] = tally["statement"] = 1
    pending: list[tuple[tree.Node, _Nesting]] = [(code, _Nesting())]
    while pending:
        node, around = pending.pop()
        kind = type(node)
        variant = _variant(node)
        tally[kind.__name__] += 1
        if variant != kind.__name__:
            tally[variant] += 1
        for fact in _facts(node, around):
            tally[fact] += 1
        operand = _operand(node)
        is_operator = operand is None and kind not in _PUNCTUATION
        if operand is not None:
            operands.append(operand)
        elif is_operator:
            operators.append(variant)
        if kind is not tree.Block:
            lines.add(node.line)
        if kind in _LOOPS or kind in _BRANCHES:
            tally["nested structure"] += 1 + around.loops + around.branches
        inside = _Nesting(
            around.loops + (kind in _LOOPS),
            around.branches + (kind in _BRANCHES),
            0 if kind in _STATEMENTS else around.operators + is_operator,
        )
        _tally_peaks(node, inside, tally)
        # An `else if` continues its chain; it does not nest in it.
        chained = node.otherwise if isinstance(node, tree.If) else None
        for child in tree.children(node):
            is_chained = child is chained and isinstance(child, tree.If)
            pending.append((child, around if is_chained else inside))
    tally["line"] = len(lines)
    tally["entry"] = 1
    _tally_halstead(operators, operands, tally)


def _variant(node: tree.Node) -> str:
    name = type(node).__name__
    match node:
        case tree.Binary() | tree.Unary() | tree.Assignment() | tree.BinaryPattern():
            return f"{name} {node.operator}"
        case tree.Jump() | tree.Block() if node.keyword:
            return f"{name} {node.keyword}"
        case tree.Literal():
            return f"{name} {node.kind}"
        case tree.Return():
            return "Return yield" if node.is_yield else "Return plain"
        case tree.LocalDeclaration() if "using" in node.modifiers:
            return "LocalDeclaration using"
    return name


def _operand(node: tree.Node) -> object:
    match node:
        case tree.Name():
            return node.identifier
        case tree.Declarator() | tree.DeclarationExpression() | tree.Parameter():
            return node.name
        case tree.PredefinedType():
            return node.keyword
        case tree.Literal():
            return (node.kind, node.value)
        case tree.This() | tree.Base():
            return type(node)
    return None


def _facts(node: tree.Node, around: _Nesting) -> Iterator[str]:
    kind = type(node)
    if kind in _STATEMENTS:
        yield "statement"
    if kind in _LOOPS and around.loops:
        yield "loop in loop"
    if kind in _LOOPS and around.branches:
        yield "loop in branch"
    if kind in _BRANCHES and around.loops:
        yield "branch in loop"
    match node:
        case tree.If(otherwise=tree.If()):
            yield "else if"
        case tree.If(otherwise=None):
            if _leaves(node.then):
                yield "guard"
        case tree.If():
            yield "else"
        case tree.ExpressionStatement(expression=expression) if _is_call(expression):
            yield "call statement"
        case tree.Invocation() if around.loops:
            yield "call in loop"
        case tree.Assignment(operator=operator):
            if operator not in ("=", "??="):
                yield "compound assignment"
            if around.loops:
                yield "assignment in loop"
        case tree.Return(is_yield=False) if around.loops or around.branches:
            yield "nested return"
        case tree.Try(finalizer=tree.Block()):
            yield "finally"


def _leaves(statement: tree.Statement) -> bool:
    match statement:
        case tree.Block(statements=(only,)):
            return not isinstance(only, tree.Block) and _leaves(only)
        case tree.Return(is_yield=False) | tree.ExpressionStatement(expression=tree.Throw()):
            return True
    return False


def _is_call(expression: tree.Expression) -> bool:
    while isinstance(expression, tree.Await | tree.ConditionalAccess):
        expression = expression.operand if isinstance(expression, tree.Await) else expression.access
    return isinstance(expression, tree.Invocation)


def _tally_peaks(node: tree.Node, inside: _Nesting, tally: Tally) -> None:
    peaks = [
        ("deepest nesting", inside.loops + inside.branches),
        ("deepest loop", inside.loops),
        ("deepest expression", inside.operators),
    ]
    if isinstance(node, tree.Invocation):
        peaks += [("widest call", len(node.arguments)), ("longest chain", _chain_length(node))]
    for fact, height in peaks:
        if height > tally[fact]:
            tally[fact] = height


def _chain_length(call: tree.Invocation) -> int:
    length = 0
    link: tree.Expression | None = call
    while isinstance(link, tree.Invocation | tree.Name):
        length += isinstance(link, tree.Invocation)
        link = link.callee if isinstance(link, tree.Invocation) else link.qualifier
    return length


def _tally_halstead(operators: list[str], operands: list[object], tally: Tally) -> None:
    kinds, values = len(set(operators)), len(set(operands))
    tally["operator"], tally["distinct operator"] = len(operators), kinds
    tally["operand"], tally["distinct operand"] = len(operands), values
    tally["volume"] = (len(operators) + len(operands)) * log2(max(1, kinds + values))
    tally["difficulty"] = kinds / 2 * len(operands) / max(1, values)
