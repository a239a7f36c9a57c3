"""Overload resolution: the best of the methods that fit, or all that no other beats."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from purity._base.language import Version
from purity._csharp.binding import shapes
from purity._csharp.binding.betterness import is_better
from purity._csharp.binding.candidates import Candidate, Request, applicable, forms, instantiate
from purity._csharp.binding.conversions import Kind
from purity._csharp.binding.operands import Argument, Pending
from purity._csharp.binding.recall import recall
from purity._csharp.binding.sieve import sift
from purity._csharp.symbols.caching import remembered
from purity._csharp.symbols.members import Method, RefKind
from purity._csharp.symbols.types import Type, TypeDefinition, find_attribute
from purity._csharp.syntax import limits
from purity._csharp.syntax.limits import LimitError

_MANY: Final = 4
_QUERYABLE: Final = "System.Linq.Queryable"
_PRIORITY: Final = "System.Runtime.CompilerServices.OverloadResolutionPriorityAttribute"


def resolve(methods: tuple[Method, ...], request: Request) -> list[Candidate]:
    """One candidate; several if the call is ambiguous; none if nothing fits."""
    return recall(methods, request, _resolve)


def _resolve(methods: tuple[Method, ...], request: Request) -> list[Candidate]:
    rivals = _exact_match(methods, request) or sift(methods, request)
    found = [candidate for each in rivals if (candidate := applicable(each, request))]
    return _best(_narrow(found, request.version), request) if len(found) > 1 else found


def _exact_match(methods: tuple[Method, ...], request: Request) -> tuple[Method, ...]:
    """The overload whose parameters have just the arguments' types, which no other can beat."""
    if len(methods) < _MANY or request.type_arguments:
        return ()
    for each in request.arguments:
        if each.name or each.ref_kind is not RefKind.VALUE or isinstance(each.value, Pending):
            return ()
    found = _by_signature(methods).get(tuple([each.value.type for each in request.arguments]), ())
    return found if len(found) == 1 else ()


@remembered
def _by_signature(methods: tuple[Method, ...]) -> dict[tuple[Type | None, ...], tuple[Method, ...]]:
    """Empty unless only their parameters can decide between them."""
    if len({(_introducer(each), _priority(each)) for each in methods}) > 1 or any(
        parameter.type.has_missing_part for each in methods for parameter in each.parameters
    ):
        return {}
    found: dict[tuple[Type | None, ...], tuple[Method, ...]] = {}
    for each in methods:
        if not each.type_parameters and all(p.ref_kind is RefKind.VALUE for p in each.parameters):
            types = tuple([parameter.type for parameter in each.parameters])
            found[types] = (*found.get(types, ()), each)
    return found


def sole(methods: Sequence[Method], request: Request) -> list[Candidate]:
    """The only method that has room for the arguments, whether or not they fit."""
    found = [layouts for each in methods if (layouts := forms(each, request))]
    if len(found) != 1:
        return []
    instantiate(found[0][-1], request, regardless=True)
    return found[0][-1:]


def _narrow(candidates: list[Candidate], version: Version) -> list[Candidate]:
    """Drops the flawed, those of base types, and those of lower priority."""
    fewest = min(each.flaws for each in candidates)
    candidates = [each for each in candidates if each.flaws == fewest]
    owners = [_introducer(each.method) for each in candidates]
    if len(set(owners)) > 1:
        certain = {
            owner
            for owner, each in zip(owners, candidates, strict=True)
            if all(conversion.kind is not Kind.DOUBTFUL for conversion in each.conversions)
        }
        candidates = [
            each
            for owner, each in zip(owners, candidates, strict=True)
            if not any(_hides(other, owner) for other in certain)
        ]
    if version < Version.PARAMS_COLLECTIONS or not any(
        each.method.attributes for each in candidates
    ):
        return candidates
    ranked = [(each, each.method.owner.definition, _priority(each.method)) for each in candidates]
    highest = {owner: priority for _, owner, priority in sorted(ranked, key=lambda each: each[2])}
    return [each for each, owner, priority in ranked if priority == highest[owner]]


def _introducer(method: Method) -> TypeDefinition:
    while method.is_override and method.overridden:
        method = method.overridden
    return method.owner.definition


def _hides(derived: TypeDefinition, base: TypeDefinition) -> bool:
    return base in derived.ancestors or (derived.is_interface and base.full_name == "System.Object")


def _priority(method: Method) -> int:
    attribute = find_attribute(method.attributes, _PRIORITY)
    value = attribute.arguments[0] if attribute and attribute.arguments else 0
    return value if isinstance(value, int) else 0


def _best(candidates: list[Candidate], request: Request) -> list[Candidate]:
    leader = candidates[0]
    for each in candidates[1:]:
        if not is_better(leader, each, request):
            leader = each
    if all(each is leader or is_better(leader, each, request) for each in candidates):
        return [leader]
    if len(candidates) > limits.MOST_RIVALS:
        raise LimitError(f"more than {limits.MOST_RIVALS:,} overloads fit a call")
    unbeaten = [
        each
        for each in candidates
        if not any(other is not each and is_better(other, each, request) for other in candidates)
    ]
    rivals = _without_newcomers(_without_hidden(unbeaten or candidates))
    return _preferring_queries(rivals, request.arguments)


def _preferring_queries(
    candidates: list[Candidate], arguments: Sequence[Argument]
) -> list[Candidate]:
    """A lambda fits an expression tree as it does a delegate, whatever its body lacks.

    So the receiver decides, and a query's own operator beats that of any sequence.
    """
    owners = {shapes.full_name(candidate.method.owner) for candidate in candidates}
    if owners != {_QUERYABLE, "System.Linq.Enumerable"}:
        return candidates
    receiver, *others = (argument.value for argument in arguments)
    bases = map(shapes.full_name, shapes.lineage(receiver.type or shapes.UNKNOWN))
    is_seen = all(
        isinstance(other, Pending) or not shapes.is_unseen(other.type) for other in others
    )
    if not (is_seen and "System.Linq.IQueryable" in bases):
        return candidates
    return [rival for rival in candidates if shapes.full_name(rival.method.owner) == _QUERYABLE]


def _without_newcomers(candidates: list[Candidate]) -> list[Candidate]:
    """Code that compiles is not ambiguous: its framework must predate the library's overload."""
    if any(c.kind is Kind.DOUBTFUL for each in candidates for c in each.conversions):
        return candidates
    return [each for each in candidates if each.method.owner.definition.assembly] or candidates


def _without_hidden(candidates: list[Candidate]) -> list[Candidate]:
    """Drops what is hidden by signature, which holds even if an argument's type is missing."""
    return [
        each
        for each in candidates
        if not any(
            _hides(other.method.owner.definition, each.method.owner.definition)
            and other.targets == each.targets
            for other in candidates
        )
    ]
