"""What the built assemblies offer to call, as the runner describes it.

A type is named as in C#, with its namespace set apart: ``System::Func`2<Shop::Item, ...>``.
A handle is the runner's own name for a type or a member, and means nothing here.
"""

import re
from enum import StrEnum

from msgspec import Struct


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
