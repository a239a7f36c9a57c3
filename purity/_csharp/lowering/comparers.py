"""Says which library members take a collection's comparer, and which run it."""

import re
from collections.abc import Sequence
from typing import Final

from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.library.conventions import entry_of
from purity._csharp.library.models import COMPARERS
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Method, MethodKind
from purity._csharp.symbols.types import NamedType

_KEYED: Final = re.compile("Set|Dictionary|Hashtable|Keyed|Lookup|NameValue|PriorityQueue|Sorted")
"""Is found in the name of each collection that keeps a comparer."""
_VALUE_SEARCHES: Final = ("ContainsValue", "IndexOfValue")


def uses_kept_comparer(method: Method) -> bool:
    """The collection is the receiver or, of an extension method, the first argument."""
    return not method.owner.definition.is_source and _uses_kept_comparer(method.definition)


@remembered
def _uses_kept_comparer(method: Method) -> bool:
    entry = entry_of(method)
    if not (entry and (entry.equates or entry.compares)) or method.name in _VALUE_SEARCHES:
        return False
    if method.kind is MethodKind.CONSTRUCTOR:
        return False
    collection = method.extended_type if method.is_static else method.owner
    if not isinstance(collection, NamedType):
        return False
    # `Enumerable.Contains` asks its source, if that is a collection.
    may_be_keyed = layout.is_sequence_interface(collection) and (
        not method.is_static or method.name == "Contains"
    )
    return may_be_keyed or _KEYED.search(collection.definition.full_name) is not None


def takes_loose_comparer(method: Method, arguments: Sequence[bound.Node]) -> bool:
    """Whether a library's member is given a comparer that may take different keys for one."""
    positions = _comparer_positions(method)
    return bool(positions) and not all(
        _is_exact(arguments[at]) for at in positions if at < len(arguments)
    )


@remembered
def _comparer_positions(method: Method) -> tuple[int, ...]:
    parameters = () if method.owner.definition.is_source else method.parameters
    numbered = enumerate(parameters)
    return tuple(at for at, parameter in numbered if layout.is_named(parameter.type, *COMPARERS))


def _is_exact(comparer: bound.Node) -> bool:
    match comparer:
        case bound.Convert(operand=inner):
            return _is_exact(inner)
        case bound.PropertyAccess(property=member) if not member.owner.definition.is_source:
            return member.name in ("Default", "Ordinal", "Instance")
    return type(comparer) is bound.Constant
