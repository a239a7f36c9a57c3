"""Finds the stores in a member that have the shape of filling a cache.

Whether any other member reveals the storage, and whether the inputs are immutable, is for the
solver to say.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile

from purity._csharp.binding import bound
from purity._csharp.binding.bodies import bind_body
from purity._csharp.lowering.cache_flow import Candidates, behaves_as_cache
from purity._csharp.lowering.cache_sites import Site, cache_field, fill_at, lookup_at
from purity._csharp.lowering.places import as_field
from purity._csharp.lowering.storage import StoragePlan
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Method, MethodKind, RefKind
from purity._csharp.symbols.types import Accessibility


def find_fills(
    method: Method, function: bound.Function, plan: StoragePlan
) -> Mapping[bound.Node, str]:
    """Each such store, with the key of its field."""
    if function.is_iterator or not (method.return_type or _can_prepare(method)):
        return {}
    nodes = plan.scopes[function].nodes
    fills: dict[bound.Node, Site] = {
        node: site
        for node in nodes
        if type(node) is bound.Assign or type(node) is bound.Call
        if (site := fill_at(node) or _fill_by_helper(node))
    }
    if not fills:
        return {}
    fields = {site.field for site in fills.values()}
    in_lambdas = (node for each in plan.scopes.values() if each.parent for node in each.nodes)
    if any(cache_field(node) in fields for node in in_lambdas):
        return {}
    lookups = {node: site for node in nodes if (site := lookup_at(node)) and site.field in fields}
    statics = fields & {each.field.key for each in _accesses(nodes) if each.field.is_static}
    # One flag cannot speak both for a type and for each of its objects.
    is_mixed = statics and statics != fields
    storage = Candidates(fills, lookups, statics)
    if is_mixed or not behaves_as_cache(function, plan, storage, function.parameters):
        return {}
    return {node: site.field for node, site in fills.items()}


def preparations(method: Method, function: bound.Function, plan: StoragePlan) -> tuple[str, ...]:
    """The methods like `EnsureLoaded()` that a member calls before it reads any of its fields."""
    body = function.body
    while type(body) is bound.Sequence and len(body.steps) == 1:
        body = body.steps[0]
    if type(body) is not bound.Sequence or not (steps := [*takewhile(_is_preparation, body.steps)]):
        return ()
    reads_a_peer = any(
        each.field.owner.definition is method.owner.definition and not _is_own(each.receiver)
        for scope in plan.scopes.values()
        for each in _accesses(scope.nodes)
    )
    called = tuple(each.method.key for each in steps if isinstance(each, bound.Call))
    return () if reads_a_peer else called


def _is_preparation(node: bound.Node) -> bool:
    return isinstance(node, bound.Call) and _can_prepare(node.method) and _is_own(node.receiver)


def _can_prepare(method: Method) -> bool:
    is_private = method.accessibility is Accessibility.PRIVATE and not method.explicit_interface
    is_bare = method.return_type is None and not method.parameters
    return is_private and is_bare and method.kind is MethodKind.ORDINARY


def _is_own(receiver: bound.Node | None) -> bool:
    return receiver is None or isinstance(receiver, bound.This)


def _accesses(nodes: Iterable[bound.Node]) -> Iterator[bound.FieldAccess]:
    return (each for each in map(as_field, nodes) if type(each) is bound.FieldAccess)


def _fill_by_helper(node: bound.Node) -> Site | None:
    """A call like `Lazily(ref field, factory)`, of a method that fills what it is given."""
    if type(node) is not bound.Call or node.is_virtual or not node.method.source:
        return None
    for position, argument in enumerate(node.arguments):
        field = cache_field(argument) if type(argument) is bound.AddressOf else None
        if field and _fills_parameter(node.method.definition, position):
            others = (
                each for each in (node.receiver, *node.arguments) if each and each is not argument
            )
            return Site(field, values=tuple(others), guards_itself=True)
    return None


@remembered
def _fills_parameter(method: Method, position: int) -> bool:
    """The one place where lowering a member reads another method's body."""
    is_helper = method.return_type and method.parameters[position].ref_kind is RefKind.REF
    function = bind_body(method) if is_helper else None
    if function is None:
        return False
    slot, plan = function.parameters[position], StoragePlan(function, bound.Local("this", None))
    site, nodes = Site(slot.name), plan.scopes[function].nodes

    def is_slot(node: bound.Node) -> bool:
        return isinstance(node, bound.Variable) and node.local is slot

    if any(isinstance(each, bound.AddressOf) and is_slot(each.place) for each in nodes):
        return False
    stores = (each for each in nodes if isinstance(each, bound.Assign) and is_slot(each.place))
    fills: dict[bound.Node, Site] = {each: site._replace(values=(each.value,)) for each in stores}
    lookups = dict.fromkeys(filter(is_slot, nodes), site)
    # Each caller answers for the other arguments.
    return bool(fills) and behaves_as_cache(function, plan, Candidates(fills, lookups, set()), ())
