"""Undoes the state machine that the compiler makes of an iterator or an `async` method.

The machine's code is raised as part of the method that starts it, and its fields become that
method's variables again. Its effects are thus charged where it is created, as in source.
"""

import re
from typing import Final

from purity._csharp.binding import bound
from purity._csharp.symbols.members import Field, Method
from purity._csharp.symbols.types import NamedType, Type, name_with_arity

CURRENT: Final = "<>2__current"
BUILDER: Final = "<>t__builder"
_NAME: Final = re.compile(r"<.*>d(__\d+)?")
_INITIAL_VALUE: Final = "<>3__"
"""Starts the name of the field that keeps an argument until enumeration begins."""


class Machine:
    """The one that a method starts, if it turns out to start any."""

    def __init__(self, starter: Method) -> None:
        self.type: NamedType | None = None
        self._starter = starter.owner.definition.full_name
        self._locals: dict[str, bound.Local] = {}

    def claims(self, type_: Type | None) -> bool:
        """Whether this is the machine's type. The first mention of one reveals it."""
        if not isinstance(type_, NamedType):
            return False
        definition = type_.definition
        own_name = name_with_arity(definition.name, definition.arity)
        is_nested = definition.full_name == f"{self._starter}.{own_name}"
        if self.type is None and is_nested and _NAME.fullmatch(definition.name):
            self.type = type_
        return self.type is not None and self.type.definition is definition

    def local(self, field: Field) -> bound.Local:
        name = field.name.removeprefix(_INITIAL_VALUE)
        return self._locals.setdefault(name, bound.Local("", field.type))

    @property
    def builder(self) -> Type | None:
        """What runs an `async` machine."""
        found = self.type.members(BUILDER) if self.type else ()
        return next((each.type for each in found if isinstance(each, Field)), None)

    def parts(self) -> list[Method]:
        """The methods that hold the code that was written."""
        if self.type is None:
            return []
        return [
            each.as_member_of(self.type)
            for each in self.type.definition.all_members
            if isinstance(each, Method)
            and (each.name == "MoveNext" or each.name.startswith("<>m__Finally"))
        ]
