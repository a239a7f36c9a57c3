"""Judges a listed member from what it does under each target framework."""

from collections.abc import Sequence

from msgspec import Struct

from purity._effects.solution import Behaviour
from purity._verdicts.definitions import level_of, verdict_of
from purity._verdicts.records import Judgement
from purity._vocabulary import Basis, Blocker, Effect


class Listing(Struct, frozen=True, array_like=True, gc=False):
    """A member that appears in reports, as one compilation sees it."""

    key: str
    id: str
    file: str
    line: int
    first_line: int
    last_line: int
    kind: str
    failure: Blocker | None
    calls: tuple[str, ...]


def judge(
    project: str,
    views: Sequence[tuple[Listing, Behaviour]],
    allowed: frozenset[Effect],
    basis: Basis,
) -> Judgement:
    first = views[0][0]
    effects = tuple(each for each in Effect if any(each in one.effects for _, one in views))
    blockers = tuple(dict.fromkeys(each for _, one in views for each in one.blockers))
    conditions = tuple(sorted({each for _, one in views for each in one.conditions}))
    failures = (listing.failure or one.failure for listing, one in views)
    return Judgement(
        id=first.id,
        project=project,
        file=first.file,
        line=first.line,
        first_line=first.first_line,
        last_line=first.last_line,
        kind=first.kind,
        verdict=verdict_of(
            effects, allowed, is_blocked=bool(blockers), has_conditions=bool(conditions)
        ),
        basis=basis,
        level=level_of(effects, is_blocked=bool(blockers)),
        effects=effects,
        conditions=conditions,
        blockers=blockers,
        failure=next(filter(None, failures), None),
        calls=tuple(sorted({each for listing, _ in views for each in listing.calls})),
    )
