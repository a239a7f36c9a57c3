"""Finds each member and endpoint of one version in the other, though it was renamed or moved."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, cached_property
from itertools import takewhile
from typing import Final, TypeAlias

from purity._base.graphs import reachable
from purity._uses.diff.snapshot import Form, Routine, Snapshot
from purity._uses.reports.names import full_name, parameters

_Sign: TypeAlias = Callable[["Side", str], Hashable]
"""What two routines must share to be paired. `None` pairs with nothing."""

_RENAMED: Final = "?"
"""Stands for any name of the scanned code that only one of the versions has."""
_LEAST_LIKENESS: Final = 0.6
_MOST_CANDIDATES: Final = 2500
"""Of pairs in one group. Beyond that, scoring them all would be slow, and they go in order."""


class Side:
    """One version, as it relates to the other."""

    other: "Side"

    def __init__(self, snapshot: Snapshot) -> None:
        self.routines: Final = snapshot.routines
        self.declared: Final = snapshot.declared
        self.partners: Final[dict[str, str]] = {}
        """The key of each routine's counterpart in the other version."""
        self.is_base = False
        self.renamed_types: Final[dict[str, str]] = {}
        """In the base, the later name of each type that is gone, as its paired members show."""

    @cached_property
    def homes(self) -> set[str]:
        return {_home(self, key) for key in self.routines}

    def counterpart(self, key: str) -> Routine | None:
        partner = self.partners.get(key)
        return self.other.routines[partner] if partner else None

    def common_name(self, operation: str) -> str:
        """What both versions call it."""
        if partner := self.partners.get(operation):
            return partner if self.is_base else operation
        is_own = operation in self.declared
        return _RENAMED if is_own and operation not in self.other.declared else operation

    def unpaired(self) -> list[str]:
        routines = self.routines.items()
        return [
            key
            for key, routine in routines
            if routine.form is not Form.LAMBDA and key not in self.partners
        ]

    def with_lambdas(self, key: str) -> list[str]:
        return self.spread(key, lambda callee: self._is_lambda_of(key, callee))

    def spread(self, key: str, enters: Callable[[str], bool]) -> list[str]:
        """A routine, and those that it leads to while they may be entered, the nearest first."""

        def callees(caller: str) -> Iterator[str]:
            links = sorted(self.routines[caller].links)
            return (callee for callee in links if callee in self.routines and enters(callee))

        return reachable([key], callees)

    def operations(self, keys: Iterable[str]) -> Counter[str]:
        """What some routines do together, by common names. Their use of each other is left out."""
        counts: Counter[str] = Counter()
        parts = set(keys)
        for key in parts:
            for operation, count in self.routines[key].operations.items():
                if operation not in parts:
                    counts[self.common_name(operation)] += count
        return counts

    def _is_lambda_of(self, owner: str, key: str) -> bool:
        routine, outer = self.routines[key], self.routines[owner]
        is_inside = routine.id == outer.id or outer.form is Form.ENDPOINT
        return routine.form is Form.LAMBDA and is_inside


def paired(base: Snapshot, head: Snapshot) -> tuple[Side, Side]:
    """Each step pairs what the steps before it left, so the surest signs come first."""
    old, new = Side(base), Side(head)
    old.other, new.other, old.is_base = new, old, True
    for key in new.unpaired():
        if key in old.routines:
            _pair(old, key, key)
    for sign, least in _STEPS:
        _pair_by(old, sign, least)
    return old, new


def _pair(old: Side, old_key: str, new_key: str) -> None:
    old.partners[old_key], old.other.partners[new_key] = new_key, old_key
    if old_key != new_key and (former := _home(old, old_key)) not in old.other.homes:
        old.renamed_types.setdefault(former, _home(old.other, new_key))


def _pair_by(old: Side, sign: _Sign, least: float) -> None:
    """Pairs the routines that share a sign, the most alike first."""
    new = old.other
    groups: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for number, side in enumerate((old, new)):
        for key in side.unpaired() if side.other.unpaired() else ():
            if (found := sign(side, key)) is not None:
                groups[_verb(side.routines[key]), found][number].append(key)
    for old_keys, new_keys in groups.values():
        for likeness, old_key, new_key in _candidates(old, old_keys, new_keys):
            if likeness >= least and old_key not in old.partners and new_key not in new.partners:
                _pair(old, old_key, new_key)


def _candidates(
    old: Side, old_keys: list[str], new_keys: list[str]
) -> Iterator[tuple[float, str, str]]:
    new = old.other
    code = cache(lambda side, key: side.operations(side.with_lambdas(key)))
    pairs: Iterable[tuple[str, str]] = ((one, other) for one in old_keys for other in new_keys)
    if len(old_keys) * len(new_keys) > _MOST_CANDIDATES:
        pairs = zip(old_keys, new_keys, strict=False)

    def rank(pair: tuple[str, str]) -> tuple[float, int, bool]:
        """Of equally alike ones, the nearest comes first."""
        one, other = pair
        has_same_parameters = _parameters(old, one) == _parameters(new, other)
        parts = zip(_address(old, one), _address(new, other), strict=False)
        nearness = len(list(takewhile(lambda both: both[0] == both[1], parts)))
        return _likeness(code(old, one), code(new, other)), nearness, has_same_parameters

    ranks = {pair: rank(pair) for pair in pairs}
    for pair in sorted(ranks, key=ranks.__getitem__, reverse=True):
        yield ranks[pair][0], *pair


def _likeness(one: Counter[str], other: Counter[str]) -> float:
    """The share of their operations that both have."""
    total = one.total() + other.total()
    return 2 * (one & other).total() / total if total else 1


def _verb(routine: Routine) -> str:
    """A route that is given another verb promises something else, and so is a new one."""
    return routine.id.partition(" ")[0] if routine.form is Form.ENDPOINT else ""


def _id(side: Side, key: str) -> str:
    return side.routines[key].id


def _full_name(side: Side, key: str) -> str:
    routine = side.routines[key]
    return full_name(routine.id) if routine.form is Form.MEMBER else routine.id


def _address(side: Side, key: str) -> list[str]:
    return [_project(side, key), *_full_name(side, key).split(".")]


def _short_name(side: Side, key: str) -> tuple[str, ...]:
    return tuple(_full_name(side, key).split(".")[-2:])


def _own_name(side: Side, key: str) -> str:
    return _full_name(side, key).rpartition(".")[2]


def _parameters(side: Side, key: str) -> str:
    return parameters(side.routines[key].id)


def _home(side: Side, key: str) -> str:
    """A member's type, or an endpoint's file."""
    routine = side.routines[key]
    is_member = routine.form is not Form.ENDPOINT
    home = full_name(routine.id).rpartition(".")[0] if is_member else routine.file
    return side.renamed_types.get(home, home)


def _file(side: Side, key: str) -> str:
    return side.routines[key].file


def _project(side: Side, key: str) -> str:
    return side.routines[key].project


def _code(side: Side, key: str) -> frozenset[tuple[str, int]] | None:
    return frozenset(side.operations(side.with_lambdas(key)).items()) or None


def _both(one: _Sign, other: _Sign) -> _Sign:
    return lambda side, key: (one(side, key), other(side, key))


_STEPS: Final[tuple[tuple[_Sign, float], ...]] = (
    # The same name: in another project or namespace, or with other parameters.
    (_id, 0),
    (_both(_full_name, _parameters), 0),
    (_full_name, 0),
    (_both(_short_name, _parameters), 0),
    # The same name in a renamed type, which its file or its other members show.
    (_both(_file, _own_name), 0),
    (_both(_project, _both(_code, _own_name)), 1),
    (_both(_home, _own_name), 0),
    # The same code or much the same, in the same type or else under the same name.
    (_both(_code, _home), 1),
    (_both(_code, _own_name), 1),
    (_code, 1),
    (_home, _LEAST_LIKENESS),
    (_own_name, _LEAST_LIKENESS),
)
"""Each sign, with the likeness that a pair needs beside it."""
