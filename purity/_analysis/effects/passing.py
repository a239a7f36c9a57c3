"""Which effects and assumptions a unit has by itself, and which its calls pass on to it.

A set of them is a bit mask.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cache
from typing import Final, TypeAlias

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Role
from purity._analysis.solver.facts import HEADING, Action, Edge, Trace
from purity._analysis.solver.units import Unit
from purity._base.vocabulary import EFFECTS_AND_KINDS, Assumption, Effect, EffectOrKind, effect_of

Mask: TypeAlias = int
BITS: Final[Mapping[EffectOrKind | Assumption, Mask]] = {
    word: 1 << number for number, word in enumerate((*EFFECTS_AND_KINDS.values(), *Assumption))
}
_ASSUMPTIONS: Final = sum(map(BITS.__getitem__, Assumption))
_USES_THIS: Final = BITS[Effect.USES_THIS]
_CONSTRUCTOR, _LIBRARY = Role.CONSTRUCTOR, Role.LIBRARY


def mask_of(words: Iterable[EffectOrKind | Assumption]) -> Mask:
    """No word may come twice."""
    return sum(map(BITS.__getitem__, words))


def own_mask(unit: Unit, mutable_statics: frozenset[str]) -> Mask:
    facts = unit.facts
    mask = mask_of(facts.effects) | mask_of(facts.assumptions)
    if facts.statics_written:
        mask |= BITS[Effect.WRITES_STATIC]
    if not mutable_statics.isdisjoint(facts.statics_read):
        mask |= BITS[Effect.READS_STATIC]
    # A library's member has no effect on a caller unless the receiver is that caller's `this`.
    return mask | _USES_THIS if unit.procedure.role is _LIBRARY else mask


def own_trace(unit: Unit, word: EffectOrKind, mutable_statics: Container[str]) -> Trace | None:
    facts, key = unit.facts, unit.procedure.key
    if word is Effect.USES_THIS and unit.procedure.role is _LIBRARY:
        return Trace(key, HEADING, Action.PERFORMS, word)
    if word in facts.effects:
        return facts.effects[word]
    if word is Effect.WRITES_STATIC:
        return next(iter(facts.statics_written.values()), None)
    reads = facts.statics_read.items() if word is Effect.READS_STATIC else ()
    changing = (Trace(key, at, Action.READS, f) for f, at in reads if f in mutable_statics)
    return next(changing, None)


def passed_on(unit: Unit, masks: Mapping[str, Mask]) -> Iterator[tuple[Edge, Mask]]:
    """What gets past each call. Of ambiguous candidates, only what they all have does."""
    common: Mapping[int, Mask] | None = None
    is_constructor = unit.procedure.role is _CONSTRUCTOR
    for edge in unit.facts.calls:
        mask = masks[edge.callee]
        if edge.muted:
            mask &= unmuted(edge.muted)
        if is_constructor or not edge.on_this:
            mask &= ~_USES_THIS
        if edge.rival:
            common = _common_to_rivals(unit, masks) if common is None else common
            mask &= common[edge.rival.group] | _ASSUMPTIONS
        yield edge, mask


@cache
def unmuted(muted: ir.Effects) -> Mask:
    return ~mask_of(word for word in EFFECTS_AND_KINDS.values() if effect_of(word) in muted)


def _common_to_rivals(unit: Unit, masks: Mapping[str, Mask]) -> dict[int, Mask]:
    candidates: dict[ir.Rival, Mask] = {}
    for edge in unit.facts.calls:
        if edge.rival:
            candidates[edge.rival] = candidates.get(edge.rival, 0) | masks[edge.callee]
    common = {rival.group: -1 for rival in candidates}
    for group, total in {(rival.group, rival.total) for rival in candidates}:
        for number in range(total):
            common[group] &= candidates.get(ir.Rival(group, number, total), 0)
    return common
