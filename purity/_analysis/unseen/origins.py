"""Where a procedure's values come from: a points-to graph that names only roots and new objects."""

from collections.abc import Iterable
from enum import IntEnum, auto
from typing import Final, NamedTuple, TypeAlias

from purity._analysis.ir import instructions as ir
from purity._analysis.unseen.records import Nearness

STATIC: Final = -1
DELEGATE: Final = -2
"""The root of a delegate that was made elsewhere. `field` is its lambda's key, or its field's."""


class Route(IntEnum):
    """Whether a value came out of unseen code, after which the solver traces no write to it."""

    SEEN = 0
    HOLDS_UNSEEN = auto()
    """It is a new object that leads to such a value."""
    UNSEEN = auto()


class Origin(NamedTuple):
    """Something that a caller can name."""

    root: int
    """A parameter's number, `STATIC` or `DELEGATE`."""
    field: str = ""
    """The first field that was loaded, if it is a capture or the contents."""
    is_deep: bool = False
    nearness: Nearness = Nearness.SAME
    route: Route = Route.SEEN

    def at_most(self, nearness: Nearness) -> "Origin":
        if self.nearness <= nearness:
            return self
        return Origin(self.root, self.field, self.is_deep, nearness, self.route)

    def held(self) -> "Origin":
        """That of a new object which holds this one."""
        route = min(self.route, Route.HOLDS_UNSEEN)
        nearness = Nearness.HOLDS if self.nearness else Nearness.NONE
        return Origin(self.root, self.field, self.is_deep, nearness, route)


class Made(NamedTuple):
    """The objects that one instruction allocates."""

    variable: ir.Variable
    procedure: str = ""
    """A closure's lambda."""


Values: TypeAlias = frozenset[Origin | Made]
Origins: TypeAlias = frozenset[Origin]
NO_ORIGINS: Final[Origins] = frozenset()


class Graph:
    """What has been stored into the objects that one procedure allocates."""

    def __init__(self) -> None:
        self._fields: dict[Made, dict[str, Values]] = {}
        self.size = 0

    def store(self, bases: Values, field: str, values: Values) -> None:
        for base in bases if values else ():
            if isinstance(base, Made):
                fields = self._fields.setdefault(base, {})
                known = fields.get(field, NO_ORIGINS)
                fields[field] = known | values
                self.size += len(fields[field]) - len(known)

    def load(self, bases: Values, field: str) -> Values:
        if field == ir.REACHABLE:
            return self.inside(bases)
        found: set[Origin | Made] = set()
        for base in bases:
            if isinstance(base, Made):
                fields = self._fields.get(base, {})
                found.update(fields.get(field, ()), fields.get(ir.ANY_FIELD, ()))
                if original := fields.get(ir.ORIGINAL):
                    found.update(self.inside(original))
            elif base.root != DELEGATE:
                found.add(_loaded(base, field))
        return frozenset(found)

    def inside(self, starts: Values) -> Values:
        """Everything that one or more loads could lead to."""
        found: set[Origin | Made] = set()
        pending = list(starts)
        for value in pending:
            if isinstance(value, Made):
                for held in self._fields.get(value, {}).values():
                    pending += held - found
                    found |= held
            elif value.root != DELEGATE:
                found.add(_loaded(value, ""))
        return frozenset(found)

    def origins(self, values: Values) -> Origins:
        """The values in a caller's terms: a new object is known only by what it holds."""
        made = frozenset([value for value in values if isinstance(value, Made)])
        found = {value for value in values if isinstance(value, Origin)}
        for value in (made | self.inside(made)) if made else ():
            if isinstance(value, Origin):
                found.add(value.held())
            elif value.procedure:
                found.add(Origin(DELEGATE, value.procedure))
        return frozenset(found)

    def translated(self, origins: Iterable[Origin], arguments: list[Values]) -> Values:
        """What a callee's origins stand for at one call."""
        found: set[Origin | Made] = set()
        for origin in origins:
            if origin.root < 0:
                found.add(origin)
            elif origin.root < len(arguments) and (values := arguments[origin.root]):
                if origin.field:
                    values = self.load(values, origin.field)
                if origin.is_deep:
                    values = self.inside(values)
                if origin.nearness is Nearness.SAME:
                    found |= values
                else:
                    found.update(_through(origin, given) for given in self.origins(values))
        return frozenset(found)

    def at_most(self, values: Values, nearness: Nearness) -> Values:
        if nearness is Nearness.SAME:
            return values
        return frozenset([origin.at_most(nearness) for origin in self.origins(values)])


def _through(origin: Origin, given: Origin) -> Origin:
    """What a callee's origin stands for, where `given` is that of its root."""
    if given.root == DELEGATE:
        return given.at_most(origin.nearness)
    found = given.held() if origin.nearness is Nearness.HOLDS else given.at_most(origin.nearness)
    return found._replace(route=origin.route) if origin.route > found.route else found


def _loaded(base: Origin, field: str) -> Origin:
    if base.route is Route.HOLDS_UNSEEN:
        base = base._replace(route=Route.UNSEEN)
    if base.nearness is Nearness.HOLDS:
        return base._replace(nearness=Nearness.MAY_BE)
    is_first = (
        base.root >= 0 and base.nearness is Nearness.SAME and not (base.field or base.is_deep)
    )
    if is_first and field.startswith(("^", ir.CONTENT)):
        return base._replace(field=field)
    return base if base.is_deep else base._replace(is_deep=True)


def nearest(origins: Iterable[Origin]) -> Nearness:
    state = (origin.nearness for origin in origins if origin.root != DELEGATE)
    return max(state, default=Nearness.NONE)
