"""Finds what one version's routines have that they lacked in the other, and where that starts.

A loss is a gain with the versions exchanged. A routine without a counterpart is looked at as a part
of its *hosts*: the paired routines that lead to it through unpaired ones alone. What a host did
before is no gain, so to extract a method, or to turn a loop into a lambda, changes nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from purity._base.graphs import reachable
from purity._base.vocabulary import Effect
from purity._uses.diff.pairing import Side
from purity._uses.diff.snapshot import UNKNOWN, WRITES, Form, Site, Word, family_of


class Origin(NamedTuple):
    """A site from which on everything is as it was."""

    key: str
    site: Site


class Gains:
    def __init__(self, side: Side) -> None:
        self._side, self._routines = side, side.routines
        self.of: Callable[[str], frozenset[Word]] = cache(self._gained)
        """The words that a routine has gained."""
        self._hosts = cache(self._hosts_of)
        self._surplus = cache(self._surplus_of)
        self._is_edited = cache(self._differs)

    def origins(self, word: Word, keys: Sequence[str]) -> Iterator[tuple[Origin, list[str]]]:
        """Follows a word down from routines that gained it, while the callees have gained it too.

        Each origin comes with those of the routines that lead to it.
        """
        callers: dict[str, list[str]] = {key: [] for key in keys}
        ends: dict[str, list[Origin]] = {}
        pending = list(callers)
        for caller in pending:
            onward, ends[caller] = self._step(caller, word)
            pending += (callee for callee in onward if callee not in callers)
            for callee in onward:
                callers.setdefault(callee, []).append(caller)
        wanted, unexplained = set(keys), dict.fromkeys(keys)
        for key, origins in ends.items():
            above = reachable([key], callers.__getitem__) if origins else []
            followers = [caller for caller in above if caller in wanted]
            yield from ((origin, followers) for origin in origins)
            for follower in followers:
                unexplained.pop(follower, None)
        for key in unexplained:  # In a recursion, each may have the word from the other.
            yield from ((Origin(key, site), [key]) for site in self._sites(key, word)[:1])

    def _step(self, key: str, word: Word) -> tuple[list[str], list[Origin]]:
        """The callees that have gained the word too, and the routine's own origins of it."""
        onward: dict[str, None] = {}
        ends = []
        for site in self._sites(key, word):
            if site.callee and self._gains(site.callee, word):
                onward[site.callee] = None
            else:
                ends.append(Origin(key, site))
        # A routine that was there before may have several, of which the edit made only some.
        written = [end for end in ends if self._is_written(key, end.site.operation)]
        return list(onward), written or ([] if onward else ends)

    def _sites(self, key: str, word: Word) -> list[Site]:
        sites = self._routines[key].sites
        exact = [site for site in sites if word in site.words]
        return exact or [site for site in sites if not site.words.isdisjoint(family_of(word))]

    def editor(self, origin: Origin, word: Word) -> str | None:
        """If the origin's own code is as it was, the routine whose edit made it matter."""
        if self._is_edited(origin.key):
            return None
        # A static is now written, or a method is now stored in a delegate.
        for operation in filter(None, (f"{origin.site.operation}=", origin.site.callee)):
            for key in self._users.get(operation, ()):
                if self._is_written(key, operation):
                    return key
        # A callee now gives out an object of its own, where it gave a copy.
        callees = self._side.spread(origin.key, lambda _: True) if word in WRITES else ()
        return next(filter(self._is_edited, callees), None)

    def _gains(self, key: str, word: Word) -> bool:
        return key in self._routines and not self.of(key).isdisjoint(family_of(word))

    def _gained(self, key: str) -> frozenset[Word]:
        routine, before = self._routines[key], self._side.counterpart(key)
        if before is None:
            return frozenset(word for word in routine.words if not self._is_inherited(key, word))
        gained = routine.words - before.words
        if before.is_unread and not routine.is_unread and self._side.is_base:
            return frozenset()  # They are out of sight, which is not gone.
        if routine.id != before.id or routine.form is Form.ENDPOINT:
            # An instance method that is made static, or moves, has its object as an argument.
            gained -= WRITES if before.words & WRITES - routine.words else set()
            gained.discard(Effect.USES_THIS)
        if before.may_lack_writes:
            gained -= {word for word in gained & WRITES if not self._has_new_write(key, word)}
        return frozenset(gained)

    def _has_new_write(self, key: str, word: Word) -> bool:
        """Whether any routine that the write goes through has been edited."""
        writers = self._side.spread(key, lambda callee: bool(self._routines[callee].words & WRITES))
        return any(
            self._is_written(writer, site.operation)
            for writer in writers
            for site in self._sites(writer, word)
        )

    def _is_inherited(self, key: str, word: Word) -> bool:
        """Whether some host did, before, all that gives an unpaired routine this word."""
        return any(self._is_inherited_from(host, key, word) for host in self._hosts(key))

    def _is_inherited_from(self, host: str, key: str, word: Word) -> bool:
        before = self._side.other.routines[self._side.partners[host]]
        if word == UNKNOWN and UNKNOWN in before.words:
            return True  # How unseen code is named depends on the code around it.
        if word == Effect.THROWS and key not in self._parts(host, word):
            return True  # The host catches it, and a `throw` that is caught leaves no operation.
        if word in self._routines[host].words - before.words - WRITES:
            return False
        return not any(
            self._is_new_to(host, site, word)
            for part in self._parts(key, word)
            for site in self._sites(part, word)
        )

    def _is_new_to(self, host: str, site: Site, word: Word) -> bool:
        if site.callee and self._is_unpaired(site.callee):
            return False  # It is one of the parts, and has sites of its own.
        if site.callee and self._gains(site.callee, word):
            return True
        return self._side.common_name(site.operation) in self._surplus(host)

    def _parts(self, key: str, word: Word) -> list[str]:
        """A routine, and the unpaired ones through which it comes by a word."""

        def unpaired_callees(caller: str) -> Iterator[str]:
            callees = (site.callee for site in self._sites(caller, word))
            return (callee for callee in callees if callee and self._is_unpaired(callee))

        return reachable([key], unpaired_callees)

    def _is_written(self, key: str, operation: str) -> bool:
        """Whether the edit wrote a routine's operation, and did not merely keep it or move it."""
        hosts = self._hosts(key)
        if self._is_unpaired(operation):
            return not hosts
        return all(self._side.common_name(operation) in self._surplus(host) for host in hosts)

    def _differs(self, key: str) -> bool:
        hosts = self._hosts(key)
        partners = self._side.partners
        return not hosts or any(
            _whole(self._side, host) != _whole(self._side.other, partners[host]) for host in hosts
        )

    def _surplus_of(self, host: str) -> Counter[str]:
        """The operations that a paired routine has more of than it had."""
        return _whole(self._side, host) - _whole(self._side.other, self._side.partners[host])

    def _hosts_of(self, key: str) -> list[str]:
        """A paired routine is its own."""
        above = reachable(
            [key], lambda callee: self._callers.get(callee, ()) if self._is_unpaired(callee) else ()
        )
        return [caller for caller in above if not self._is_unpaired(caller)]

    def _is_unpaired(self, key: str) -> bool:
        return key in self._routines and key not in self._side.partners

    @cached_property
    def _callers(self) -> dict[str, list[str]]:
        return _inverse({key: routine.links for key, routine in self._routines.items()})

    @cached_property
    def _users(self) -> dict[str, list[str]]:
        return _inverse({key: set(routine.operations) for key, routine in self._routines.items()})


def _inverse(relation: dict[str, set[str]]) -> dict[str, list[str]]:
    inverse = defaultdict(list)
    for key, related in relation.items():
        for other in related:
            inverse[other].append(key)
    return inverse


def _whole(side: Side, host: str) -> Counter[str]:
    """A paired routine's operations, with those of the unpaired ones that it leads to."""
    return side.operations(side.spread(host, lambda callee: callee not in side.partners))
