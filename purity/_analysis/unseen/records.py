"""What is known about the unseen members of a program, as plain data."""

from enum import IntEnum, StrEnum, auto
from typing import Final, NamedTuple

from msgspec import Struct

from purity._analysis.ir import instructions as ir
from purity._base.vocabulary import Cause, Effect


class Form(StrEnum):
    READ = "read"
    ASSIGNMENT = "assignment"
    CALL = "call"
    CONSTRUCTION = "construction"


_ACCESSORS: Final = {"get_": Form.READ, "set_": Form.ASSIGNMENT}
_ACCESSES: Final = {ir.Use.READ: Form.READ, ir.Use.ASSIGNMENT: Form.ASSIGNMENT}


class Member(NamedTuple):
    """A member that cannot be seen, in one form of use. Its overloads are one."""

    cause: Cause
    subject: str
    form: Form

    @classmethod
    def named(cls, cause: Cause, subject: str) -> "Member":
        """A method, a constructor or an accessor."""
        name = subject.rpartition(".")[2]
        form = Form.CONSTRUCTION if name == "#ctor" else _ACCESSORS.get(name[:4], Form.CALL)
        return cls(cause, subject, form)

    @classmethod
    def of(cls, opaque: ir.Opaque) -> "Member":
        if form := _ACCESSES.get(opaque.use):
            return cls(opaque.cause, opaque.subject, form)
        return cls.named(opaque.cause, opaque.subject)


class Nearness(IntEnum):
    """How a value stands to state that existed before the call, from the farthest."""

    NONE = 0
    HOLDS = auto()
    """It is new, and leads to such state."""
    MAY_BE = auto()
    """It was taken from a new object that holds such state."""
    RESULT = auto()
    """An unseen call on such state returned it, so it may be new or a part."""
    PART = auto()
    """It is an unseen field or property of such state."""
    SAME = auto()


class Stake(Struct, frozen=True, array_like=True, gc=False):
    """What one unseen member could do to one method's verdict.

    A global effect of the member always makes the method impure. A write does so only if its
    target existed before the method was called.
    """

    member: Member
    depth: int
    """How many scanned members lie between the two."""
    receiver: Nearness
    arguments: Nearness


class Outlook(Struct, frozen=True, array_like=True, gc=False):
    """All that an unknown method's verdict turns on."""

    stakes: tuple[Stake, ...] = ()
    written: Nearness = Nearness.NONE
    """The nearest target of a write that is in sight, but that no trace proves."""
    may_fill_cache: bool = False
    """Whether it stores a value that unseen code helps to compute, and that may not be stable."""
    delegated: frozenset[Effect] = frozenset()
    """The effects of the delegates that it hands to unseen code."""
    hands_stored_delegate: bool = False
    conditions: tuple[str, ...] = ()
    """Its delegate parameters that reach unseen code."""
    dispatches: bool = False
    """Whether it makes a virtual call, of which missing code may have an override."""
    is_crowded: bool = False
    """Whether it reaches more unseen code than was followed."""


class Sign(StrEnum):
    """Something about one use of an unseen member."""

    USED = "used"
    ON_OBJECT = "on object"
    DROPPED = "dropped"
    AWAITED = "awaited"
    DISPOSED = "disposed"
    ENUMERATED = "enumerated"
    CHAINED = "chained"
    RETURNED = "returned"
    STORED = "stored"
    GIVEN_OBJECT = "given object"
    GIVEN_TOKEN = "given token"
    GIVEN_DELEGATE = "given delegate"
    GIVEN_THIS = "given this"
    GIVEN_REFERENCE = "given reference"


class Usage(Struct, array_like=True, gc=False):
    """How the whole program uses one unseen member."""

    homes: tuple[str, ...] = ()
    """The missing namespaces that it may be in."""
    signs: dict[Sign, int] = {}
    users: list[str] = []
    """The IDs of the members that use it."""
    delegated: set[Effect] = set()
    """The effects of the lambdas that it is given."""
    given: set[str] = set()
    """The scanned types of the objects that it is given, whose members it may call."""


class Heirs(Struct, array_like=True, gc=False):
    """The scanned code that derives from one missing type, and that its members may call."""

    types: list[str] = []
    overrides: list[str] = []
    """Their IDs."""


class Survey(Struct, frozen=True, array_like=True, gc=False):
    outlooks: dict[str, Outlook]
    """By the method's key."""
    usages: dict[Member, Usage]
    heirs: dict[str, Heirs]
    """By the missing type's simple name."""
