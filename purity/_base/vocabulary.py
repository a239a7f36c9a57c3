"""The words that every stage shares: effects, kinds, causes of unknown, verdicts and levels."""

from collections.abc import Collection
from enum import StrEnum
from typing import TYPE_CHECKING, Final, NamedTuple, TypeAlias


class Effect(StrEnum):
    """Something that a method, or anything it calls, does."""

    USES_THIS = "uses-this"
    WRITES_THIS = "writes-this"
    WRITES_ARGUMENT = "writes-argument"
    WRITES_STATIC = "writes-static"
    READS_STATIC = "reads-static"
    IO = "io"
    LOGS = "logs"
    NONDETERMINISTIC = "nondeterministic"
    READS_CULTURE = "reads-culture"
    THROWS = "throws"
    RAISES_EVENT = "raises-event"
    FILLS_CACHE = "fills-cache"


class Kind(StrEnum):
    """A sort of `io` or of `nondeterministic`. It always comes with its effect."""

    DATABASE = "io:database"
    NETWORK = "io:network"
    FILE = "io:file"
    CONSOLE = "io:console"
    PROCESS = "io:process"
    UI = "io:ui"
    WAIT = "io:wait"
    OTHER = "io:other"
    CLOCK = "nondeterministic:clock"
    RANDOM = "nondeterministic:random"
    ENVIRONMENT = "nondeterministic:environment"
    THREAD = "nondeterministic:thread"
    HASH = "nondeterministic:hash"

    @property
    def effect(self) -> Effect:
        return Effect(self.partition(":")[0])


EffectOrKind: TypeAlias = Effect | Kind

if TYPE_CHECKING:
    StoredEffectOrKind: TypeAlias = EffectOrKind
else:
    StoredEffectOrKind = str  # msgspec cannot decode a union of two enums of strings.

_WORDS: Final[list[EffectOrKind]] = [*Effect, *Kind]
EFFECTS_AND_KINDS: Final = {
    word.value: word for effect in Effect for word in _WORDS if word.partition(":")[0] == effect
}
"""By name, with each effect followed by its kinds."""

DEFAULT_KINDS: Final[dict[EffectOrKind, Kind]] = {
    Effect.IO: Kind.OTHER,
    Effect.NONDETERMINISTIC: Kind.ENVIRONMENT,
}
"""The kind of an effect that a pack or a declaration gives without one."""


def effect_of(word: EffectOrKind) -> Effect:
    return word.effect if isinstance(word, Kind) else word


def with_kinds(effects: Collection[Effect], kinds: Collection[Kind]) -> list[EffectOrKind]:
    """The effects in order, with their kinds in place of those that have any."""
    replaced = {kind.effect for kind in kinds}
    return [
        word
        for word in EFFECTS_AND_KINDS.values()
        if word not in replaced
        and effect_of(word) in effects
        and (word in effects or word in kinds)
    ]


class Cause(StrEnum):
    """Why the analysis could not see what some code does."""

    UNRESOLVED = "unresolved"
    """A name bound to nothing, as when a library is missing."""
    UNCATALOGUED = "uncatalogued"
    """A library member has a signature but no known effects."""
    EXTERN = "extern"
    DYNAMIC = "dynamic"
    REFLECTION = "reflection"
    UNIMPLEMENTED = "unimplemented"
    """No scanned type implements an abstract, interface or partial member."""
    OPEN_DELEGATE = "open-delegate"
    """A delegate that code outside the scan may have supplied was invoked."""
    AMBIGUOUS = "ambiguous"
    """Overloads stayed ambiguous, and they disagree."""
    POINTER = "pointer"
    """Memory was written through an address of unknown origin."""
    UNSUPPORTED = "unsupported"
    """Valid C# that the analysis does not handle."""
    VARIANT = "variant"
    """The code differs between builds, and not all of them were analysed."""
    SYNTAX_ERROR = "syntax-error"
    LIMIT = "limit"
    INTERNAL_ERROR = "internal-error"

    @property
    def bars_prediction(self) -> bool:
        """Whether the method's metrics are too unreliable to ask the forest about."""
        return self in (Cause.VARIANT, Cause.SYNTAX_ERROR, Cause.LIMIT, Cause.INTERNAL_ERROR)


class Blocker(NamedTuple):
    """Something that the analysis could not see."""

    cause: Cause
    subject: str
    """The member, name or message concerned."""


class Assumption(StrEnum):
    """Something unproven that a verdict rests on."""

    CLOSED_WORLD = "closed-world"
    OBJECT_METHODS = "object-methods"
    ENUMERATION = "enumeration"
    LOCK = "lock"
    DECLARATION = "declaration"
    PACK = "pack"


class Definition(StrEnum):
    """Which effects a pure method may have."""

    SIDE_EFFECT_FREE = "side-effect-free"
    DETERMINISTIC = "deterministic"
    STRICT = "strict"


class Verdict(StrEnum):
    PURE = "pure"
    CONDITIONAL = "conditional"
    IMPURE = "impure"
    UNKNOWN = "unknown"


class Basis(StrEnum):
    """Where a verdict comes from."""

    STATIC = "static"
    PREDICTED = "predicted"
    DECLARED = "declared"
    OBSERVED = "observed"


class Level(StrEnum):
    """CsPurity's five levels, best first."""

    PURE = "pure"
    LOCALLY_IMPURE = "locally-impure"
    PARAMETRICALLY_IMPURE = "parametrically-impure"
    UNKNOWN = "unknown"
    IMPURE = "impure"


class Declaration(NamedTuple):
    """A project's word for the effects of the members that match a pattern."""

    pattern: str
    """With `*` for any text. It is tried on a member's full name and on its ID."""
    effects: frozenset[StoredEffectOrKind]
    file: str = "purity.toml"
    """Where it is written."""
