"""Procedures, and what the solver must know of the types that own them.

Everything here is plain data that names symbols by key, so it can cross between processes.
"""

from enum import Enum, auto
from typing import Final

from msgspec import Struct

from purity._analysis.ir.instructions import Instruction, TypeRef
from purity._base.spans import NOWHERE, PackedSpan, line_of

FIELDWISE: Final = "<fieldwise>"
"""Begins the name of a member that a type has without declaring it, and that visits its fields."""
SKETCH: Final = "sketch "
"""Begins the key of a library member that has no signature, and that a pack knows by name."""


class Role(Enum):
    METHOD = auto()
    CONSTRUCTOR = auto()
    INIT_ACCESSOR = auto()
    TYPE_INITIALIZER = auto()
    LAMBDA = auto()
    LIBRARY = auto()
    STUB = auto()
    """Made by the linker, and left out of explanations."""


class Formal(Struct, frozen=True, array_like=True, gc=False):
    """A parameter. The first variables of a procedure are its parameters, in order."""

    name: str
    is_receiver: bool = False
    is_address: bool = False
    is_out: bool = False
    is_delegate: bool = False
    holds_references: bool = True


class Mention(Struct, frozen=True, array_like=True, gc=False):
    """A use of a member that leaves no call: a field, an automatic property or an inlined call."""

    key: str
    span: PackedSpan
    is_assignment: bool = False


class Procedure(Struct, frozen=True, array_like=True, gc=False):
    key: str
    role: Role
    formals: tuple[Formal, ...]
    variable_count: int
    instructions: tuple[Instruction, ...]
    member: str
    """The key of the member whose code this is: its own, unless it is a lambda."""
    owner: str = ""
    file: str | None = None
    span: PackedSpan = NOWHERE
    is_exposed: bool = True
    """Whether it may have callers other than the direct calls in the scanned code."""
    is_test: bool = False
    returns_nothing: bool = False
    parameter_types: tuple[str, ...] = ()
    """The keys of their declared types, or empty strings."""
    defers: bool = False
    """Whether it is the version that leaves calls on its arguments for its caller to resolve."""
    prepared_by: tuple[str, ...] = ()
    """The private `void` methods that it calls before it reads any field of its own type."""
    looks_up: tuple[str, ...] = ()
    """The private collections that it uses only to look a key up in."""
    is_placeholder: bool = False
    """Whether it gives no result and does nothing, or nothing but throw."""
    result_types: tuple[str, ...] = ()
    """The key of its result's type, then the keys of that type's elements and arguments."""
    types_filled: tuple[str, ...] = ()
    """The types of what its `ref` and `out` parameters, and its collections, can be given."""
    pack: str = ""
    """The pack whose entry it models."""
    tests: tuple[tuple[str, int], ...] = ()
    """The storage that it, or its lambdas, test for a value, with the line of the first test."""
    sets: tuple[str, ...] = ()
    """The storage that they give a value, and never count up or down."""
    sets_for_caller: tuple[str, ...] = ()
    """The part of that storage which is given an argument, or is a field of one."""
    is_lazy: bool = False
    """Whether it returns a sequence, and does its work each time that this is enumerated."""
    is_locking: bool = False
    """Whether it is a library's member that takes or releases a lock."""
    is_hash: bool = False
    """Whether it is a library's member whose result differs only with a per-process hash."""
    borrowed: tuple[tuple[PackedSpan, str], ...] = ()
    """The spans in it, or in its lambdas, that lie in another file than `file`, with that file."""
    is_expression: bool = False
    """Whether it is a lambda that is converted to an expression tree."""
    mentions: tuple[Mention, ...] = ()
    """Only contracts read them. They have no bearing on a solution."""

    @property
    def line(self) -> int:
        return line_of(self.span)


class FieldOutline(Struct, frozen=True, array_like=True, gc=False):
    key: str
    type: str
    is_readonly: bool
    is_open: bool
    """Whether code outside the scan can assign it."""
    holds_delegate: bool
    is_event: bool
    is_table: bool = False
    """Whether it is a static collection of delegates."""
    is_static: bool = False
    is_exposed: bool = False
    """Whether code outside the scan can read it."""
    types: tuple[str, ...] = ()
    """The key of its type, then those of that type's elements and arguments."""
    is_collection: bool = False
    """Whether its type is a collection that whoever supplied it can still change."""


class TypeOutline(Struct, frozen=True, array_like=True, gc=False):
    key: str
    supertypes: tuple[TypeRef, ...]
    """In terms of its own type parameters."""
    implementations: dict[str, tuple[str, ...]]
    """For each virtual member and each protocol, what runs on an instance of exactly this type."""
    is_source: bool
    is_sealed: bool
    is_abstract: bool
    missing_base: str = ""
    """An ancestor that could not be found, and that may implement anything."""
    lacks_base_class: bool = False
    """Whether that ancestor seems to be a class, and not just an interface."""
    fields: tuple[FieldOutline, ...] = ()
    is_test: bool = False
    is_exposed: bool = False
    """Whether code outside the scan can name it."""
    is_imported: bool = False
    """Whether it describes a COM object, whose code is native."""
    stray_overrides: tuple[str, ...] = ()
    """Its overrides of members that it inherits through a missing class."""
    fieldwise: tuple[Procedure, ...] = ()
    """Its `FIELDWISE` members."""
    partial_ancestors: tuple[str, ...] = ()
    """The simple names of those that are missing, or of which a pack lists only some members."""
    unslotted: tuple[str, ...] = ()
    """Its methods that may implement or override such an ancestor's."""
    bounds: tuple[tuple[TypeRef, ...], ...] = ()
    """For each type parameter of a scanned type, the types that its argument must derive from."""


def is_key(name: str) -> bool:
    """Whether it names a real type or member, and not a type parameter, a slot or a protocol."""
    return "|" in name


def id_of(key: str) -> str:
    """The documentation-comment ID within a key, or the full name within a type's."""
    return key.rpartition("|")[2]


def name_of(key: str) -> str:
    """A member's full name, without its kind and parameters: `Shop.Cart.Total`."""
    return id_of(key)[2:].partition("(")[0].partition("~")[0].partition("``")[0]


def simple_name_of(key: str) -> str:
    """A member's name without its type: `Total`."""
    return name_of(key).rpartition(".")[2]


def owner_of(key: str) -> str:
    """The key of the type that declares a member."""
    return f"{key.rpartition('|')[0]}|{name_of(key).rpartition('.')[0]}"


def assembly_of(procedure: Procedure) -> str:
    """The name of its project or library. The key of a `file` type names the file too."""
    return procedure.member.partition("|")[0].removesuffix(f":{procedure.file}")
