"""Converts names and types."""

from collections.abc import Callable

from tree_sitter import Node

from purity._csharp.syntax import tree
from purity._csharp.syntax.conversion.source import Source, find_all, last, part, separated
from purity._csharp.syntax.grammar import by_kind, kind_id

_GENERIC_NAME = kind_id("generic_name")
_CONTEXTUAL_TYPES = ("nint", "nuint")


def convert(source: Source, node: Node) -> tree.Expression:
    if converter := _CONVERTERS.get(node.kind_id):
        return converter(source, node)
    return tree.Unsupported(source.span(node), node.type)


def optional(source: Source, node: Node | None) -> tree.Expression | None:
    return None if node is None else convert(source, node)


def simple_name(source: Source, node: Node, qualifier: tree.Expression | None = None) -> tree.Name:
    if node.kind_id != _GENERIC_NAME:
        return source.simple_name(node, qualifier)
    identifier, argument_list = node.children
    span = source.span(identifier)
    arguments = [convert(source, argument) for argument in argument_list.named_children]
    if not arguments:
        arguments = [tree.OmittedType(span)] * (argument_list.child_count - 1)
    return tree.Name(span, source.name(identifier), qualifier, tuple(arguments))


def dotted_path(name: tree.Expression | None) -> tuple[str, ...]:
    """The identifiers of `A.B.C`."""
    path = []
    while isinstance(name, tree.Name):
        path.append(name.identifier)
        name = name.qualifier
    return tuple(reversed(path))


def array_parts(source: Source, node: Node) -> tuple[tree.Expression, Node]:
    """An array type's element type, and its own rank specifier: the leftmost one."""
    specifiers = []
    while node.type == "array_type":
        node, specifier = node.children
        specifiers.append(specifier)
    element = convert(source, node)
    for specifier in specifiers[:-1]:
        element = tree.ArrayType(element.span, element, rank(specifier))
    return element, specifiers[-1]


def rank(specifier: Node) -> int:
    return len(find_all(specifier, ",")) + 1


def _qualified_name(source: Source, node: Node) -> tree.Name:
    qualifier, _, name = node.children
    return simple_name(source, name, convert(source, qualifier))


def _alias_qualified_name(source: Source, node: Node) -> tree.Name:
    alias, _, name = node.children
    return simple_name(source, name, tree.Alias(source.span(alias), source.name(alias)))


def _predefined_type(source: Source, node: Node) -> tree.Expression:
    keyword = source.spelling(node)
    if keyword in _CONTEXTUAL_TYPES:
        return tree.Name(source.span(node), keyword)
    return tree.PredefinedType(source.span(node), keyword)


def _array_type(source: Source, node: Node) -> tree.Expression:
    inner, brackets = node.children
    if sizes := brackets.named_children:
        # No type has sizes: this is the `xs[0]` of `(xs[0]) - 1`, taken for a cast.
        indices = [source.expression(size) for size in sizes]
        arguments = tuple([tree.Argument(index.span, index) for index in indices])
        return tree.ElementAccess(source.span(brackets), convert(source, inner), arguments)
    element, specifier = array_parts(source, node)
    return tree.ArrayType(element.span, element, rank(specifier))


def _nullable_type(source: Source, node: Node) -> tree.NullableType:
    return tree.NullableType(source.span(node), convert(source, node.child(0)))


def _pointer_type(source: Source, node: Node) -> tree.PointerType:
    return tree.PointerType(source.span(node), convert(source, node.child(0)))


def _ref_type(source: Source, node: Node) -> tree.RefType:
    is_readonly = node.child(1).type == "readonly"
    return tree.RefType(source.span(node), convert(source, last(node)), is_readonly)


def _scoped_type(source: Source, node: Node) -> tree.Expression:
    return convert(source, last(node))


def _tuple_type(source: Source, node: Node) -> tree.TupleType:
    elements = [element.children for element in separated(node)]
    return tree.TupleType(
        source.span(node),
        tuple([convert(source, parts[0]) for parts in elements]),
        tuple([source.name(parts[1]) if len(parts) > 1 else None for parts in elements]),
    )


def _function_pointer_type(source: Source, node: Node) -> tree.FunctionPointerType:
    span = source.span(node)
    parameters = []
    for parameter in find_all(node, "function_pointer_parameter"):
        *modifiers, type_node = parameter.children
        keywords = tuple(source.spelling(modifier) for modifier in modifiers)
        parameters.append(tree.Parameter(span, "", convert(source, type_node), keywords))
    return tree.FunctionPointerType(span, tuple(parameters), convert(source, part(node, "returns")))


_CONVERTERS: dict[int, Callable[[Source, Node], tree.Expression]] = by_kind(
    {
        "identifier": simple_name,
        "generic_name": simple_name,
        "implicit_type": simple_name,
        "discard": simple_name,
        "qualified_name": _qualified_name,
        "alias_qualified_name": _alias_qualified_name,
        "predefined_type": _predefined_type,
        "array_type": _array_type,
        "nullable_type": _nullable_type,
        "pointer_type": _pointer_type,
        "ref_type": _ref_type,
        "scoped_type": _scoped_type,
        "tuple_type": _tuple_type,
        "function_pointer_type": _function_pointer_type,
    }
)
