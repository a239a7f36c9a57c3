"""Grades the stores of a member, from source or compiled, by how far they look like a cache.

- A store that `cache_flow` proves has its field in the IR. Whether another member reveals the
  storage, and whether the inputs can change, is for `effects.caches` to say.
- Lazy initialisation that is not proven stays a write. The IR lists what a member tests and sets,
  so that an explanation can mark it.
- Compiled code allows no proof, since it has no structure and most of an assembly is never read.
  There, lazy initialisation of private storage is unknown.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from purity._analysis.ir.program import name_of
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.binding.bodies import bind_body
from purity._csharp.binding.walk import children
from purity._csharp.library.layout import mentions
from purity._csharp.lowering.cache_flow import Candidates, behaves_as_cache
from purity._csharp.lowering.cache_guards import Guards, chosen_by_caller, guards_itself
from purity._csharp.lowering.cache_sites import Site, cache_field, fill_at, lookup_at, may_fill
from purity._csharp.lowering.places import as_field
from purity._csharp.lowering.storage import StoragePlan
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Method, MethodKind, RefKind
from purity._csharp.symbols.types import Accessibility, Type


class Fills(NamedTuple):
    proven: Mapping[bound.Node, str]
    """The assignments and calls that fill a cache, each with the key of its field."""
    doubted: Mapping[bound.Node, bound.Unresolved]
    """The stores of compiled code that may fill a cache, each with what is lowered in its place."""
    tests: tuple[tuple[str, int], ...]
    sets: tuple[str, ...]
    sets_for_caller: tuple[str, ...]
    """These three are as in `Procedure`."""


def find_fills(method: Method, function: bound.Function, plan: StoragePlan) -> Fills:
    nodes = [node for scope in reversed(plan.scopes.values()) for node in scope.nodes]
    guards = Guards(nodes)
    if method.row:
        return Fills({}, dict(_doubted(nodes, guards)) if method.return_type else {}, (), (), ())
    tests, sets = tuple(guards.first_tests().items()), tuple(sorted(guards.filled))
    chosen = guards.filled & chosen_by_caller(nodes, function.parameters) if tests and sets else ()
    return Fills(_proven(method, function, plan), {}, tests, sets, tuple(sorted(chosen)))


def _doubted(
    nodes: Sequence[bound.Node], guards: Guards
) -> Iterator[tuple[bound.Node, bound.Unresolved]]:
    tested: set[str] = set()
    for node in reversed(nodes):
        tested.update(guards.tested_by(node))
        if type(node) is bound.Assign or (type(node) is bound.Call and may_fill(node.method)):
            place, *operands = children(node) or [node]
            field = cache_field(place.container if type(place) is bound.Element else place)
            if field and (field in tested or guards_itself(node)):
                subject = f"{name_of(field)}, which may be a cache"
                yield (
                    node,
                    bound.Unresolved(
                        node.span, node.type, Cause.UNSUPPORTED, subject, place, tuple(operands)
                    ),
                )


def _proven(
    method: Method, function: bound.Function, plan: StoragePlan
) -> Mapping[bound.Node, str]:
    if function.is_iterator or not (method.return_type or _can_prepare(method)):
        return {}
    nodes = plan.scopes[function].nodes
    fills: dict[bound.Node, Site] = {
        node: site
        for node in nodes
        if type(node) is bound.Assign or type(node) is bound.Call
        if (site := fill_at(node) or _fill_by_helper(node))
    }
    if not fills or not all(_tells_instantiations_apart(method, site) for site in fills.values()):
        return {}
    fields = {site.field for site in fills.values()}
    in_lambdas = (node for scope in plan.scopes.values() if scope.parent for node in scope.nodes)
    if any(cache_field(node) in fields for node in in_lambdas):
        return {}
    lookups = {node: site for node in nodes if (site := lookup_at(node)) and site.field in fields}
    statics = fields & {access.field.key for access in _accesses(nodes) if access.field.is_static}
    # One flag cannot speak both for a type and for each of its objects.
    is_mixed = statics and statics != fields
    storage = Candidates(fills, lookups, statics)
    if is_mixed or not behaves_as_cache(function, plan, storage, function.parameters):
        return {}
    return {node: site.field for node, site in fills.items()}


def _tells_instantiations_apart(method: Method, site: Site) -> bool:
    """A type argument is an input like any other, so `typeof(T)` must be in the key."""
    types = [named for key in site.keys for named in _types_in(key)]
    return all(
        any(mentions(named, parameter) for named in types) for parameter in method.type_parameters
    )


def _types_in(key: bound.Node) -> Iterator[Type]:
    """The operands of `typeof` that a key is made of, and that it therefore tells apart."""
    if type(key) is bound.Constant and key.named:
        yield key.named
    elif type(key) is bound.Convert or type(key) is bound.NewAggregate:
        for part in children(key):
            yield from _types_in(part)


def preparations(method: Method, function: bound.Function, plan: StoragePlan) -> tuple[str, ...]:
    """The methods like `EnsureLoaded()` that a member calls before it reads any of its fields."""
    body = function.body
    while type(body) is bound.Sequence and len(body.steps) == 1:
        body = body.steps[0]
    if type(body) is not bound.Sequence or not (steps := [*takewhile(_is_preparation, body.steps)]):
        return ()
    reads_a_peer = any(
        access.field.owner.definition is method.owner.definition and not _is_own(access.receiver)
        for scope in plan.scopes.values()
        for access in _accesses(scope.nodes)
    )
    called = tuple(step.method.key for step in steps if isinstance(step, bound.Call))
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
    return (place for place in map(as_field, nodes) if type(place) is bound.FieldAccess)


def _fill_by_helper(node: bound.Node) -> Site | None:
    """A call like `Lazily(ref field, factory)`, of a method that fills what it is given."""
    if type(node) is not bound.Call or node.is_virtual or not node.method.source:
        return None
    for position, argument in enumerate(node.arguments):
        field = cache_field(argument) if type(argument) is bound.AddressOf else None
        if field and _fills_parameter(node.method.definition, position):
            others = (operand for operand in children(node) if operand is not argument)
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

    if any(isinstance(node, bound.AddressOf) and is_slot(node.place) for node in nodes):
        return False
    stores = (node for node in nodes if isinstance(node, bound.Assign) and is_slot(node.place))
    fills: dict[bound.Node, Site] = {node: site._replace(values=(node.value,)) for node in stores}
    lookups = dict.fromkeys(filter(is_slot, nodes), site)
    # Each caller answers for the other arguments.
    return bool(fills) and behaves_as_cache(function, plan, Candidates(fills, lookups, set()), ())
