"""Names the members of values whose type is unknown, after the place that the value came from.

A bare `ContainsKey` would be a risky name to declare, since it could be anyone's. In
`JObject.Parse(s)["a"].ContainsKey(k)` it is `JObject.Parse.?.ContainsKey`: the first member that
was not found, a `?` for all that lies between, and its own name. So a chain of any length gives a
short name, and `JObject.*` covers it. Where the origin is lost too, the name is `?.ContainsKey`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from purity._csharp.binding import bound
from purity._csharp.binding.bound import Node

NAMELESS: Final = "?"
"""Stands for a type that has no known name."""


def qualified(subject: str, operands: Iterable[Node]) -> str:
    """The subject, after the origin of the first typeless operand, if its owner is nameless."""
    if not subject.startswith(f"{NAMELESS}."):
        return subject
    origin = next((origin_of(each) for each in operands if each.type is None), "")
    return f"{origin}.{subject}" if origin else subject


def origin_of(value: Node | None) -> str:
    """The first member that was not found on the way to a value. Empty if that is not known."""
    if value is None or value.type is not None:
        return ""
    match value:
        case bound.Unresolved():
            return root_of(value.subject)
        case bound.Variable():
            return value.local.origin
        case bound.Sequence() | bound.Assign():
            return origin_of(value.value)
    return ""


def root_of(subject: str) -> str:
    return subject.partition(NAMELESS)[0].removesuffix(".")


def record(place: Node, value: Node) -> None:
    """Lets a typeless variable remember where its first value, and so its type, came from."""
    if type(place) is bound.Variable and place.type is None and not place.local.origin:
        place.local.origin = origin_of(value)
