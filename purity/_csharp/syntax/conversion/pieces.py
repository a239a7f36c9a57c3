"""Flattens an expression or a pattern into operands and operators, in source order.

The grammar finds brackets and tokens reliably, but not what binds to what. It reads `*p++` as
`(*p)++`, `not A or B` as `not (A or B)`, `x is A or E.B` as `(x is A or E).B` and `(a) - b` as a
cast. So its grouping is discarded here, and `operators` and `patterns` apply the language's own.
"""

from collections.abc import Callable
from typing import TypeAlias

from tree_sitter import Node

from purity._csharp.syntax.conversion.source import MisreadError, Source, last, part
from purity._csharp.syntax.grammar import by_kind

Piece: TypeAlias = tuple[str, Node]
"""An operator's spelling or one of the roles below, and the node that holds its details."""

OPERAND = "operand"
PATTERN = "pattern"
"""A pattern that no operator can split."""
MEMBER = "member"
POINTER_MEMBER = "pointer member"
CALL = "call"
INDEX = "index"
IF_NOT_NULL = "if not null"
CAST = "cast"
CHOICE = "choice"
"""The `? a :` of a conditional."""
LAMBDA = "lambda"
"""A lambda, up to its expression body."""
QUERY = "query"
"""A query, up to its last expression."""
END = "end"

_LOOSEST_FIRST = (
    ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", ">>>=", "??="),
    (CHOICE,),
    ("??",),
    ("||",),
    ("&&",),
    ("|",),
    ("^",),
    ("&",),
    ("==", "!="),
    ("<", ">", "<=", ">=", "is", "as"),
    ("<<", ">>", ">>>"),
    ("+", "-"),
    ("*", "/", "%"),
    ("switch", "with"),
    ("..",),
)
PRECEDENCE = {
    operator: level for level, operators in enumerate(_LOOSEST_FIRST, 1) for operator in operators
}


class Pieces:
    """The pieces of one expression or pattern that are still to be read."""

    __slots__ = ("ahead", "source")

    def __init__(self, source: Source, node: Node) -> None:
        self.source = source
        self.ahead: list[Piece] = [(END, node)]
        """In reverse: the next piece is the last."""
        self.push(node)

    def push(self, node: Node) -> None:
        """Puts the pieces of `node` in front."""
        leftmost: Node | None = node
        while leftmost is not None:
            split = SPLITTERS.get(leftmost.kind_id)
            if split is None:
                self.ahead.append((OPERAND, leftmost))
                return
            leftmost = split(self, leftmost)

    def take(self, role: str) -> Node | None:
        return self.ahead.pop()[1] if self.ahead[-1][0] == role else None

    def expect_end(self) -> None:
        if self.ahead[-1][0] != END:
            raise MisreadError(f"unexpected {self.ahead[-1][0]}")


# A splitter pushes a node's pieces from right to left. It may leave its leftmost child to the
# caller by returning it, so that long chains need no recursion.


def _tokens_and_operands(pieces: Pieces, node: Node) -> Node | None:
    """Splits a node whose keywords and punctuation are all operators."""
    children = node.children
    for child in children[:0:-1]:
        if child.is_named or child.kind_id in _KEYWORD_OPERANDS:
            pieces.push(child)
        else:
            pieces.ahead.append((child.type, child))
    first = children[0]
    if first.is_named or first.kind_id in _KEYWORD_OPERANDS:
        return first
    # `grammar` disguises the increment of `*++p = x` as a second `*`.
    written = pieces.source.text[first.start_byte]
    pieces.ahead.append((written * 2 if first.type == "*" != written else first.type, first))
    return None


def _infix(pieces: Pieces, node: Node) -> Node:
    left, operator, right = node.children
    pieces.push(right)
    pieces.ahead.append((operator.type, operator))
    return left


def _member_access(pieces: Pieces, node: Node) -> Node:
    receiver, operator, name = node.children
    pieces.ahead.append((MEMBER if operator.type == "." else POINTER_MEMBER, name))
    return receiver


def _invocation(pieces: Pieces, node: Node) -> Node:
    callee, arguments = node.children
    written = pieces.source.text[arguments.start_byte]
    # `grammar` disguises the increment of `*p++ = x` as a call.
    pieces.ahead.append((CALL if written == "(" else written * 2, arguments))
    return callee


def _element_access(pieces: Pieces, node: Node) -> Node:
    receiver, arguments = node.children
    pieces.ahead.append((INDEX, arguments))
    return receiver


def _conditional_access(pieces: Pieces, node: Node) -> Node:
    receiver, mark, access = node.children
    pieces.push(access)
    pieces.ahead.append((IF_NOT_NULL, mark))
    return receiver


def _member_binding(pieces: Pieces, node: Node) -> None:
    pieces.ahead.append((MEMBER, last(node)))


def _element_binding(pieces: Pieces, node: Node) -> None:
    pieces.ahead.append((INDEX, node))


def _cast(pieces: Pieces, node: Node) -> None:
    _, target, _, operand = node.children
    pieces.push(operand)
    pieces.ahead.append((CAST, target))


def _conditional(pieces: Pieces, node: Node) -> Node:
    condition, _, when_true, _, when_false = node.children
    pieces.push(when_false)
    pieces.ahead.append((CHOICE, when_true))
    return condition


def _braced_suffix(pieces: Pieces, node: Node) -> Node:
    pieces.ahead.append((node.child(1).type, node))
    return node.child(0)


def _lambda(pieces: Pieces, node: Node) -> None:
    body = part(node, "body")
    if body.type == "block":
        pieces.ahead.append((OPERAND, node))
    else:
        pieces.push(body)
        pieces.ahead.append((LAMBDA, node))


def _query(pieces: Pieces, node: Node) -> None:
    pieces.push(last(last(node)))
    pieces.ahead.append((QUERY, node))


def _wrapper(pieces: Pieces, node: Node) -> Node:
    return node.child(0)


def _whole_pattern(pieces: Pieces, node: Node) -> None:
    pieces.ahead.append((PATTERN, node))


def _recursive_pattern(pieces: Pieces, node: Node) -> None:
    if node.child(0).type == "(":
        # The constant `(T)B`, read as a pattern in parentheses and a variable.
        pieces.ahead += [(OPERAND, last(node)), (CAST, node.child(1))]
    else:
        pieces.ahead.append((PATTERN, node))


_KEYWORD_OPERANDS = frozenset(by_kind({"this": None, "base": None}))

SPLITTERS: dict[int, Callable[[Pieces, Node], Node | None]] = by_kind(
    {
        "member_access_expression": _member_access,
        "invocation_expression": _invocation,
        "element_access_expression": _element_access,
        "conditional_access_expression": _conditional_access,
        "member_binding_expression": _member_binding,
        "element_binding_expression": _element_binding,
        "cast_expression": _cast,
        "conditional_expression": _conditional,
        "switch_expression": _braced_suffix,
        "with_expression": _braced_suffix,
        "lambda_expression": _lambda,
        "query_expression": _query,
        "binary_expression": _infix,
        "assignment_expression": _infix,
        "as_expression": _infix,
        "is_expression": _infix,
        "is_pattern_expression": _infix,
        "and_pattern": _infix,
        "or_pattern": _infix,
        "prefix_unary_expression": _tokens_and_operands,
        "postfix_unary_expression": _tokens_and_operands,
        "range_expression": _tokens_and_operands,
        "await_expression": _tokens_and_operands,
        "throw_expression": _tokens_and_operands,
        "ref_expression": _tokens_and_operands,
        "spread_element": _tokens_and_operands,
        "negated_pattern": _tokens_and_operands,
        "relational_pattern": _tokens_and_operands,
        "slice_pattern": _tokens_and_operands,
        "collection_element": _wrapper,
        "expression_element": _wrapper,
        "constant_pattern": _wrapper,
        "type_pattern": _wrapper,
        "declaration_pattern": _whole_pattern,
        "var_pattern": _whole_pattern,
        "recursive_pattern": _recursive_pattern,
        "list_pattern": _whole_pattern,
        "parenthesized_pattern": _whole_pattern,
    }
)
