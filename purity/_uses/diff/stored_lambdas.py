"""Finds the effects of lambdas that no scanned code is seen to run, such as an event's handlers.

No verdict has those, so they are charged to the member in which the lambda is written.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Final, TypeAlias

from purity._base.vocabulary import Effect
from purity._uses.diff.gains import Gains
from purity._uses.diff.pairing import Side
from purity._uses.diff.snapshot import UNSHARED, Word

_Stored: TypeAlias = dict[tuple[str, Word], list[str]]
"""The keys of lambdas, by the member that holds them and a word that they have."""

_CONTAINED: Final = UNSHARED | {Effect.THROWS}
"""A lambda that is run may have these though its caller does not."""


def stored_gains(side: Side, gains: Gains) -> Iterator[tuple[str, Word]]:
    """Each such lambda, with a word that its member had in no way before."""
    earlier = _stored(side.other)
    for (member, word), lambdas in _stored(side).items():
        if (side.partners.get(member), word) not in earlier:
            yield from ((key, word) for key in lambdas if word in gains.of(key))


def _stored(side: Side) -> _Stored:
    passed_on: dict[str | None, set[Word]] = defaultdict(set)
    for routine in side.routines.values():
        for site in routine.sites:
            passed_on[site.callee] |= site.words
    stored: _Stored = defaultdict(list)
    for key, routine in side.routines.items():
        owner = side.routines.get(routine.owner)
        if owner and owner.is_shown:
            for word in sorted(routine.words - owner.words - passed_on[key] - _CONTAINED):
                stored[routine.owner, word].append(key)
    return stored
