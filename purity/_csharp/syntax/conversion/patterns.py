"""Converts patterns, many of which the grammar hands over as calls, tuples or collections."""

from tree_sitter import Node

from purity._csharp.syntax import tree
from purity._csharp.syntax.conversion import types
from purity._csharp.syntax.conversion.pieces import (
    CALL,
    END,
    INDEX,
    MEMBER,
    OPERAND,
    PATTERN,
    PRECEDENCE,
    Pieces,
)
from purity._csharp.syntax.conversion.source import Source, find, last, separated

_RELATIONS = ("<", "<=", ">", ">=")
_NAMES = frozenset(
    {"identifier", "generic_name", "qualified_name", "alias_qualified_name", "implicit_type"}
)
_MISREAD_PATTERNS = frozenset(
    {
        "tuple_expression",
        "collection_expression",
        "declaration_expression",
        "initializer_expression",
    }
)
_KEYWORD_LITERALS = {"null": ("null", None), "true": ("bool", True), "false": ("bool", False)}
_TYPES = (
    tree.PredefinedType | tree.ArrayType | tree.NullableType | tree.PointerType | tree.TupleType
)


def convert(source: Source, node: Node) -> tree.Pattern:
    pieces = Pieces(source, node)
    pattern = read(pieces, PRECEDENCE["??"])
    pieces.expect_end()
    return pattern


def guarded(
    source: Source, node: Node, following: Node
) -> tuple[tree.Pattern, tree.Expression | None]:
    """A `case` label's or a switch arm's pattern, and its guard if `following` is one."""
    guard = last(following) if following.type == "when_clause" else None
    return convert(source, node), source.optional_expression(guard)


def read(pieces: Pieces, floor: int) -> tree.Pattern:
    """Reads a pattern. Operators in its constants bind at least as tightly as `floor`."""
    pattern = _conjunction(pieces, floor)
    while pieces.take("or"):
        pattern = tree.BinaryPattern(pattern.span, "or", pattern, _conjunction(pieces, floor))
    return pattern


def _conjunction(pieces: Pieces, floor: int) -> tree.Pattern:
    pattern = _primary(pieces, floor)
    while pieces.take("and"):
        pattern = tree.BinaryPattern(pattern.span, "and", pattern, _primary(pieces, floor))
    return pattern


def _primary(pieces: Pieces, floor: int) -> tree.Pattern:
    source = pieces.source
    role, node = pieces.ahead[-1]
    span = source.span(node)
    if _take_negation(pieces):
        return tree.NotPattern(span, _primary(pieces, floor))
    if pieces.take(".."):
        is_bare = pieces.ahead[-1][0] == END
        return tree.SlicePattern(span, None if is_bare else read(pieces, floor))
    if role in _RELATIONS:
        pieces.ahead.pop()
        value = source.read_expression(pieces, PRECEDENCE["<<"])
        return tree.RelationalPattern(span, role, value)
    if role == PATTERN or (role == OPERAND and _is_whole_pattern(pieces, floor)):
        pieces.ahead.pop()
        return _whole(source, node)
    if role == OPERAND and node.type in _NAMES and (pattern := _named_positional(pieces)):
        return pattern
    return _constant_or_type(source.read_expression(pieces, floor))


def _take_negation(pieces: Pieces) -> bool:
    """Takes `not`, also where the grammar has read it as a name that is called or indexed."""
    ahead = pieces.ahead
    role, node = ahead[-1]
    if role != OPERAND or ahead[-2][0] == END or pieces.source.spelling(node) != "not":
        return pieces.take("not") is not None
    ahead.pop()
    if ahead[-1][0] in (CALL, INDEX):
        ahead[-1] = (PATTERN, ahead[-1][1])
    return True


def _is_whole_pattern(pieces: Pieces, floor: int) -> bool:
    """Tells `(A)`, `(1, 2)` and `[1]` from the start of a constant such as `(A) + 1`."""
    kind = pieces.ahead[-1][1].type
    if kind == "parenthesized_expression":
        return PRECEDENCE.get(pieces.ahead[-2][0], 0) < floor
    return kind in _MISREAD_PATTERNS


def _named_positional(pieces: Pieces) -> tree.Pattern | None:
    """Reads `A.B(1, 2)` or `var (x, y)`, if that is what comes next."""
    source, ahead = pieces.source, pieces.ahead
    after_name = -2
    while ahead[after_name][0] == MEMBER:
        after_name -= 1
    first = source.spelling(ahead[-1][1])
    if ahead[after_name][0] != CALL or first == "nameof":
        return None
    name = types.convert(source, ahead.pop()[1])
    while member := pieces.take(MEMBER):
        name = types.simple_name(source, member, name)
    listed = ahead.pop()[1]
    if first == "var":
        return _variables(source, listed)
    return tree.RecursivePattern(name.span, name, _subpatterns(source, listed))


def _constant_or_type(value: tree.Expression) -> tree.Pattern:
    if isinstance(value, _TYPES) or (isinstance(value, tree.Name) and value.type_arguments):
        return tree.TypePattern(value.span, value)
    if value == tree.Name(value.span, "_"):
        return tree.DiscardPattern(value.span)
    return tree.ConstantPattern(value.span, value)


def _whole(source: Source, node: Node) -> tree.Pattern:
    span = source.span(node)
    match node.type:
        case "parenthesized_pattern" | "parenthesized_expression":
            return convert(source, node.child(1))
        case "argument_list" if node.named_child_count == 1:
            return convert(source, last(node.child(1)))
        case "tuple_expression" | "argument_list":
            return tree.RecursivePattern(span, None, _subpatterns(source, node))
        case "initializer_expression":
            return tree.RecursivePattern(span, None, None)
        case "bracketed_argument_list":
            return tree.ListPattern(
                span, tuple([each.pattern for each in _subpatterns(source, node)])
            )
        case "list_pattern" | "collection_expression":
            return _list(source, node)
        case "recursive_pattern":
            return _recursive(source, node)
    declared, variable = node.children
    if source.spelling(declared) == "var":
        return _variables(source, variable)
    if source.spelling(declared) == "not":
        if literal := _KEYWORD_LITERALS.get(source.spelling(variable)):
            return tree.NotPattern(span, tree.ConstantPattern(span, tree.Literal(span, *literal)))
        return tree.NotPattern(span, convert(source, variable))
    return tree.TypePattern(span, types.convert(source, declared), _variable(source, variable))


def _variables(source: Source, node: Node) -> tree.Pattern:
    """What follows `var`: a name, or names in parentheses."""
    span = source.span(node)
    match node.type:
        case "identifier" | "discard":
            return tree.TypePattern(span, None, _variable(source, node))
        case "argument" | "subpattern" | "constant_pattern":
            return _variables(source, last(node))
    inner = [tree.Subpattern(span, (), _variables(source, each)) for each in separated(node)]
    return tree.RecursivePattern(span, None, tuple(inner))


def _variable(source: Source, node: Node) -> str | None:
    if node.type != "identifier" or source.spelling(node) == "_":
        return None
    return source.name(node)


def _list(source: Source, node: Node) -> tree.ListPattern:
    children = node.children
    if children[-1].type != "]":
        children.pop()
    elements = tuple([convert(source, element) for element in children[1:-1:2]])
    return tree.ListPattern(source.span(node), elements, _variable(source, last(node)))


def _recursive(source: Source, node: Node) -> tree.Pattern:
    declared = node.child_by_field_name("type")
    positional = find(node, "positional_pattern_clause")
    properties = find(node, "property_pattern_clause")
    if declared and positional and source.spelling(declared) == "var":
        return _variables(source, positional)
    is_negated = declared is not None and source.spelling(declared) == "not"
    pattern = tree.RecursivePattern(
        source.span(node),
        None if is_negated else types.optional(source, declared),
        _subpatterns(source, positional) if positional else None,
        _subpatterns(source, properties) if properties else (),
        _variable(source, last(node)),
    )
    return tree.NotPattern(pattern.span, pattern) if is_negated else pattern


def _subpatterns(source: Source, node: Node) -> tuple[tree.Subpattern, ...]:
    found = []
    for each in node.named_children:
        label = source.expression(each.child(0)) if each.child_count > 1 else None
        pattern = convert(source, last(each))
        found.append(tree.Subpattern(source.span(each), types.dotted_path(label), pattern))
    return tuple(found)
