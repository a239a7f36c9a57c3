"""Judges a listed member from what it does under each target framework."""

from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from purity._analysis.effects.behaviour import Behaviour
from purity._analysis.verdicts.definitions import level_of, verdict_of
from purity._analysis.verdicts.records import Judgement
from purity._base.spans import Span
from purity._base.vocabulary import Basis, Blocker, Effect, EffectOrKind, Kind

_Word = TypeVar("_Word", Effect, Kind)


class Listing(Struct, frozen=True, array_like=True, gc=False):
    """A member that appears in reports, as one compilation sees it."""

    key: str
    id: str
    file: str
    span: Span
    extent: Span
    kind: str
    failure: Blocker | None
    calls: tuple[str, ...]

    @property
    def line(self) -> int:
        return self.span.line


def judge(
    project: str,
    listing: Listing,
    behaviour: Behaviour,
    allowed: frozenset[EffectOrKind],
    basis: Basis,
) -> Judgement:
    effects = _in_order(Effect, frozenset(behaviour.effects))
    kinds = _in_order(Kind, frozenset(behaviour.kinds))
    is_blocked, conditions = bool(behaviour.blockers), tuple(sorted(behaviour.conditions))
    return Judgement(
        id=listing.id,
        project=project,
        file=listing.file,
        span=listing.span,
        extent=listing.extent,
        kind=listing.kind,
        verdict=verdict_of(
            effects, kinds, allowed, is_blocked=is_blocked, has_conditions=bool(conditions)
        ),
        basis=basis,
        level=level_of(effects, is_blocked=is_blocked),
        effects=effects,
        kinds=kinds,
        conditions=conditions,
        blockers=tuple(behaviour.blockers),
        failure=listing.failure or behaviour.failure,
        calls=tuple(sorted(set(listing.calls))),
    )


def join(first: Judgement, other: Judgement, allowed: frozenset[EffectOrKind]) -> Judgement:
    """A member is pure only if it is pure under each target framework."""
    if first == other:
        return first
    effects = _in_order(Effect, frozenset((*first.effects, *other.effects)))
    kinds = _in_order(Kind, frozenset((*first.kinds, *other.kinds)))
    blockers = tuple(dict.fromkeys((*first.blockers, *other.blockers)))
    is_blocked, conditions = bool(blockers), tuple(sorted({*first.conditions, *other.conditions}))
    return replace(
        first,
        verdict=verdict_of(
            effects, kinds, allowed, is_blocked=is_blocked, has_conditions=bool(conditions)
        ),
        level=level_of(effects, is_blocked=is_blocked),
        effects=effects,
        kinds=kinds,
        conditions=conditions,
        blockers=blockers,
        failure=first.failure or other.failure,
        calls=tuple(sorted({*first.calls, *other.calls})),
    )


def _in_order(vocabulary: type[_Word], words: frozenset[_Word]) -> tuple[_Word, ...]:
    return tuple(word for word in vocabulary if word in words) if words else ()
