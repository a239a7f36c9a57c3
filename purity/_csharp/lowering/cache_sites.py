"""Recognises the ways in which C# looks up, and stores into, storage that may be a cache."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Final, NamedTuple

from purity._csharp.binding import bound
from purity._csharp.binding.walk import children
from purity._csharp.lowering.aliases import overlapping
from purity._csharp.lowering.places import as_field
from purity._csharp.lowering.reflected import is_reflected
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import Accessibility

_MAY_TAKE_KEY: Final = (bound.Call, bound.Element, bound.PropertyAccess)
_KEYED_LOOKUPS: Final = ("TryGetValue", "ContainsKey")
_KEYED_STORES: Final = ("Add", "TryAdd")
_KEYED_FILLS: Final = ("GetOrAdd", "GetValue")
_GET_OR_ADD: Final = re.compile(r"GetOr[A-Z]\w*|EnsureInitialized")
PRESENCE_TESTS: Final = (*_KEYED_LOOKUPS, "HasValue", "get_HasValue")
INSERTIONS: Final = (*_KEYED_STORES, "TryUpdate", "set_Item")
"""Here and above, compiled code calls an accessor where source names the property."""
_ATOMIC_FILLS: Final = (
    "System.Threading.Interlocked.CompareExchange",
    "System.Threading.LazyInitializer.EnsureInitialized",
)


class Site(NamedTuple):
    field: str
    keys: tuple[bound.Node, ...] = ()
    """Empty when the field itself is the slot."""
    values: tuple[bound.Node, ...] = ()
    """What is stored, or the factory that makes it."""
    result: bound.Local | None = None
    """The `out` variable of a look-up."""
    guards_itself: bool = False
    yields_old_value: bool = False

    @property
    def slot(self) -> object:
        """Equal for two sites that spell the same key of the same field."""
        return self.field, tuple(map(spelling, self.keys))


def spelling(node: bound.Node) -> object:
    """Equal for two expressions that are written alike."""
    detail = (getattr(node, name, None) for name in ("local", "value", "named", "operator"))
    member = (
        getattr(node, "field", None)
        or getattr(node, "property", None)
        or getattr(node, "method", None)
    )
    return type(node), *detail, member and member.key, *map(spelling, children(node))


def cache_field(node: bound.Node | None) -> str | None:
    """The key of the private field of `this`, or the private static one, that a node names."""
    if type(node) is bound.AddressOf:
        node = node.place
    while type(node) is bound.Convert:
        node = node.operand
    access = node and as_field(node)
    if type(access) is not bound.FieldAccess:
        return None
    declared = node.property if type(node) is bound.PropertyAccess else access.field
    is_own = access.receiver is None or type(access.receiver) is bound.This
    is_private = is_own and declared.accessibility is Accessibility.PRIVATE
    is_private = is_private and not is_reflected(declared.definition)
    return access.field.key if is_private and not overlapping(access.field.definition) else None


def is_get_or_add(method: Method) -> bool:
    return _GET_OR_ADD.fullmatch(method.name) is not None


def may_fill(method: Method) -> bool:
    """Whether it is a library's method that stores into a cache, or that evicts from one."""
    is_store = method.name in (*INSERTIONS, "Clear", "CompareExchange") or is_get_or_add(method)
    return is_store and not method.owner.definition.is_source


def lookup_at(node: bound.Node) -> Site | None:
    if type(node) is bound.Call and node.method.name in _KEYED_LOOKUPS:
        field = _library_container(node)
        if field and node.arguments:
            last = node.arguments[-1]
            out = last.place if isinstance(last, bound.AddressOf) else None
            result = out.local if isinstance(out, bound.Variable) else None
            return Site(field, node.arguments[:1], result=result)
    return _slot(node)


def only_looked_up(nodes: Sequence[bound.Node]) -> tuple[str, ...]:
    """The fields that these nodes name only in order to look a key up."""
    keyed = [node for node in nodes if type(node) in _MAY_TAKE_KEY]
    fields = [site.field for node in keyed if (site := lookup_at(node)) and site.keys]
    if not fields:
        return ()
    lookups = Counter(fields)
    uses = Counter(cache_field(node) for node in nodes if type(node) is bound.FieldAccess)
    return tuple(field for field, count in lookups.items() if uses[field] == count)


def fill_at(node: bound.Node) -> Site | None:
    if type(node) is bound.Assign:
        slot = _slot(node.place)
        return slot and slot._replace(values=(node.value,))
    if type(node) is not bound.Call or len(node.arguments) < 2:
        return None
    name, (first, *rest) = node.method.name, node.arguments
    if name in _KEYED_STORES + _KEYED_FILLS and (field := _library_container(node)):
        return Site(field, (first,), tuple(rest), guards_itself=name in _KEYED_FILLS)
    if type(first) is bound.AddressOf and (field := cache_field(first)):
        full_name = f"{node.method.owner.definition.full_name}.{name}"
        if full_name in _ATOMIC_FILLS:
            exchanges = name == "CompareExchange"
            return Site(field, values=tuple(rest), guards_itself=True, yields_old_value=exchanges)
        if full_name == "System.Threading.Volatile.Write":
            return Site(field, values=tuple(rest))
    return None


def _slot(node: bound.Node) -> Site | None:
    if type(node) is bound.Element:
        field = cache_field(node.container)
        return Site(field, node.indices) if field else None
    if type(node) is bound.PropertyAccess and node.arguments:
        field = None if node.property.owner.definition.is_source else cache_field(node.receiver)
        return Site(field, node.arguments) if field else None
    if type(node) is bound.FieldAccess or type(node) is bound.PropertyAccess:
        field = cache_field(node)
        return Site(field) if field else None
    return None


def _library_container(call: bound.Call) -> str | None:
    return None if call.method.owner.definition.is_source else cache_field(call.receiver)
