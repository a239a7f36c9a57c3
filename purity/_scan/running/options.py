"""What a run of the analysis is asked to do."""

from collections.abc import Callable
from typing import NamedTuple, Self, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from purity._analysis.verdicts.definitions import allowed_effects
from purity._base.vocabulary import Declaration, Definition, EffectOrKind
from purity._project.settings.model import CheckSettings

Progress: TypeAlias = Callable[[str, int, int], None]
"""Is told a stage's name, how much of it is done, and out of how much."""


class PackFile(NamedTuple):
    """A pack that the user has written."""

    name: str
    file: str
    text: str
    projects: frozenset[str] | None = None
    """The names of those that ask for it, unless all do."""


class Policy(Struct, frozen=True):
    """What a method is judged by. Each that a scan has costs one solving."""

    definition: Definition = Definition.SIDE_EFFECT_FREE
    allowed: frozenset[EffectOrKind] = frozenset()
    """Beyond those that the definition allows."""
    declarations: tuple[Declaration, ...] = ()

    @property
    def tolerated(self) -> frozenset[EffectOrKind]:
        """All the effects and kinds that a pure method may have."""
        return allowed_effects(self.definition) | self.allowed


class Region(Struct, frozen=True):
    """Files that share settings other than those of the scanned folder."""

    policy: Policy
    check: CheckSettings
    files: frozenset[tuple[str, str]]
    """Pairs of a project's name and a file's."""


class Options(Struct, frozen=True):
    """What a run is asked to do. The first three fields are the scanned folder's policy."""

    definition: Definition = Definition.SIDE_EFFECT_FREE
    allowed: frozenset[EffectOrKind] = frozenset()
    """Beyond those that the definition allows."""
    declarations: tuple[Declaration, ...] = ()
    jobs: int | None = None
    """By default, one for each core."""
    calls: bool = False
    missing_packs: frozenset[str] = frozenset()
    """The packs to do without, as training does to imitate a package that has none."""
    uses_cache: bool = False
    evidence: bool = True
    """Whether explanations or solutions will be wanted. If not, they cost a second solving."""
    packs: tuple[PackFile, ...] = ()
    regions: tuple[Region, ...] = ()

    @property
    def policy(self) -> Policy:
        return Policy(self.definition, self.allowed, self.declarations)

    def policy_for(self, project: str, file: str) -> Policy:
        for region in self.regions:
            if (project, file) in region.files:
                return region.policy
        return self.policy

    def judging_all_by(self, definition: Definition) -> Self:
        """These options with one definition everywhere, and nothing more allowed."""
        regions = tuple(
            replace(region, policy=Policy(definition, declarations=region.policy.declarations))
            for region in self.regions
        )
        return replace(self, definition=definition, allowed=frozenset(), regions=regions)
