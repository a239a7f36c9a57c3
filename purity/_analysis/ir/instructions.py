"""The instructions of the effect IR.

A procedure is a set of constraints rather than a program: order does not matter, and a variable
stands for every object that any instruction puts in it. Only references are tracked. An `int` has
no variable, and a struct is an immutable object that assignment to one of its fields replaces.

An address is an object whose `CONTENT` is the addressed storage. Arrays, spans, pointers and
`ref` variables are therefore all the same thing, and library collections keep their elements in
the same field.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import Enum, auto
from operator import attrgetter
from typing import Any, Final, NamedTuple, TypeAlias

from msgspec import Struct

from purity._base.spans import PackedSpan
from purity._base.vocabulary import Assumption, Cause, Effect, Kind

Variable: TypeAlias = int
NOTHING: Final[Variable] = -1
"""Stands for a value that holds no reference, or for a result that nobody wants."""

Effects: TypeAlias = frozenset[str]
"""A set of `Effect`s, which may also hold `INSTABILITY`."""
NO_EFFECTS: Final[Effects] = frozenset()
INSTABILITY: Final = "instability"
"""Giving a result that may change within one process, and that therefore cannot be cached."""

CONTENT: Final = "[]"
"""The field that holds the elements of a collection, or the target of an address."""
ORIGINAL: Final = "$original"
"""The field through which a shallow copy sees the fields of what it copies."""
KEPT: Final = "$kept"
"""The field in which a library object such as `Lazy<T>` keeps a delegate to run later."""
COMPARER: Final = "$comparer"
"""The field in which a library's collection keeps its comparer."""
TYPE_ARGUMENTS: Final = "$types"
"""The field in which a closure keeps a token of its maker's type arguments."""
ANY_FIELD: Final = "$any"
"""Holds what may be in any field of an object that stands for several."""
REACHABLE: Final = "*"
"""Loading this field yields everything reachable."""

LIBRARY_OBJECT: Final = ""
"""The type of an object that no scanned code can override a member of."""
ANY_OBJECT: Final = "?"
"""The type of an object whose class is not known."""


class TypeRef(Struct, frozen=True, array_like=True, cache_hash=True, gc=False):
    """A type, as far as dispatch needs it.

    `name` is a definition's key; `!0` or `!!0` for a parameter of the type or of the method;
    `?Name` for a missing type; or empty when nothing is known.
    """

    name: str
    arguments: tuple[TypeRef, ...] = ()

    @property
    def is_parameter(self) -> bool:
        return self.name.startswith("!")

    @property
    def is_missing(self) -> bool:
        return self.name.startswith("?")


UNKNOWN_TYPE: Final = TypeRef("")
_DEEPEST_TYPE: Final = 3
"""Recursion can nest type arguments without end."""


class Generics(Struct, frozen=True, array_like=True, cache_hash=True, gc=False):
    """The type arguments of a call. `None` passes the caller's own on."""

    of_type: tuple[TypeRef, ...] | None = ()
    of_method: tuple[TypeRef, ...] | None = ()

    def as_type(self) -> TypeRef:
        """In the form of a token's type, which each call restates in its caller's terms."""
        of_type = self.of_type or ()
        return TypeRef(f"{TYPE_ARGUMENTS} {len(of_type)}", (*of_type, *(self.of_method or ())))

    @classmethod
    def from_type(cls, type_: TypeRef) -> Generics | None:
        name, _, count = type_.name.partition(" ")
        if name != TYPE_ARGUMENTS:
            return None
        return cls(type_.arguments[: int(count)], type_.arguments[int(count) :])

    def apply(self, type_: TypeRef, depth: int = _DEEPEST_TYPE) -> TypeRef:
        """Restates a type of the callee in the caller's terms."""
        if type_.is_parameter:
            given = self.of_method if type_.name.startswith("!!") else self.of_type
            ordinal = int(type_.name.lstrip("!"))
            if given is None:
                return type_
            return INHERITED.apply(given[ordinal], depth) if ordinal < len(given) else UNKNOWN_TYPE
        if not type_.arguments:
            return type_
        kept = type_.arguments if depth else ()
        return TypeRef(type_.name, tuple([self.apply(each, depth - 1) for each in kept]))


NO_GENERICS: Final = Generics()
INHERITED: Final = Generics(None, None)


class Protocol(Enum):
    """A family of virtual members that the language and the library call on arbitrary values."""

    FORMAT = "$format"
    EQUATE = "$equate"
    HASH = "$hash"
    COMPARE = "$compare"
    COLLATE = "$collate"
    """The members of the comparer that a collection was made with."""
    ENUMERATE = "$enumerate"
    QUERY = "$query"
    """Running an `IQueryable`. The solver does this itself, by the query's origin."""
    RENDER = "$render"
    """Running a value only if it turns out to be a query, as a response does with an `object`."""
    DISPOSE = "$dispose"
    """What a loop runs on its enumerator when it ends."""
    CONSTRUCT = "$construct"
    """`new T()`."""
    COPY = "$copy"
    """The copy constructor that `with` runs."""
    REACT = "$react"
    """The overrides that a library's class may call when it changes its own object."""
    CONSULT = "$consult"
    """Those that it may call when it only reads."""
    SERVE = "$serve"
    """The overrides that the library may call on an object that it does not change. The key of the
    type as which it has the object follows, after a space."""
    INSTANTIATE = "$instantiate"
    """The constructors and setters that reading an attribute may run."""
    SERIALIZE = "$serialize"
    """The getters that a subclass adds to the base class whose name follows, after a space."""


SERVING: Final = f"{Protocol.SERVE.value} "
"""Begins the callee of each call of that protocol."""


class Dispatch(Enum):
    DIRECT = auto()
    VIRTUAL = auto()
    """Every override that the receiver admits."""
    BY_TYPE = auto()
    """The overrides of whatever type a caller turns out to supply."""


class Write(Enum):
    MUTATE = auto()
    DISPOSE = auto()
    NONE = auto()
    """Links two objects without changing either."""


class Use(Enum):
    """What unseen code is used for."""

    READ = auto()
    ASSIGNMENT = auto()
    CALL = auto()
    DISCARDED_CALL = auto()


class Rival(NamedTuple):
    """One of the candidates of a call whose overloads are ambiguous."""

    group: int
    number: int
    total: int


class _Instruction(Struct, frozen=True, array_like=True, tag=True, tag_field="op", gc=False):
    pass


class Copy(_Instruction, frozen=True):
    target: Variable
    sources: tuple[Variable, ...]


class New(_Instruction, frozen=True):
    target: Variable
    type: str
    """The exact type's key, `LIBRARY_OBJECT` or `ANY_OBJECT`."""
    is_empty: bool = False
    """Whether it is an array without cells."""
    is_array: bool = False
    """Whether it is one with cells, and not a read-only collection that the compiler makes."""


class Closure(_Instruction, frozen=True):
    """A delegate. It is its procedure's first argument, and its fields are the captures."""

    target: Variable
    procedure: str


class TypeToken(_Instruction, frozen=True):
    """Makes a token, which travels with a value and records the static type that it once had."""

    target: Variable
    type: TypeRef


class Static(_Instruction, frozen=True):
    """The value of a static field, and the holder of that field for `Store` and `Address`."""

    target: Variable
    field: str
    span: PackedSpan
    is_read: bool = True


class Foreign(_Instruction, frozen=True):
    """An object of unknown origin. Reading it is harmless, and writing it blocks the verdict."""

    target: Variable
    cause: Cause
    subject: str


class Load(_Instruction, frozen=True):
    target: Variable
    base: Variable
    field: str


class Store(_Instruction, frozen=True):
    base: Variable
    field: str
    source: Variable
    span: PackedSpan
    write: Write = Write.MUTATE
    subject: str = ""
    """The key of the field that the source names, where that is not `field`."""
    cache: str = ""
    """The field whose cache this fills, if the whole program bears that out."""


class Addressing(Enum):
    FIELD = auto()
    """A field of the base."""
    MEMBER = auto()
    """A field of the struct that the base addresses."""
    VALUE = auto()
    """The base itself, a boxed or generic struct."""


class Address(_Instruction, frozen=True):
    target: Variable
    base: Variable
    mode: Addressing
    field: str = ""


class Call(_Instruction, frozen=True):
    target: Variable
    callee: str
    """A method's key, or a `Protocol`'s value."""
    arguments: tuple[Variable, ...]
    """The receiver, if there is one, comes first."""
    span: PackedSpan
    muted: Effects = NO_EFFECTS
    """The callee's effects that do not get past this call, such as `throws` inside a `try`."""
    dispatch: Dispatch = Dispatch.DIRECT
    generics: Generics = NO_GENERICS
    receiver_type: TypeRef = UNKNOWN_TYPE
    is_static: bool = False
    on_this: bool = False
    cache: str = ""
    """The field whose cache the callee's writes fill, if the whole program bears that out."""
    rival: Rival | None = None
    qualifier: TypeRef | None = None
    """The type parameter that the receiver has, or through which a static member is reached."""
    shares_outs: bool = False
    """Whether the callee may reach the storage behind an `out` argument by another name too."""
    guards_itself: bool = False
    """Whether it is a library's call that stores only where nothing is stored yet."""
    is_loose: bool = False
    """Whether it gives the library a comparer that may take different keys for one."""
    flag: bool | None = None
    """Its last argument, if that is written as `true` or `false`."""


class Invoke(_Instruction, frozen=True):
    target: Variable
    delegate: Variable
    arguments: tuple[Variable, ...]
    span: PackedSpan
    muted: Effects = NO_EFFECTS


class Return(_Instruction, frozen=True):
    source: Variable


class Perform(_Instruction, frozen=True):
    """An effect that does not depend on which objects are involved."""

    effect: Effect
    span: PackedSpan
    kind: Kind | None = None


class Assume(_Instruction, frozen=True):
    assumption: Assumption


class Opaque(_Instruction, frozen=True):
    """Code that cannot be seen."""

    target: Variable
    cause: Cause
    subject: str
    span: PackedSpan
    use: Use = Use.CALL
    receiver: Variable = NOTHING
    operands: tuple[Variable, ...] = ()
    delegates: tuple[Variable, ...] = ()
    """The operands that are delegates."""
    names: tuple[str, ...] = ()
    """If it is a body that was not read, the words in it. It may use any member so named."""
    homes: tuple[str, ...] = ()
    """The missing namespaces that `subject` may be in."""
    switch: str = ""
    """A `Type.Member`. If there is one, the code exists only in a program that calls it."""
    flag: bool | None = None
    """As in `Call`."""


Instruction: TypeAlias = (
    Copy
    | New
    | Closure
    | TypeToken
    | Static
    | Foreign
    | Load
    | Store
    | Address
    | Call
    | Invoke
    | Return
    | Perform
    | Assume
    | Opaque
)


def variables_of(instruction: Instruction) -> tuple[Variable, ...]:
    """The variables that an instruction defines or reads."""
    return getattr(instruction, "target", NOTHING), *inputs_of(instruction)


def inputs_of(instruction: Instruction) -> tuple[Variable, ...]:
    inputs = _INPUTS.get(type(instruction))
    return inputs(instruction) if inputs else ()


_INPUTS: Final[Mapping[type[Instruction], Callable[[Any], tuple[Variable, ...]]]] = {
    Address: lambda address: (address.base,),
    Call: attrgetter("arguments"),
    Copy: attrgetter("sources"),
    Invoke: lambda invoke: (invoke.delegate, *invoke.arguments),
    Load: lambda load: (load.base,),
    Opaque: lambda opaque: (opaque.receiver, *opaque.operands, *opaque.delegates),
    Return: lambda return_: (return_.source,),
    Store: attrgetter("base", "source"),
}
