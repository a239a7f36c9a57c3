"""Converts what members, local functions and lambdas share: modifiers, attributes, parameters."""

from collections.abc import Sequence

from tree_sitter import Node

from purity._csharp.syntax import tree
from purity._csharp.syntax.conversion import types
from purity._csharp.syntax.conversion.source import Source, find, find_all, last, part, separated

_PARAMETER_MODIFIERS = frozenset({"modifier", "params", "ref", "out", "in", "readonly", "scoped"})


class Parts:
    """A declaration's children, by kind. Reading them once is quicker than searching them."""

    __slots__ = ("_by_kind",)

    def __init__(self, node: Node) -> None:
        self._by_kind: dict[str, list[Node]] = {}
        for child in node.children:
            self._by_kind.setdefault(child.type, []).append(child)

    def all(self, kind: str) -> Sequence[Node]:
        return self._by_kind.get(kind, ())

    def first(self, kind: str) -> Node | None:
        found = self._by_kind.get(kind)
        return found[0] if found else None


def modifiers(source: Source, parts: Parts) -> tuple[str, ...]:
    return tuple([source.spelling(modifier) for modifier in parts.all("modifier")])


def attributes(source: Source, lists: Sequence[Node]) -> tuple[tree.Attribute, ...]:
    if not lists:
        return ()
    found = []
    for attribute_list in lists:
        first = attribute_list.child(1)
        target = None if first.type == "attribute" else source.spelling(first).rstrip(": \t\r\n")
        for attribute in find_all(attribute_list, "attribute"):
            name = types.convert(source, attribute.child(0))
            assert isinstance(name, tree.Name)
            listed = separated(attribute.child(1)) if attribute.child_count > 1 else []
            arguments = tuple([_attribute_argument(source, argument) for argument in listed])
            found.append(tree.Attribute(name.span, name, arguments, target))
    return tuple(found)


def _attribute_argument(source: Source, node: Node) -> tree.Argument:
    name = source.name(node.child(0)) if node.child_count > 1 else None
    match source.expression(last(node)):
        case tree.Assignment(target=tree.Name(identifier=assigned), value=value):
            return tree.Argument(source.span(node), value, assigned)
        case value:
            return tree.Argument(source.span(node), value, name)


def parameters(source: Source, parameter_list: Node) -> tuple[tree.Parameter, ...]:
    return loose_parameters(source, parameter_list.children[1:-1])


def loose_parameters(source: Source, nodes: Sequence[Node]) -> tuple[tree.Parameter, ...]:
    """The grammar gives a `params` or an untyped parameter no node, so commas delimit them."""
    groups: list[list[Node]] = [[]]
    for node in nodes:
        match node.type:
            case "parameter":
                groups[-1] += node.children
            case ",":
                groups.append([])
            case _:
                groups[-1].append(node)
    return tuple([parameter(source, group) for group in groups if group])


def parameter(source: Source, nodes: list[Node], is_named: bool = True) -> tree.Parameter:
    default = None
    if len(nodes) > 2 and nodes[-2].type == "=":
        default = source.expression(nodes[-1])
        nodes = nodes[:-2]
    span = source.span(nodes[-1])
    name = source.name(nodes[-1]) if is_named else ""
    declared = None
    keywords, attribute_lists = [], []
    for node in nodes[:-1] if is_named else nodes:
        kind = node.type
        if kind == "attribute_list":
            attribute_lists.append(node)
        elif kind in _PARAMETER_MODIFIERS:
            keywords.append(source.spelling(node))
        else:
            if kind == "scoped_type":
                keywords.append("scoped")
            declared = types.convert(source, node)
    if isinstance(declared, tree.RefType):
        keywords += ["ref", "readonly"] if declared.is_readonly else ["ref"]
        declared = declared.element
    return tree.Parameter(
        span, name, declared, tuple(keywords), default, attributes(source, attribute_lists)
    )


def type_parameters(source: Source, parts: Parts) -> tuple[tree.TypeParameter, ...]:
    declared = parts.first("type_parameter_list")
    if declared is None:
        return ()
    constraints = {
        source.name(clause.child(1)): find_all(clause, "type_parameter_constraint")
        for clause in parts.all("type_parameter_constraints_clause")
    }
    found = []
    for node in separated(declared):
        name = source.name(part(node, "name"))
        variance = find(node, "in") or find(node, "out")
        bounds, keywords = [], []
        for constraint in constraints.get(name, ()):
            if keyword := _constraint_keyword(source, constraint):
                keywords.append(keyword)
            else:
                bounds.append(types.convert(source, constraint.child(0)))
        found.append(
            tree.TypeParameter(
                source.span(node),
                name,
                variance.type if variance else None,
                tuple(bounds),
                tuple(keywords),
            )
        )
    return tuple(found)


def _constraint_keyword(source: Source, constraint: Node) -> str | None:
    first = constraint.child(0)
    if first.type == "constructor_constraint":
        return "new"
    match source.spelling(first):
        case "allows" if constraint.child_count > 1:
            return "allows ref struct"
        case "class" | "struct" | "unmanaged" | "notnull" | "default" as keyword:
            return keyword
    return None
