"""Query expressions, translated into method calls as §12.20.3 of the standard lays down."""

from __future__ import annotations

from msgspec import Struct

from purity._base.spans import PackedSpan
from purity._csharp.binding import calls
from purity._csharp.binding.arguments import positional
from purity._csharp.binding.bound import Node
from purity._csharp.binding.context import Context
from purity._csharp.binding.lambdas import CARRIER
from purity._csharp.syntax import tree


class TypedSource(tree.As, frozen=True):
    """The source of `from T x in source`, which is `source.Cast<T>()`."""


class _Query(Struct):
    """The calls so far, and the range variables that each of their elements holds."""

    context: Context
    source: Node
    variables: tuple[str, ...]

    def apply(self, span: PackedSpan, method: str, *arguments: Node) -> None:
        group = calls.instance_group(self.context, self.source, method)
        group.span = span
        self.source = calls.call(group, positional(*arguments))

    def function(self, body: tree.Expression, *extra: str) -> Node:
        """A lambda over the range variables, and any further parameters."""
        first = self.variables[0] if len(self.variables) == 1 else CARRIER
        return _lambda(self.context, body, first, *extra)

    def widen(self, span: PackedSpan, name: str, value: tree.Expression) -> tree.Expression:
        """An anonymous object that carries the range variables and one more."""
        members = [tree.Argument(span, tree.Name(span, each), each) for each in self.variables]
        return tree.NewAnonymous(span, (*members, tree.Argument(span, value, name)))


def bind_query(context: Context, syntax: tree.Query) -> Node:
    first, *clauses = syntax.clauses
    assert isinstance(first, tree.FromClause)
    query = _Query(context, context.value(_source(first)), (first.name,))
    is_degenerate = len(clauses) == 1
    while clauses:
        clause = clauses.pop(0)
        span = clause.span
        match clause:
            case tree.FromClause() | tree.JoinClause():
                last = clauses[0] if len(clauses) == 1 else None
                selected = last.value if isinstance(last, tree.SelectClause) else None
                _combine(query, clause, selected)
                if selected:
                    break
            case tree.LetClause():
                query.apply(
                    span, "Select", query.function(query.widen(span, clause.name, clause.value))
                )
                query.variables += (clause.name,)
            case tree.WhereClause():
                query.apply(span, "Where", query.function(clause.condition))
            case tree.OrderByClause():
                for index, ordering in enumerate(clause.orderings):
                    method = (
                        "ThenBy" if index else "OrderBy"
                    ) + "Descending" * ordering.is_descending
                    query.apply(span, method, query.function(ordering.key))
            case tree.SelectClause() if is_degenerate or not _is_identity(query, clause.value):
                query.apply(span, "Select", query.function(clause.value))
            case tree.GroupClause():
                selectors = (
                    (clause.key,)
                    if _is_identity(query, clause.value)
                    else (clause.key, clause.value)
                )
                query.apply(span, "GroupBy", *map(query.function, selectors))
    return query.source


def _combine(
    query: _Query, clause: tree.FromClause | tree.JoinClause, selected: tree.Expression | None
) -> None:
    """Adds a second source. A `select` that follows at once becomes the result selector."""
    context, span = query.context, clause.span
    if isinstance(clause, tree.FromClause):
        method, name, arguments = "SelectMany", clause.name, [query.function(_source(clause))]
    else:
        method, name = "GroupJoin" if clause.into else "Join", clause.into or clause.name
        arguments = [
            context.bind(_source(clause)),
            query.function(clause.outer_key),
            _lambda(context, clause.inner_key, clause.name),
        ]
    result = selected or query.widen(span, name, tree.Name(span, name))
    query.apply(span, method, *arguments, query.function(result, name))
    query.variables += (name,)


def _source(clause: tree.FromClause | tree.JoinClause) -> tree.Expression:
    if clause.type is None:
        return clause.source
    return TypedSource(clause.span, clause.source, clause.type)


def bind_typed_source(context: Context, syntax: TypedSource) -> Node:
    arguments = (context.scope.resolve_type(syntax.type),)
    return calls.call(
        calls.instance_group(context, context.value(syntax.operand), "Cast", arguments), ()
    )


def _is_identity(query: _Query, value: tree.Expression) -> bool:
    match value:
        case tree.Name(qualifier=None):
            return query.variables == (value.identifier,)
    return False


def _lambda(context: Context, body: tree.Expression, *parameters: str) -> Node:
    written = tuple(tree.Parameter(body.span, each) for each in parameters)
    return context.bind(tree.Lambda(body.span, written, body))
