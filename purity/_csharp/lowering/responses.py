"""Charges the queries in a web response to the code that puts them there.

The framework runs them when it writes the response, after the handler has returned.
"""

from collections.abc import Iterator

from purity._analysis.ir.instructions import REACHABLE, Protocol, Variable
from purity._csharp.binding import bound
from purity._csharp.binding.walk import walk
from purity._csharp.library import layout
from purity._csharp.lowering import serialization
from purity._csharp.lowering.context import Context, MemberContext
from purity._csharp.symbols.types import Type


def render(context: Context, node: bound.Node, value: Variable) -> None:
    builder, types = context.builder, dict.fromkeys(_written_types(node))
    for type_ in types:
        serialization.run_queries(context, type_, value)
    if any(map(serialization.may_hide_query, types)):
        parts = builder.union(value, builder.load(value, REACHABLE))
        builder.call_by_type(Protocol.RENDER.value, parts)


def returns_query(member: MemberContext, function: bound.Function) -> bool:
    """Whether serialising its result may run a query."""
    if not layout.holds_references(function.returns):
        return False
    results = (node.value for node in walk(function) if type(node) is bound.Return and node.value)
    types = [type_ for result in results for type_ in _written_types(result)]
    for type_ in types:
        serialization.note_search(member, type_)
    return any(
        serialization.holds_query(type_) or serialization.may_hide_query(type_) for type_ in types
    )


def _written_types(node: bound.Node) -> Iterator[Type | None]:
    """The types that the value had before it became an `object`."""
    match node if layout.is_object(node.type) else None:
        case bound.Convert(operand=inner) | bound.Sequence(value=bound.Node() as inner):
            yield from _written_types(inner)
        case bound.Branch(arms=arms):
            yield from (type_ for arm in arms for type_ in _written_types(arm))
        case bound.Coalesce(left=left, right=right):
            yield from (*_written_types(left), *_written_types(right))
        case _:
            yield node.type
