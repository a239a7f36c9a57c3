"""Names the scanned code that a mediator runs for a message.

A route is the callee of a static virtual call, whose receiver's type is that of the message and
whose arguments are the mediator and the message.
"""

from typing import Final, NamedTuple

ROUTE: Final = "$send "
"""The prefix of a callee that names a route."""


class Route(NamedTuple):
    """Each pattern is a type's simple name and a method's, as in `IRequestHandler.Handle`."""

    handlers: tuple[str, ...]
    """If there are any patterns, some scanned method must match."""
    stages: tuple[str, ...]
    """What runs before, after or around a handler."""

    @property
    def callee(self) -> str:
        return f"{ROUTE}{' '.join(self.handlers)};{' '.join(self.stages)}"

    @classmethod
    def of(cls, callee: str) -> "Route":
        handlers, _, stages = callee.removeprefix(ROUTE).partition(";")
        return cls(tuple(handlers.split()), tuple(stages.split()))
