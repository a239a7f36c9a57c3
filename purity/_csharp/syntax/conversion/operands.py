"""Converts the expressions that no operator can split: literals, `new`, anything in brackets."""

from collections.abc import Callable
from itertools import pairwise

from tree_sitter import Node

from purity._csharp.syntax import literals, tree
from purity._csharp.syntax.conversion import signatures, types
from purity._csharp.syntax.conversion.source import (
    MisreadError,
    Source,
    find,
    find_all,
    last,
    part,
    separated,
)
from purity._csharp.syntax.grammar import by_kind, kind_id

_Converter = Callable[[Source, Node], tree.Expression]

_IDENTIFIER = kind_id("identifier")


def convert(source: Source, node: Node) -> tree.Expression:
    kind = node.kind_id
    if kind == _IDENTIFIER:  # By far the commonest.
        return source.simple_name(node)
    return _CONVERTERS.get(kind, types.convert)(source, node)


def arguments(source: Source, node: Node) -> tuple[tree.Argument, ...]:
    listed = node.named_children
    return tuple([_argument(source, argument) for argument in listed]) if listed else ()


def parenthesized_arguments(source: Source, node: Node) -> tuple[tree.Argument, ...]:
    """A call's arguments, where the grammar has taken them for a tuple or a single value."""
    if node.type == "tuple_expression":
        return arguments(source, node)
    value = convert(source, node)
    return (tree.Argument(value.span, value),)


def _argument(source: Source, node: Node) -> tree.Argument:
    *before, value_node = node.children
    value = source.expression(value_node)
    if not before and type(value) is not tree.Ref:  # By far the commonest.
        return tree.Argument(value.span, value)
    name = source.name(before[0]) if len(before) > 1 else None
    modifier = before[-1].type if len(before) % 2 else None
    if type(value) is tree.Ref:
        modifier, value = "ref", value.operand
    return tree.Argument(value.span, value, name, modifier)


def function(source: Source, node: Node, body: tree.Block | tree.Expression) -> tree.Lambda:
    """A lambda or an anonymous method, given its converted body."""
    match node.children_by_field_name("parameters"):
        case []:
            parameters = None
        case [listed] if listed.type == "parameter_list":
            parameters = signatures.parameters(source, listed)
        case loose:
            inside = [each for each in loose if each.type not in ("(", ")")]
            parameters = signatures.loose_parameters(source, inside)
    keywords = [source.spelling(modifier) for modifier in find_all(node, "modifier")]
    returns = types.optional(source, node.child_by_field_name("type"))
    if isinstance(returns, tree.Name) and returns == tree.Name(returns.span, "async"):
        keywords, returns = [*keywords, "async"], None
    modifiers = tuple([keyword for keyword in keywords if keyword in ("async", "static")])
    attributes = signatures.attributes(source, find_all(node, "attribute_list"))
    return tree.Lambda(source.span(node), parameters, body, modifiers, returns, attributes)


def _function_with_block(source: Source, node: Node) -> tree.Lambda:
    return function(source, node, source.block(last(node)))


# Declarations and tuples


def designation(source: Source, declared: tree.Expression, node: Node) -> tree.Expression:
    """The `x` or `(x, y)` after a type."""
    span = source.span(node)
    if node.type != "parenthesized_variable_designation":
        return tree.DeclarationExpression(span, declared, source.name(node))
    variables = [designation(source, declared, each) for each in separated(node)]
    return tree.Tuple(span, tuple([tree.Argument(each.span, each) for each in variables]))


def deconstruction_target(target: tree.Expression) -> tree.Expression:
    """Corrects `var (x, y)` where the grammar has taken it for a call."""
    match target:
        case tree.Invocation(callee=tree.Name(identifier="var", qualifier=None) as declared):
            return _declare(declared, tree.Tuple(target.span, target.arguments))
    return target


def _declare(declared: tree.Expression, variables: tree.Expression) -> tree.Expression:
    match variables:
        case tree.Name(span, identifier):
            return tree.DeclarationExpression(span, declared, identifier)
        case tree.Tuple(span, elements):
            inner = [tree.Argument(each.span, _declare(declared, each.value)) for each in elements]
            return tree.Tuple(span, tuple(inner))
    raise MisreadError("only names can follow var")


def _declaration(source: Source, node: Node) -> tree.Expression:
    return designation(source, types.convert(source, part(node, "type")), last(node))


def _tuple(source: Source, node: Node) -> tree.Tuple:
    elements = [
        tree.Argument(each.span, deconstruction_target(each.value), each.name)
        for each in arguments(source, node)
    ]
    return tree.Tuple(source.span(node), tuple(elements))


# Creation


def _new(source: Source, node: Node) -> tree.New:
    listed = find(node, "argument_list")
    braces = last(node)
    return tree.New(
        source.span(node),
        types.optional(source, node.child_by_field_name("type")),
        arguments(source, listed) if listed else (),
        _object_initializer(source, braces) if braces.type == "initializer_expression" else None,
    )


def _object_initializer(source: Source, node: Node) -> tree.Initializer:
    elements = [_object_element(source, element) for element in separated(node)]
    return tree.Initializer(source.span(node), tuple(elements))


def _object_element(source: Source, node: Node) -> tree.Expression:
    span = source.span(node)
    if node.type != "assignment_expression":
        match source.expression(node):
            # The grammar ended the value early, and took the rest to apply to the assignment.
            case tree.Assignment(operator="=", target=tree.Name(identifier=name), value=value):
                return tree.MemberInitializer(span, name, value)
            case element:
                return element
    target, _, value_node = node.children
    if value_node.type == "initializer_expression":
        value = _object_initializer(source, value_node)
    else:
        value = source.expression(value_node)
    if target.type == "element_binding_expression":
        return tree.IndexInitializer(span, arguments(source, target), value)
    return tree.MemberInitializer(span, source.name(target), value)


def _initializer(source: Source, node: Node) -> tree.Initializer:
    elements = [source.expression(each) for each in separated(node) if each.type != ","]
    return tree.Initializer(source.span(node), tuple(elements))


def _new_array(source: Source, node: Node) -> tree.NewArray:
    element, specifier, sizes = None, node, []
    if array_type := node.child_by_field_name("type"):
        element, specifier = types.array_parts(source, array_type)
        sizes = [source.expression(size) for size in specifier.named_children]
    braces = find(node, "initializer_expression")
    return tree.NewArray(
        source.span(node),
        element,
        types.rank(specifier),
        tuple(sizes),
        _initializer(source, braces) if braces else None,
        is_stackalloc=node.child(0).type == "stackalloc",
    )


def _new_anonymous(source: Source, node: Node) -> tree.NewAnonymous:
    members = []
    name = None
    for child, following in pairwise(node.children[2:]):
        if following.type == "=":
            name = source.name(child)
        elif child.type not in ("=", ","):
            value = source.expression(child)
            if name is None and isinstance(value, tree.Assignment):
                name, value = types.dotted_path(value.target)[-1], value.value
            members.append(tree.Argument(value.span, value, name))
            name = None
    return tree.NewAnonymous(source.span(node), tuple(members))


def _collection(source: Source, node: Node) -> tree.Collection:
    elements = [source.collection_element(each) for each in node.named_children]
    return tree.Collection(source.span(node), tuple(elements))


# Literals and keywords


def _literal(decode: Callable[[int, str], tree.Literal]) -> _Converter:
    return lambda source, node: decode(source.span(node), source.spelling(node))


def _boolean(source: Source, node: Node) -> tree.Literal:
    return tree.Literal(source.span(node), "bool", source.spelling(node) == "true")


def _interpolated_string(source: Source, node: Node) -> tree.InterpolatedString:
    holes = find_all(node, "interpolation")
    edges = (edge for hole in holes for edge in (hole.start_byte, hole.end_byte))
    offsets = node.start_byte, *edges, node.end_byte
    gaps = map(slice, offsets[::2], offsets[1::2])
    texts = literals.around_holes([source.text[gap] for gap in gaps])
    converted = tuple(_interpolation(source, hole) for hole in holes)
    return tree.InterpolatedString(source.span(node), converted, texts)


def _interpolation(source: Source, node: Node) -> tree.Interpolation:
    alignment = find(node, "interpolation_alignment_clause")
    format_clause = find(node, "interpolation_format_clause")
    return tree.Interpolation(
        source.span(node),
        source.expression(node.child(1)),
        source.expression(last(alignment)) if alignment else None,
        source.spelling(format_clause)[1:] if format_clause else None,
    )


def _parenthesized(source: Source, node: Node) -> tree.Expression:
    return source.expression(node.child(1))


def _checked(source: Source, node: Node) -> tree.Checked:
    operand = source.expression(node.child(2))
    return tree.Checked(source.span(node), node.child(0).type, operand)


def _default(source: Source, node: Node) -> tree.Default:
    return tree.Default(source.span(node), types.optional(source, node.child_by_field_name("type")))


def _type_of(source: Source, node: Node) -> tree.TypeOf:
    return tree.TypeOf(source.span(node), types.convert(source, node.child(2)))


def _size_of(source: Source, node: Node) -> tree.SizeOf:
    return tree.SizeOf(source.span(node), types.convert(source, node.child(2)))


_CONVERTERS: dict[int, _Converter] = by_kind(
    {
        "this": lambda source, node: tree.This(source.span(node)),
        "base": lambda source, node: tree.Base(source.span(node)),
        "null_literal": lambda source, node: tree.Literal(source.span(node), "null", None),
        "boolean_literal": _boolean,
        "integer_literal": _literal(literals.integer),
        "real_literal": _literal(literals.real),
        "character_literal": _literal(literals.character),
        "string_literal": _literal(literals.string),
        "verbatim_string_literal": _literal(literals.string),
        "interpolated_string_expression": _interpolated_string,
        "parenthesized_expression": _parenthesized,
        "tuple_expression": _tuple,
        "declaration_expression": _declaration,
        "lambda_expression": _function_with_block,
        "anonymous_method_expression": _function_with_block,
        "object_creation_expression": _new,
        "implicit_object_creation_expression": _new,
        "array_creation_expression": _new_array,
        "implicit_array_creation_expression": _new_array,
        "stackalloc_expression": _new_array,
        "implicit_stackalloc_expression": _new_array,
        "anonymous_object_creation_expression": _new_anonymous,
        "initializer_expression": _initializer,
        "collection_expression": _collection,
        "checked_expression": _checked,
        "default_expression": _default,
        "typeof_expression": _type_of,
        "sizeof_expression": _size_of,
    }
)
