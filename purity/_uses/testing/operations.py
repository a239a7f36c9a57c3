"""What the built assemblies offer to call, as the runner describes it.

A type is named as in C#, with its namespace set apart: ``System::Func`2<Shop::Item, ...>``.
A handle is the runner's own name for a type or a member, and means nothing here.
"""

import re
from collections.abc import Mapping
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from purity._uses.testing.ids import ScannedIds
from purity._uses.testing.runner import Runner


class Form(StrEnum):
    CONSTRUCTOR = "constructor"
    METHOD = "method"
    GETTER = "getter"
    SETTER = "setter"
    OPERATOR = "operator"
    FIELD = "field"


class Shape(StrEnum):
    """How a value of a type is written."""

    OBJECT = "object"
    PRIMITIVE = "primitive"
    """Also `string` and `decimal`."""
    ENUM = "enum"
    NULLABLE = "nullable"
    COLLECTION = "collection"
    DELEGATE = "delegate"


class Type(Struct, frozen=True):
    name: str
    handle: str
    shape: Shape
    is_value_type: bool
    supertypes: tuple[str, ...]
    parts: tuple[str, ...]
    """A nullable's underlying type; a collection's element, and then the array or list that
    stands for it; a delegate's result, and then its parameters."""
    rank: int
    """Zero unless it is an array."""
    constants: tuple[str, ...]
    """An enum's names."""

    @property
    def is_literal(self) -> bool:
        return self.shape in (Shape.PRIMITIVE, Shape.ENUM)


class Parameter(Struct, frozen=True):
    name: str
    type: str
    is_out: bool
    is_ref: bool
    is_optional: bool
    is_contested: bool
    """Whether another overload might take a lambda or a new collection in its place."""
    is_member: bool = False
    """Whether it is no parameter, but a member that the object initialiser sets."""


class Operation(Struct, frozen=True, kw_only=True, cache_hash=True):
    """A public member, with any type arguments chosen."""

    id: str
    """The documentation-comment ID of the code that runs, after dispatch."""
    handle: str
    form: Form
    owner: str
    name: str
    """As in metadata: `get_Count`, `op_Addition`."""
    type_arguments: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    result: str | None = None
    receiver: str | None = None
    """The type of the variable that it is called on."""
    exact: str | None = None
    """The handle of the type of the object in that variable."""
    is_overloaded: bool
    is_hidden: bool
    """Whether the receiver must be cast to `owner` for the compiler to choose it."""
    is_framework: bool = False
    """Whether it runs no scanned code, as reading an instance field does not."""
    awaited: str | None = None
    """The type of the task that it returns. Then `result` is the type of the task's result."""


def full_name(type_name: str) -> str:
    """The full name of a type's definition, as in documentation-comment IDs."""
    while (shorter := re.sub(r"<[^<>]*>", "", type_name)) != type_name:
        type_name = shorter
    return type_name.replace("::", ".").lstrip(".")


class _Listing(Struct):
    operations: list[Operation]
    makers: list[Operation]
    types: list[Type]


class Catalogue:
    """Asks the runner about each type once."""

    def __init__(self, runner: Runner, owners: Mapping[str, str]) -> None:
        """`owners` has the full name of each scanned member's type, by the member's ID."""
        self._runner = runner
        self._ids = ScannedIds(owners)
        self._supplied = set(owners.values())
        """The full names of the scanned types, and the names of those from libraries so far."""
        self._members: dict[tuple[str, str], list[Operation]] = {}
        self.types: dict[str, Type] = {}
        """Every type that an operation mentions."""
        self.makers: dict[Operation, None] = {}
        """Harmless operations, not scanned, that make arguments. They grow with `types`."""
        self.statics = self._list("statics", {"types": sorted(self._supplied)})
        """The constructors and static members of the scanned types."""

    def members(self, declared: str, exact: str) -> list[Operation]:
        """The instance members of a variable of one type that holds an object of another."""
        if (declared, exact) not in self._members:
            request = {"declared": self.types[declared].handle, "exact": exact}
            self._members[declared, exact] = self._list("members", request)
        return self._members[declared, exact]

    def _list(self, kind: str, request: object) -> list[Operation]:
        listing = self._runner.demand(kind, request, _Listing)
        self.types.update((each.name, each) for each in listing.types)
        self.makers.update(dict.fromkeys(listing.makers))
        for name in [each.type for found in listing.operations for each in found.parameters]:
            self._supply(self.types[name])
        return [replace(each, id=self._ids.matching(each.id)) for each in listing.operations]

    def _supply(self, type_: Type) -> None:
        """No scanned member need return a library's type that a parameter wants."""
        if type_.shape is Shape.OBJECT and self._supplied.isdisjoint(
            (type_.name, full_name(type_.name))
        ):
            self._supplied.add(type_.name)
            self.makers.update(dict.fromkeys(self._list("constructors", {"type": type_.handle})))
