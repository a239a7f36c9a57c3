"""Groups the pieces of an expression by the language's precedence. `operands` converts the rest."""

from tree_sitter import Node

from purity._base.spans import PackedSpan, line_of, through
from purity._csharp.syntax import tree
from purity._csharp.syntax.conversion import operands, patterns, queries, types
from purity._csharp.syntax.conversion.pieces import (
    CALL,
    CAST,
    CHOICE,
    END,
    IF_NOT_NULL,
    INDEX,
    LAMBDA,
    MEMBER,
    OPERAND,
    POINTER_MEMBER,
    PRECEDENCE,
    QUERY,
    SPLITTERS,
    Pieces,
)
from purity._csharp.syntax.conversion.source import MisreadError, Source, find_all, last
from purity._csharp.syntax.grammar import kind_id

_ASSIGNMENT = PRECEDENCE["="]
_UNARY = max(PRECEDENCE.values()) + 1

_IDENTIFIER = kind_id("identifier")

_PREFIXES = frozenset({"+", "-", "!", "~", "++", "--", "^", "&", "*"})
_SUFFIXES = frozenset({MEMBER, POINTER_MEMBER, CALL, INDEX, IF_NOT_NULL, "++", "--", "!"})
_FOLLOWS_ANY_CAST = frozenset({OPERAND, CAST, LAMBDA, QUERY, "!", "~", "await"})
_STARTS_OPERAND = _PREFIXES | _FOLLOWS_ANY_CAST


def expression(source: Source, node: Node) -> tree.Expression:
    kind = node.kind_id
    if kind == _IDENTIFIER:  # By far the commonest.
        return source.simple_name(node)
    if kind not in SPLITTERS:
        return operands.convert(source, node)
    return _remainder(Pieces(source, node))


def collection_element(source: Source, node: Node) -> tree.Expression:
    pieces = Pieces(source, node)
    if pieces.take(".."):
        return tree.Spread(source.span(node), _remainder(pieces))
    return _remainder(pieces)


def _remainder(pieces: Pieces) -> tree.Expression:
    result = read(pieces, _ASSIGNMENT)
    pieces.expect_end()
    return result


def read(pieces: Pieces, floor: int) -> tree.Expression:
    """Reads an expression whose operators bind at least as tightly as `floor`."""
    ahead = pieces.ahead
    role, node = ahead.pop()
    if role == OPERAND:
        source = pieces.source
        is_name = node.kind_id == _IDENTIFIER
        left: tree.Expression
        left = source.simple_name(node) if is_name else operands.convert(source, node)
        if ahead[-1][0] in _SUFFIXES:
            left = _suffixes(pieces, node, left)
    else:
        left = _prefixed(pieces, role, node)
    while PRECEDENCE.get(ahead[-1][0], 0) >= floor:
        left = _infix(pieces, node, left, *ahead.pop())
    return left


def _prefixed(pieces: Pieces, role: str, node: Node) -> tree.Expression:
    source = pieces.source
    span = source.span(node)
    if role in _PREFIXES:
        operand = read(pieces, _UNARY)
        return tree.Unary(through(span, _last_read(pieces, operand)), role, operand)
    if role == CAST:
        target = expression(source, node)
        if _is_cast(target, *pieces.ahead[-1]):
            return tree.Cast(span, target, read(pieces, _UNARY))
        return _suffixes(pieces, node, _bracketed_suffix(pieces, target))
    if role == LAMBDA:
        return operands.function(source, node, read(pieces, _ASSIGNMENT))
    if role == QUERY:
        return queries.convert(source, node, read(pieces, _ASSIGNMENT))
    match role:
        case "await":
            task = read(pieces, _UNARY)
            return tree.Await(through(span, _last_read(pieces, task)), task)
        case "throw":
            exception = read(pieces, PRECEDENCE["??"])
            return tree.Throw(through(span, _last_read(pieces, exception)), exception)
        case "ref":
            return tree.Ref(span, read(pieces, _ASSIGNMENT))
        case "..":
            return tree.Range(span, None, _range_end(pieces))
    raise MisreadError(f"unexpected {role}")


def _last_read(pieces: Pieces, operand: tree.Expression) -> PackedSpan:
    """A span that ends where an operand does, which has just been read."""
    role, whole = pieces.ahead[-1]
    return pieces.source.span(whole) if role == END else operand.span


def _with_target(first: PackedSpan, target: tree.Expression, operator: PackedSpan) -> PackedSpan:
    """An operator's span, widened to as much of what it writes as is on its line."""
    for start in (first, target.span):
        if line_of(start) == line_of(operator):
            return through(start, operator)
    return operator


def _is_cast(target: tree.Expression, following: str, node: Node) -> bool:
    """Whether `(target)` is a cast. If it could be a value too, the next token decides."""
    if isinstance(target, tree.ElementAccess):
        return False
    if not isinstance(target, tree.Name) or isinstance(target.qualifier, tree.Alias):
        return True
    if following == OPERAND and node.type == "collection_expression":
        return bool(target.type_arguments) or not node.named_child_count
    return following in _FOLLOWS_ANY_CAST


def _bracketed_suffix(pieces: Pieces, receiver: tree.Expression) -> tree.Expression:
    """Applies the `[0]` of `(xs)[0]` or the `(1)` of `(fs[0])(1)`, taken for a cast's operand."""
    brackets = pieces.take(OPERAND) or pieces.take(CAST)
    if brackets is None:
        return receiver
    if brackets.type != "collection_expression":
        return tree.Invocation(
            receiver.span, receiver, operands.parenthesized_arguments(pieces.source, brackets)
        )
    indices = [expression(pieces.source, index) for index in brackets.named_children]
    arguments = tuple([tree.Argument(index.span, index) for index in indices])
    return tree.ElementAccess(pieces.source.span(brackets), receiver, arguments)


def _suffixes(pieces: Pieces, first: Node, result: tree.Expression) -> tree.Expression:
    """`first` is the piece with which `result` starts."""
    source, ahead = pieces.source, pieces.ahead
    while ahead[-1][0] in _SUFFIXES:
        role, node = ahead.pop()
        if role == MEMBER:
            result = types.simple_name(source, node, result)
        elif role == CALL:
            span = source.span(node)
            if type(result) is tree.Name:
                span = through(result.span, span)
            result = tree.Invocation(span, result, operands.arguments(source, node))
        elif role == INDEX:
            result = tree.ElementAccess(source.span(node), result, operands.arguments(source, node))
        elif role in ("++", "--"):
            span = _with_target(source.span(first), result, source.span(node))
            result = tree.Unary(span, role, result, is_postfix=True)
        elif role == POINTER_MEMBER:
            result = types.simple_name(source, node, tree.Unary(source.span(node), "*", result))
        elif role == IF_NOT_NULL:
            span = source.span(node)
            return tree.ConditionalAccess(
                span, result, _suffixes(pieces, first, tree.Placeholder(span))
            )
    return result


def _infix(
    pieces: Pieces, first: Node, left: tree.Expression, role: str, node: Node
) -> tree.Expression:
    source = pieces.source
    span = source.span(node)
    level = PRECEDENCE[role]
    if level == _ASSIGNMENT:
        value = read(pieces, level)
        whole = through(_with_target(source.span(first), left, span), _last_read(pieces, value))
        return _assignment(whole, role, left, value)
    if role == CHOICE:
        when_true = expression(source, node)
        return tree.Conditional(left.span, left, when_true, read(pieces, _ASSIGNMENT))
    match role:
        case "is":
            return tree.Is(span, left, patterns.read(pieces, level + 1))
        case "as":
            return tree.As(span, left, read(pieces, _UNARY))
        case "..":
            return tree.Range(span, left, _range_end(pieces))
        case "switch":
            arms = [_switch_arm(source, arm) for arm in find_all(node, "switch_expression_arm")]
            return tree.SwitchExpression(span, left, tuple(arms))
        case "with":
            members = [_with_member(source, each) for each in find_all(node, "with_initializer")]
            return tree.With(span, left, tuple(members))
        case "??":
            return tree.Binary(span, role, left, read(pieces, level))
    return tree.Binary(span, role, left, read(pieces, level + 1))


def _assignment(
    span: PackedSpan, operator: str, target: tree.Expression, value: tree.Expression
) -> tree.Expression:
    if type(target) is tree.ConditionalAccess:
        access = _assignment(span, operator, target.access, value)
        return tree.ConditionalAccess(target.span, target.receiver, access)
    return tree.Assignment(span, operator, operands.deconstruction_target(target), value)


def _range_end(pieces: Pieces) -> tree.Expression | None:
    return read(pieces, _UNARY) if pieces.ahead[-1][0] in _STARTS_OPERAND else None


def _switch_arm(source: Source, node: Node) -> tree.SwitchArm:
    pattern, guard = patterns.guarded(source, node.child(0), node.child(1))
    return tree.SwitchArm(source.span(node), pattern, guard, expression(source, last(node)))


def _with_member(source: Source, node: Node) -> tree.MemberInitializer:
    name, _, value = node.children
    return tree.MemberInitializer(source.span(node), source.name(name), expression(source, value))
