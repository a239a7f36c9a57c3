"""Decides whether a call shows the order of a sequence that has no fixed one.

Enumerating a hashed collection is `nondeterministic` if its keys' hashes are, and a parallel query
yields its results as threads finish. Neither matters to a call that counts or sorts them.
"""

from typing import Final

from purity._analysis.ir.instructions import Variable
from purity._base.vocabulary import Kind
from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.library.conventions import is_named_in, library_entry
from purity._csharp.library.entries import Entry
from purity._csharp.lowering.context import Context
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import NamedType

_PARALLEL_QUERIES: Final = ("System.Linq.ParallelQuery`1", "System.Linq.OrderedParallelQuery`1")


def pass_sequence(
    context: Context,
    method: Method,
    entry: Entry,
    position: int,
    written: tuple[bound.Node, ...],
    value: Variable,
) -> Variable:
    """What to pass for one argument of a library's method, whose lowered value is `value`."""
    builder, argument = context.builder, written[position]
    collection = argument.operand if type(argument) is bound.Convert else argument
    type_ = collection.type
    if not layout.is_unordered(type_) or (type(type_) is NamedType and type_.definition.is_source):
        return value
    is_indifferent = is_named_in(entry.tallies, method, position) or (
        is_named_in(entry.sorts, method, position) and _leaves_no_ties(written[position + 1 :])
    )
    is_parallel = layout.is_named(type_, *_PARALLEL_QUERIES)
    if is_indifferent or (is_parallel and _keeps_order(collection)):
        return builder.new(holding=builder.load(value))
    if is_parallel and is_named_in(entry.sequences, method, position):
        builder.perform(Kind.THREAD)
    return value


def _leaves_no_ties(rest: tuple[bound.Node, ...]) -> bool:
    """Whether a sort has no selector or comparer, or selects the element or a pair's key."""
    match rest:
        case ():
            return True
        case (bound.Lambda(function=function),) if type(function.body) is bound.Return:
            key = function.body.value
            if type(key) is bound.PropertyAccess and _is_key_of_pair(key):
                key = key.receiver
            return type(key) is bound.Variable and key.local is function.parameters[0]
    return False


def _is_key_of_pair(access: bound.PropertyAccess) -> bool:
    is_pair = layout.is_named(access.property.owner, "System.Collections.Generic.KeyValuePair`2")
    return is_pair and access.property.name == "Key"


def _keeps_order(query: bound.Node) -> bool:
    """Whether the chain of operators that makes a parallel query asks for an order."""
    while type(query) is bound.Call and query.arguments:
        method = query.method
        entry = library_entry(method)
        if entry is None or method.name == "AsUnordered":
            return False
        is_sorted = is_named_in(entry.sorts, method, 0) and _leaves_no_ties(query.arguments[1:])
        if is_sorted or method.name == "AsOrdered":
            return True
        query = query.arguments[0]
        while type(query) is bound.Convert:
            query = query.operand
    return False
