"""Notes what a conclusion about the whole program has read, so that an edit need not undo it.

A pass reads its items in three ways: one by its key, those that an index lists under a name, and a
survey of them all. An edit that would change none of those answers leaves the conclusion standing.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from typing import Any, Final, Generic, Self, TypeVar

_Item = TypeVar("_Item")
_Entry = TypeVar("_Entry", bound=Hashable)
_Finding = TypeVar("_Finding")


class Index(Generic[_Item, _Entry]):
    """Lists what each item has to say under each name. It is made when it is first consulted."""

    def __init__(
        self,
        items: Mapping[str, _Item],
        entries_of: Callable[[_Item], Iterable[tuple[str, _Entry]]],
    ) -> None:
        self._items, self._entries_of = items, entries_of
        self._entries: dict[str, list[_Entry]] | None = None
        self._names: set[str] = set()
        self._filters: list[Callable[[str], object]] = []

    def __getitem__(self, name: str) -> Sequence[_Entry]:
        self._names.add(name)
        return (self._entries or self._fill()).get(name, ())

    def select(self, is_wanted: Callable[[str], object]) -> list[str]:
        """The names that pass a test, of those that have any entry."""
        self._filters.append(is_wanted)
        return [*filter(is_wanted, self._entries or self._fill())]

    def over(self, items: Mapping[str, _Item]) -> Self:
        other = copy(self)
        other._items, other._entries = items, None
        other._names, other._filters = {*self._names}, [*self._filters]
        return other

    def is_affected_by(self, old: _Item | None, new: _Item | None) -> bool:
        before, after = ({*self._entries_of(item)} if item else set() for item in (old, new))
        names = {name for name, _ in before ^ after}
        is_filtered = (test(name) for test in self._filters for name in names)
        return not self._names.isdisjoint(names) or any(is_filtered)

    def _fill(self) -> dict[str, list[_Entry]]:
        if self._entries is None:
            entries = self._entries = {}
            for item in self._items.values():
                for name, entry in self._entries_of(item):
                    if name in entries:
                        entries[name].append(entry)
                    else:
                        entries[name] = [entry]
        return self._entries


class Ledger(Generic[_Item]):
    def __init__(self, items: Mapping[str, _Item]) -> None:
        self.items: Final = items
        """Reading these directly is noted nowhere."""
        self._read: set[str] = set()
        self._indexes: dict[object, Index[_Item, Any]] = {}
        self._surveys: list[Callable[[_Item], Iterable[object]]] = []

    def __getitem__(self, key: str) -> _Item:
        self._read.add(key)
        return self.items[key]

    def index(
        self, entries_of: Callable[[_Item], Iterable[tuple[str, _Entry]]]
    ) -> Index[_Item, _Entry]:
        if entries_of not in self._indexes:
            self._indexes[entries_of] = Index(self.items, entries_of)
        return self._indexes[entries_of]

    def survey(self, findings_in: Callable[[_Item], Iterable[_Finding]]) -> list[_Finding]:
        self._surveys.append(findings_in)
        return [finding for item in self.items.values() for finding in findings_in(item)]

    def over(self, items: Mapping[str, _Item]) -> "Ledger[_Item]":
        """The same notes, for edited items that give the same answers."""
        other = Ledger(items)
        other._read, other._surveys = {*self._read}, [*self._surveys]
        other._indexes = {name: index.over(items) for name, index in self._indexes.items()}
        return other

    def is_affected_by(self, keys: Iterable[str], edited: Mapping[str, _Item]) -> bool:
        """Whether it matters that the items with these keys are now those in `edited`, or gone."""
        return any(self._is_affected_by(key, self.items.get(key), edited.get(key)) for key in keys)

    def _is_affected_by(self, key: str, old: _Item | None, new: _Item | None) -> bool:
        def differ(findings_in: Callable[[_Item], Iterable[object]]) -> bool:
            before, after = ([*findings_in(item)] if item else [] for item in (old, new))
            return before != after

        return (
            key in self._read
            or any(index.is_affected_by(old, new) for index in self._indexes.values())
            or any(map(differ, self._surveys))
        )
