"""Names the scanned code that a mediator runs for a message.

A route is the callee of a static virtual call, whose receiver's type is that of the message and
whose arguments are the mediator and the message.
"""

from typing import Final, NamedTuple

ROUTE: Final = "$send "
"""The prefix of a callee that names a route."""
REGISTERED: Final = "$registered "
"""Begins the type of a token which says that a class whose code is unseen is registered. The simple
name of the interface follows, and the class is the type's argument."""


class Route(NamedTuple):
    """Each pattern is a type's simple name and a method's, as in `IRequestHandler.Handle`."""

    handlers: tuple[str, ...]
    """If there are any patterns, some scanned method must match."""
    stages: tuple[str, ...]
    """What runs before, after or around a handler."""
    constructs: bool = False
    """Whether their constructors run too."""

    @property
    def callee(self) -> str:
        made = "new" if self.constructs else ""
        return f"{ROUTE}{' '.join(self.handlers)};{' '.join(self.stages)};{made}"

    @classmethod
    def of(cls, callee: str) -> "Route":
        handlers, stages, made = callee.removeprefix(ROUTE).split(";")
        return cls(tuple(handlers.split()), tuple(stages.split()), bool(made))
