"""What `verify` saw, as it is stored."""

from typing import Annotated

from msgspec import Meta, Struct

from purity._base.vocabulary import Effect

WRITES = (Effect.WRITES_THIS, Effect.WRITES_ARGUMENT, Effect.WRITES_STATIC)
"""The effects that a snapshot can show."""


class Change(Struct, frozen=True):
    """One location that a call changed."""

    effect: Effect
    path: str
    """The location, from the receiver, a parameter or a type: `this.items._size`."""
    before: str
    after: str

    def __post_init__(self) -> None:
        if self.effect not in WRITES:
            raise ValueError(f"{self.effect} cannot be witnessed")


class Witness(Struct, frozen=True):
    """A call that changed something which existed before it."""

    changes: Annotated[tuple[Change, ...], Meta(min_length=1)]
    """The nearest few, with at least one for each effect."""
    proof: str
    """Why this is not the filling of a cache, as a sentence."""
    code: tuple[str, ...]
    """The lines of C# that reproduce it. The last makes the call."""

    @property
    def effects(self) -> frozenset[Effect]:
        return frozenset(change.effect for change in self.changes)


class Observation(Struct, frozen=True, omit_defaults=True):
    """A witness, and the code that it speaks of."""

    id: str
    project: str
    file: str
    witness: Witness
    fingerprints: dict[str, str]
    """The fingerprints of the method and of each callee that may have made the change, by ID."""
    libraries: dict[str, tuple[str, ...]] = {}
    """By file name: the digests of each build of the DLLs that its project used."""

    def __post_init__(self) -> None:
        if self.id not in self.fingerprints:
            raise ValueError("the method has no fingerprint")
