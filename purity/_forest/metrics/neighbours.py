"""What the rest of the scan suggests about a method, and about the members that it cannot see.

A project has habits: its types are immutable or not, and its `Read` advances or does not. Only
other methods' static verdicts are counted, so that no metric restates the method's own.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from purity._analysis.verdicts.definitions import allowed_effects
from purity._analysis.verdicts.records import BlindSpot, Judgement
from purity._forest.metrics.catalogue import Tally
from purity._forest.metrics.names import QUALITIES, Namesakes, member_name, mood_of, verb_of
from purity._forest.metrics.unresolved import Operation, operations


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
        self.all, self._having = Counter[str](), Counter[str]()

    def add_all(self, members: Sequence[tuple[Iterable[str], bool | None]], weight: int) -> None:
        """Each comes with its groups, and with `None` if it is not known to have the property."""
        known = Counter(chain.from_iterable(keys for keys, has in members if has is not None))
        having = Counter(chain.from_iterable(keys for keys, has in members if has))
        for key, count in known.items():
            self.all[key] += count * weight
            self._having[key] += having[key] * weight
            if not self.all[key]:
                del self.all[key], self._having[key]

    def add(self, keys: Iterable[str], has: bool, weight: int = 1) -> None:
        for key in keys:
            self.all[key] += weight
            self._having[key] += has * weight

    def of(self, *keys: str, prior: float = 0.5) -> float:
        """The last group's share, drawn towards that of the one before it where it is small."""
        for key in keys:
            prior = (self._having.get(key, 0) + prior) / (self.all.get(key, 0) + 1)
        return prior


class _Uses:
    """How the scan's methods use each unseen member, and each unseen type."""

    def __init__(self) -> None:
        self.discarded, self.as_command, self.by_queries = _Shares(), _Shares(), _Shares()
        self.by_failing = {quality: _Shares() for quality in QUALITIES}

    def add(self, user: Judgement, operation: Operation, weight: int) -> None:
        spot = operation.spot
        keys = (spot.subject, operation.owner)
        self.discarded.add(keys, spot.result_discarded or spot.is_assignment, weight)
        self.as_command.add(keys, mood_of(operation.name) == "command", weight)
        is_query = user.kind == "operator" or mood_of(member_name(user.id[2:])) == "query"
        self.by_queries.add(keys, is_query, weight)

    def count_verdict(self, user: Judgement, operation: Operation, weight: int) -> None:
        keys = (operation.spot.subject, operation.owner)
        for quality, definition in QUALITIES.items():
            fails = not allowed_effects(definition).issuperset(user.effects)
            self.by_failing[quality].add(keys, fails, weight)


class Neighbours:
    def __init__(self) -> None:
        self._uses = _Uses()
        self._decided = {quality: _Shares() for quality in QUALITIES}
        self._counted: dict[int, tuple[Judgement, Sequence[BlindSpot]]] = {}
        """By the judgement's identity, which an edit elsewhere keeps."""

    def count(
        self,
        judgements: Iterable[Judgement],
        spots_of: Callable[[Judgement], Sequence[BlindSpot]],
    ) -> None:
        """Makes these the scan's methods. Only those that differ from the last are counted anew."""
        before = self._counted
        after = {id(one): (one, spots_of(one) if one.blockers else ()) for one in judgements}
        for these, others, weight in ((before, after, -1), (after, before, 1)):
            differing = [entry for key, entry in these.items() if others.get(key) != entry]
            for judgement, spots in differing:
                for operation in operations([spot for spot in spots if not spot.depth]):
                    self._uses.add(judgement, operation, weight)
                    self._uses.count_verdict(judgement, operation, weight)
            kins = [(judgement, _kin_of(judgement)) for judgement, _ in differing]
            for quality, shares in self._decided.items():
                shares.add_all([(kin, _has(judgement, quality)) for judgement, kin in kins], weight)
        self._counted = after

    def _count(self, judgement: Judgement, kin: _Kin, weight: int) -> None:
        for quality, shares in self._decided.items():
            if (has := _has(judgement, quality)) is not None:
                shares.add(kin, has, weight)

    def tally(
        self, judgement: Judgement, spots: Sequence[BlindSpot], namesakes: Namesakes, tally: Tally
    ) -> None:
        kin = _kin_of(judgement)
        self._count(judgement, kin, -1)
        tally["decided in type"] = self._decided["pure"].all[kin.type]
        for quality, shares in self._decided.items():
            tally[f"{quality} in namespace"] = shares.of(kin.kind, kin.namespace)
            tally[f"{quality} in type"] = shares.of(kin.namespace, kin.type)
            tally[f"{quality} in role"] = shares.of(kin.verb, kin.role)
            tally[f"{quality} namesakes"] = shares.of(kin.kind, kin.verb, kin.name)
        own = list(operations([spot for spot in spots if not spot.depth]))
        for operation in own:
            self._uses.count_verdict(judgement, operation, -1)
        for operation in operations(spots):
            for fact, value in self._signs(operation, namesakes):
                tally[fact] = max(tally[fact], value)
                tally[f"total {fact}"] += value
        for operation in own:
            self._uses.count_verdict(judgement, operation, 1)
        self._count(judgement, kin, 1)

    def _signs(self, operation: Operation, namesakes: Namesakes) -> Iterator[tuple[str, float]]:
        uses, subject, owner = self._uses, operation.spot.subject, operation.owner
        name, reach = operation.name, operation.reach
        discarded = uses.discarded.of(subject, prior=0)
        yield "uses of unseen member", uses.discarded.all[subject]
        yield "member discarded", discarded
        yield "owner discarded", uses.discarded.of(owner, prior=0)
        yield f"{reach} owner discarded", uses.discarded.of(owner, prior=0)
        yield f"{reach} owner commanded", uses.as_command.of(owner, prior=0)
        risks = {}
        for quality, shares in self._decided.items():
            yield f"user not {quality}", uses.by_failing[quality].of(owner, subject, prior=0)
            prior = namesakes.share(name, quality)
            risks[quality] = 1 - shares.of(f"verb {verb_of(name)}", f"name {name}", prior=prior)
            if quality != "pure" and not operation.is_operator:
                yield f"namesakes not {quality}", risks[quality]
        if not operation.is_named_call:
            return
        yield "local name risk", risks["pure"]
        if operation.is_guard:
            return
        mood = mood_of(name)
        signs = (1 - namesakes.share(name), risks["pure"], discarded, mood == "command")
        yield f"{reach} suspicion", (sum(signs) + (mood != "query")) / 5
        yield f"{reach} local name risk", risks["pure"]
        yield f"{reach} member discarded", discarded
        yield f"{reach} outside queries", 1 - uses.by_queries.of(owner, subject)


def _has(judgement: Judgement, quality: str) -> bool | None:
    if not allowed_effects(QUALITIES[quality]).issuperset(judgement.effects):
        return False
    return None if judgement.blockers else True


def _kin_of(judgement: Judgement) -> _Kin:
    return _kin(judgement.id, judgement.kind)


@lru_cache(maxsize=1 << 15)
def _kin(id_: str, kind: str) -> _Kin:
    type_, name = id_[2:].partition("(")[0].rpartition(".")[0], member_name(id_[2:])
    accessor = name[:4] if kind == "accessor" else ""
    return _Kin(
        kind=f"kind {kind} {accessor}",
        verb=f"verb {accessor or verb_of(name)}",
        name=f"name {name}",
        namespace=f"namespace {type_.rpartition('.')[0]}",
        type=f"type {type_}",
        role=f"role {type_} {kind} {accessor or mood_of(name)}",
    )
