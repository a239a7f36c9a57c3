"""Walks a graph that is given by a function."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def reachable(
    starts: Iterable[_Node], following: Callable[[_Node], Iterable[_Node]]
) -> list[_Node]:
    """The starts and all that they lead to, breadth first. Each is followed once."""
    found = [*dict.fromkeys(starts)]
    seen = set(found)
    for node in found:
        for successor in following(node):
            if successor not in seen:
                seen.add(successor)
                found.append(successor)
    return found
