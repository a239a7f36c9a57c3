"""What the rest of the scan suggests about a method, and about the members that it cannot see.

A project has habits: its types are immutable or not, and its `Read` advances or does not. Only
other methods' static verdicts are counted, so that no metric restates the method's own.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from purity._metrics.catalogue import Tally
from purity._metrics.names import CONSTRUCTOR, Namesakes, member_name, mood_of, verb_of
from purity._verdicts.definitions import allowed_effects
from purity._verdicts.records import BlindSpot, Judgement
from purity._vocabulary import Definition

_HARMLESS = allowed_effects(Definition.SIDE_EFFECT_FREE)
_REPEATABLE = allowed_effects(Definition.DETERMINISTIC)


class _Kin(NamedTuple):
    """The groups that a method belongs to, each as a key."""

    kind: str
    verb: str
    name: str
    namespace: str
    type: str
    role: str


class _Shares:
    """How many of each group have some property."""

    def __init__(self) -> None:
        self.all: Counter[str] = Counter()
        self._having: Counter[str] = Counter()

    def add(self, keys: Iterable[str], has: bool, weight: int = 1) -> None:
        for key in keys:
            self.all[key] += weight
            self._having[key] += has * weight

    def of(self, *keys: str, prior: float = 0.5) -> float:
        """The last group's share, drawn towards that of the one before it where it is small."""
        for key in keys:
            prior = (self._having[key] + prior) / (self.all[key] + 1)
        return prior


class Neighbours:
    def __init__(
        self,
        judgements: Iterable[Judgement],
        spots_of: Callable[[Judgement], Sequence[BlindSpot]],
        is_hidden: Callable[[str], bool],
    ) -> None:
        """`is_hidden` accepts the names of masked types, whose verdicts would give the answer."""
        self._harmless, self._repeatable = _Shares(), _Shares()
        self._discarded, self._used_by_impure = _Shares(), _Shares()
        self._counted: set[tuple[str, str]] = set()
        for judgement in judgements:
            is_impure = not _HARMLESS.issuperset(judgement.effects)
            if not is_hidden(_type_of(judgement)):
                self._count(judgement, 1)
                self._counted.add((judgement.project, judgement.id))
            for spot in spots_of(judgement) if judgement.blockers else ():
                if spot.depth == 0:
                    keys = (spot.subject, _owner_of(spot))
                    self._discarded.add(keys, spot.result_discarded or spot.is_assignment)
                    self._used_by_impure.add(keys, is_impure)

    def _count(self, judgement: Judgement, weight: int) -> None:
        for shares, allowed in ((self._harmless, _HARMLESS), (self._repeatable, _REPEATABLE)):
            is_allowed = allowed.issuperset(judgement.effects)
            if not (is_allowed and judgement.blockers):
                shares.add(_kin_of(judgement), is_allowed, weight)

    def tally(
        self, judgement: Judgement, spots: Sequence[BlindSpot], namesakes: Namesakes, tally: Tally
    ) -> None:
        weight = int((judgement.project, judgement.id) in self._counted)
        self._count(judgement, -weight)
        kin, harmless = _kin_of(judgement), self._harmless
        tally["decided in type"] = harmless.all[kin.type]
        tally["pure in namespace"] = harmless.of(kin.kind, kin.namespace)
        tally["pure in type"] = harmless.of(kin.namespace, kin.type)
        tally["pure in role"] = harmless.of(kin.verb, kin.role)
        tally["pure namesakes"] = harmless.of(kin.kind, kin.verb, kin.name)
        tally["repeatable in type"] = self._repeatable.of(kin.namespace, kin.type)
        for spot in spots:
            self._tally_spot(spot, namesakes, tally)
        self._count(judgement, weight)

    def _tally_spot(self, spot: BlindSpot, namesakes: Namesakes, tally: Tally) -> None:
        name, owner = member_name(spot.subject), _owner_of(spot)
        found = {
            "uses of unseen member": self._discarded.all[spot.subject],
            "member discarded": self._discarded.of(spot.subject, prior=0),
            "owner discarded": self._discarded.of(owner, prior=0),
            "member used by impure": self._used_by_impure.of(owner, spot.subject, prior=0),
        }
        if spot.is_call and name != CONSTRUCTOR:
            prior = namesakes.purity(name)
            keys = (f"verb {verb_of(name)}", f"name {name}")
            found["local name risk"] = 1 - self._harmless.of(*keys, prior=prior)
        if spot.exposes:
            found["exposed owner discarded"] = found["owner discarded"]
        for fact, value in found.items():
            tally[fact] = max(tally[fact], value)


def _type_of(judgement: Judgement) -> str:
    return judgement.id[2:].partition("(")[0].rpartition(".")[0]


def _owner_of(spot: BlindSpot) -> str:
    return f"type {spot.subject.rpartition('.')[0] or spot.subject}"


def _kin_of(judgement: Judgement) -> _Kin:
    type_, name = _type_of(judgement), member_name(judgement.id[2:])
    accessor = name[:4] if judgement.kind == "accessor" else ""
    return _Kin(
        kind=f"kind {judgement.kind} {accessor}",
        verb=f"verb {accessor or verb_of(name)}",
        name=f"name {name}",
        namespace=f"namespace {type_.rpartition('.')[0]}",
        type=f"type {type_}",
        role=f"role {type_} {judgement.kind} {accessor or mood_of(name)}",
    )
