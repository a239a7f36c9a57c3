"""Tuples of members that are quick to use as keys, however many overloads they hold."""

from collections.abc import Iterable
from functools import cached_property
from typing import Final, TypeVar

_Member = TypeVar("_Member")

_LONG: Final = 64


class _HashedOnce(tuple[_Member, ...]):
    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return tuple.__hash__(self)


def member_set(members: Iterable[_Member]) -> tuple[_Member, ...]:
    """An ordinary tuple hashes each element whenever it is looked up, at every call of the name."""
    found = tuple(members)
    return _HashedOnce(found) if len(found) >= _LONG else found
