"""What a run of the analysis is asked to do."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from purity._analysis.verdicts.definitions import allowed_effects
from purity._base.vocabulary import Declaration, Definition, EffectOrKind

Progress: TypeAlias = Callable[[str, int, int], None]
"""Is told a stage's name, how much of it is done, and out of how much."""


class Mask(Struct, frozen=True):
    """What to pretend is missing, as `fnmatch` patterns of types' full names."""

    types: tuple[str, ...] = ()
    """Cannot be named from other projects."""
    effects: tuple[str, ...] = ()
    """Keep their signatures, but what their members do is unknown to other types."""


class PackFile(NamedTuple):
    """A pack that the user has written."""

    name: str
    file: str
    text: str


class Options(Struct, frozen=True):
    definition: Definition = Definition.SIDE_EFFECT_FREE
    allowed: frozenset[EffectOrKind] = frozenset()
    """Beyond those that the definition allows."""
    declarations: tuple[Declaration, ...] = ()
    jobs: int | None = None
    """By default, one for each core."""
    calls: bool = False
    mask: Mask = Mask()
    uses_cache: bool = False
    evidence: bool = True
    """Whether explanations or solutions will be wanted. If not, they cost a second solving."""
    packs: tuple[PackFile, ...] = ()

    @property
    def tolerated(self) -> frozenset[EffectOrKind]:
        """All the effects and kinds that a pure method may have."""
        return allowed_effects(self.definition) | self.allowed
