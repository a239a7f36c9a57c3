"""The definitions of purity and CsPurity's levels, each a table over effects."""

from collections.abc import Collection
from functools import cache
from typing import Final

from purity._base.vocabulary import (
    Definition,
    Effect,
    EffectOrKind,
    Kind,
    Level,
    Verdict,
    effect_of,
)

_DETERMINISTIC: Final = frozenset((Effect.USES_THIS, Effect.THROWS, Effect.FILLS_CACHE))
_ALLOWED: Final = {
    Definition.SIDE_EFFECT_FREE: _DETERMINISTIC
    | {Effect.READS_STATIC, Effect.NONDETERMINISTIC, Effect.READS_CULTURE},
    Definition.DETERMINISTIC: _DETERMINISTIC,
    Definition.STRICT: frozenset[Effect](),
}

_LOCAL: Final = frozenset((Effect.USES_THIS, Effect.WRITES_THIS, Effect.FILLS_CACHE))
_GLOBAL: Final = frozenset(Effect) - _LOCAL - {Effect.WRITES_ARGUMENT}


def allowed_effects(definition: Definition) -> frozenset[Effect]:
    return _ALLOWED[definition]


@cache
def forbidden_by(allowed: frozenset[EffectOrKind]) -> frozenset[EffectOrKind]:
    """What makes a method impure. Where only some of an effect's kinds are allowed, the others."""
    touched = set(map(effect_of, allowed))
    kinds = (kind for kind in Kind if kind not in allowed and kind.effect not in allowed)
    return frozenset((*kinds, *(effect for effect in Effect if effect not in touched)))


def verdict_of(
    effects: Collection[Effect],
    kinds: Collection[Kind],
    allowed: frozenset[EffectOrKind],
    *,
    is_blocked: bool,
    has_conditions: bool,
) -> Verdict:
    if not forbidden_by(allowed).isdisjoint((*effects, *kinds)):
        return Verdict.IMPURE
    if is_blocked:
        return Verdict.UNKNOWN
    return Verdict.CONDITIONAL if has_conditions else Verdict.PURE


def level_of(effects: Collection[Effect], *, is_blocked: bool) -> Level:
    if not _GLOBAL.isdisjoint(effects):
        return Level.IMPURE
    if is_blocked:
        return Level.UNKNOWN
    if Effect.WRITES_ARGUMENT in effects:
        return Level.PARAMETRICALLY_IMPURE
    return Level.LOCALLY_IMPURE if effects else Level.PURE
