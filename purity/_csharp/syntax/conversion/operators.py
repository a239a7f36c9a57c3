"""Groups the pieces of an expression by the language's precedence. `operands` converts the rest."""

from tree_sitter import Node

from purity._csharp.syntax import tree
from purity._csharp.syntax.conversion import operands, patterns, queries, types
from purity._csharp.syntax.conversion.pieces import (
    CALL,
    CAST,
    CHOICE,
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
        return tree.Spread(source.line(node), _remainder(pieces))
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
        left = operands.convert(pieces.source, node)
        if ahead[-1][0] in _SUFFIXES:
            left = _suffixes(pieces, left)
    else:
        left = _prefixed(pieces, role, node)
    while PRECEDENCE.get(ahead[-1][0], 0) >= floor:
        left = _infix(pieces, left, *ahead.pop())
    return left


def _prefixed(pieces: Pieces, role: str, node: Node) -> tree.Expression:
    source = pieces.source
    line = source.line(node)
    if role in _PREFIXES:
        return tree.Unary(line, role, read(pieces, _UNARY))
    if role == CAST:
        target = expression(source, node)
        if _is_cast(target, *pieces.ahead[-1]):
            return tree.Cast(line, target, read(pieces, _UNARY))
        return _suffixes(pieces, _bracketed_suffix(pieces, target))
    if role == LAMBDA:
        return operands.function(source, node, read(pieces, _ASSIGNMENT))
    if role == QUERY:
        return queries.convert(source, node, read(pieces, _ASSIGNMENT))
    match role:
        case "await":
            return tree.Await(line, read(pieces, _UNARY))
        case "throw":
            return tree.Throw(line, read(pieces, PRECEDENCE["??"]))
        case "ref":
            return tree.Ref(line, read(pieces, _ASSIGNMENT))
        case "..":
            return tree.Range(line, None, _range_end(pieces))
    raise MisreadError(f"unexpected {role}")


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
            receiver.line, receiver, operands.parenthesized_arguments(pieces.source, brackets)
        )
    indices = [expression(pieces.source, index) for index in brackets.named_children]
    arguments = tuple([tree.Argument(index.line, index) for index in indices])
    return tree.ElementAccess(pieces.source.line(brackets), receiver, arguments)


def _suffixes(pieces: Pieces, result: tree.Expression) -> tree.Expression:
    source, ahead = pieces.source, pieces.ahead
    while ahead[-1][0] in _SUFFIXES:
        role, node = ahead.pop()
        if role == MEMBER:
            result = types.simple_name(source, node, result)
        elif role == CALL:
            result = tree.Invocation(source.line(node), result, operands.arguments(source, node))
        elif role == INDEX:
            result = tree.ElementAccess(source.line(node), result, operands.arguments(source, node))
        elif role in ("++", "--"):
            result = tree.Unary(source.line(node), role, result, is_postfix=True)
        elif role == POINTER_MEMBER:
            result = types.simple_name(source, node, tree.Unary(source.line(node), "*", result))
        elif role == IF_NOT_NULL:
            line = source.line(node)
            return tree.ConditionalAccess(line, result, _suffixes(pieces, tree.Placeholder(line)))
    return result


def _infix(pieces: Pieces, left: tree.Expression, role: str, node: Node) -> tree.Expression:
    source = pieces.source
    line = source.line(node)
    level = PRECEDENCE[role]
    if level == _ASSIGNMENT:
        return _assignment(line, role, left, read(pieces, level))
    if role == CHOICE:
        when_true = expression(source, node)
        return tree.Conditional(left.line, left, when_true, read(pieces, _ASSIGNMENT))
    match role:
        case "is":
            return tree.Is(line, left, patterns.read(pieces, level + 1))
        case "as":
            return tree.As(line, left, read(pieces, _UNARY))
        case "..":
            return tree.Range(line, left, _range_end(pieces))
        case "switch":
            arms = [_switch_arm(source, arm) for arm in find_all(node, "switch_expression_arm")]
            return tree.SwitchExpression(line, left, tuple(arms))
        case "with":
            members = [_with_member(source, each) for each in find_all(node, "with_initializer")]
            return tree.With(line, left, tuple(members))
        case "??":
            return tree.Binary(line, role, left, read(pieces, level))
    return tree.Binary(line, role, left, read(pieces, level + 1))


def _assignment(
    line: int, operator: str, target: tree.Expression, value: tree.Expression
) -> tree.Expression:
    if type(target) is tree.ConditionalAccess:
        access = _assignment(line, operator, target.access, value)
        return tree.ConditionalAccess(target.line, target.receiver, access)
    return tree.Assignment(line, operator, operands.deconstruction_target(target), value)


def _range_end(pieces: Pieces) -> tree.Expression | None:
    return read(pieces, _UNARY) if pieces.ahead[-1][0] in _STARTS_OPERAND else None


def _switch_arm(source: Source, node: Node) -> tree.SwitchArm:
    pattern, guard = patterns.guarded(source, node.child(0), node.child(1))
    return tree.SwitchArm(source.line(node), pattern, guard, expression(source, last(node)))


def _with_member(source: Source, node: Node) -> tree.MemberInitializer:
    name, _, value = node.children
    return tree.MemberInitializer(source.line(node), source.name(name), expression(source, value))
