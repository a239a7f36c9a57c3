"""Converts query expressions. Turning their clauses into calls is left to binding."""

from tree_sitter import Node

from purity._csharp.syntax import tree
from purity._csharp.syntax.conversion import types
from purity._csharp.syntax.conversion.source import Source, find, last, part


def convert(source: Source, node: Node, tail: tree.Expression) -> tree.Query:
    """Converts a query, given its last expression."""
    span = source.span(node)
    clauses: list[tree.Clause] = []
    *leading, final = node.named_children
    for child in leading:
        if child.type == "identifier":
            so_far = tree.Query(span, tuple(clauses))
            clauses = [tree.FromClause(source.span(child), None, source.name(child), so_far)]
        else:
            clauses.append(_clause(source, child))
    return tree.Query(span, (*clauses, _result(source, final, tail)))


def _clause(source: Source, node: Node) -> tree.Clause:
    match node.type:
        case "join_clause":
            return _join(source, node)
        case "order_by_clause":
            return _order_by(source, node)
    span = source.span(node)
    value = source.expression(last(node))
    match node.type:
        case "from_clause":
            declared = types.optional(source, node.child_by_field_name("type"))
            return tree.FromClause(span, declared, source.name(part(node, "name")), value)
        case "let_clause":
            return tree.LetClause(span, source.name(node.child(1)), value)
        case "where_clause":
            return tree.WhereClause(span, value)
    return _result(source, node, value)


def _result(source: Source, node: Node, tail: tree.Expression) -> tree.Clause:
    if node.type == "select_clause":
        return tree.SelectClause(source.span(node), tail)
    return tree.GroupClause(source.span(node), source.expression(node.child(1)), tail)


def _join(source: Source, node: Node) -> tree.JoinClause:
    into = find(node, "join_into_clause")
    children = node.children[:-1] if into else node.children
    name, _, joined, _, outer_key, _, inner_key = children[-7:]
    return tree.JoinClause(
        source.span(node),
        types.optional(source, node.child_by_field_name("type")),
        source.name(name),
        source.expression(joined),
        source.expression(outer_key),
        source.expression(inner_key),
        source.name(last(into)) if into else None,
    )


def _order_by(source: Source, node: Node) -> tree.OrderByClause:
    orderings: list[tree.Ordering] = []
    for child in node.children[1:]:
        if child.type == "descending":
            orderings[-1] = tree.Ordering(orderings[-1].span, orderings[-1].key, True)
        elif child.type not in ("ascending", ","):
            orderings.append(tree.Ordering(source.span(child), source.expression(child)))
    return tree.OrderByClause(source.span(node), tuple(orderings))
