"""What the static analysis says of one method, and the evidence for it."""

from msgspec import Struct

from purity._analysis.solver.facts import Certainty
from purity._base.spans import Span
from purity._base.vocabulary import (
    Assumption,
    Basis,
    Blocker,
    Cause,
    Effect,
    EffectOrKind,
    Kind,
    Level,
    Verdict,
    with_kinds,
)

__all__ = ["BlindSpot", "Blocker", "Explanation", "Judgement", "Step"]


class Judgement(Struct, frozen=True):
    """The static answer for one listed member, joined over its target frameworks."""

    id: str
    project: str
    file: str
    span: Span
    """That of its name, or of `this`, `operator` or an accessor's keyword."""
    extent: Span
    """That of its whole declaration, with its attributes."""
    kind: str
    """`method`, `constructor`, `finalizer`, `operator` or `accessor`."""
    verdict: Verdict
    basis: Basis
    level: Level
    effects: tuple[Effect, ...]
    conditions: tuple[str, ...]
    blockers: tuple[Blocker, ...]
    """The nearest few, with at least one for each cause that applies."""
    failure: Blocker | None
    """A syntax error, a limit or a crash in this very member, as opposed to one that it calls."""
    calls: tuple[str, ...]
    kinds: tuple[Kind, ...] = ()

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def first_line(self) -> int:
        return self.extent.line

    @property
    def last_line(self) -> int:
        return self.extent.end_line


class Step(Struct, frozen=True):
    """One link of a chain: at this place, this member calls the next, or has the effect."""

    member: str
    """A documentation-comment ID."""
    file: str | None
    """`None` inside a library."""
    span: Span
    """That of the call, the write or the read."""
    action: str
    """In words: `calls Cart.Add`, `writes the field Cart.total`."""
    certainty: Certainty = Certainty.CERTAIN
    """The certainty of the chain from here on."""
    pack: str = ""
    """The pack on whose word it rests."""
    is_lazy: bool = False
    """Whether storage that the chain has tested for a value is given one here."""
    is_locking: bool = False
    """Whether this member takes or releases a lock, and the opposite call may be made too."""
    is_deferred: bool = False
    """Of a first step: whether the rest happens only when its call's result is enumerated."""

    @property
    def line(self) -> int:
        return self.span.line


class Explanation(Struct, frozen=True):
    """Why a method has its static verdict. Each chain starts in the method itself."""

    effects: tuple[tuple[Effect, tuple[Step, ...]], ...]
    blockers: tuple[tuple[Blocker, tuple[Step, ...]], ...]
    assumptions: tuple[Assumption, ...]
    kinds: tuple[tuple[Kind, tuple[Step, ...]], ...] = ()
    written_arguments: tuple[str, ...] = ()
    """The parameters that `writes-argument` is about. Its chain is that of the first."""

    @property
    def chains(self) -> list[tuple[EffectOrKind, tuple[Step, ...]]]:
        """The chain of each effect or, where an effect has kinds, of each kind."""
        effects, kinds = dict(self.effects), dict(self.kinds)
        return [
            (word, kinds[word] if isinstance(word, Kind) else effects[word])
            for word in with_kinds(effects, kinds)
        ]


class BlindSpot(Struct, frozen=True):
    """One unseen operation that a verdict rests on, as the metrics describe it."""

    cause: Cause
    subject: str
    depth: int
    """How many calls lie between the method and the operation."""
    is_call: bool
    is_assignment: bool
    result_discarded: bool
    exposes: frozenset[str]
    """Which of the method's `this`, `argument` and `static` state reaches unseen code."""
