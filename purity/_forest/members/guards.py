"""What no vote can outweigh: something that was seen, or input unlike any that was learnt from."""

from collections.abc import Iterator, Set
from enum import StrEnum
from typing import Final

from purity._analysis.unseen.records import Form, Member, Nearness, Outlook
from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import Cause, Effect, EffectOrKind, effect_of
from purity._forest.members.clues import plain_name
from purity._forest.members.risks import Guesses
from purity._forest.metrics.names import words_of

_IMITATED: Final = frozenset((Cause.UNRESOLVED, Cause.UNIMPLEMENTED, Cause.AMBIGUOUS))
"""The causes of unknown that removing code produces, and that the calibration therefore covers."""


class Objection(StrEnum):
    """Why a method is not predicted pure, whatever the vote. Each value completes a sentence."""

    WRITE = "it writes to an object that may have existed before the call"
    CACHE = "it keeps a value that unseen code computes, which may be no cache"
    DELEGATE = "it hands unseen code a delegate that has a forbidden effect"
    STORED_DELEGATE = "it hands unseen code a delegate that may be anyone's"
    KEPT_DELEGATE = (
        "it calls an unseen type that is made with a delegate, and may fill a store by it"
    )
    OVERRIDE = "scanned code that has a forbidden effect may run in an unseen member's place"
    AMBIGUITY = "an overload or override that may run has a forbidden effect"
    CAUSE = "training never met what blocks it"
    NAME = "training never met any word of an unseen method's name"
    CROWD = "it reaches more unseen code than can be weighed"

    @property
    def is_abstention(self) -> bool:
        """Whether the input is unfamiliar, so that neither verdict is predicted."""
        return self in (Objection.CAUSE, Objection.NAME, Objection.CROWD)


def objections(
    judgement: Judgement, outlook: Outlook, guesses: Guesses, forbidden: Set[EffectOrKind]
) -> tuple[Objection, ...]:
    causes = {blocker.cause for blocker in judgement.blockers}
    causes.update(stake.member.cause for stake in outlook.stakes)
    found = {*_seen(outlook, guesses, frozenset(map(effect_of, forbidden)))}
    if Cause.AMBIGUOUS in causes:
        found.add(Objection.AMBIGUITY)
    if not causes <= _IMITATED:
        found.add(Objection.CAUSE)
    if outlook.is_crowded:
        found.add(Objection.CROWD)
    if not all(is_familiar(stake.member, guesses) for stake in outlook.stakes):
        found.add(Objection.NAME)
    return tuple(objection for objection in Objection if objection in found)


def _seen(outlook: Outlook, guesses: Guesses, forbidden: Set[Effect]) -> Iterator[Objection]:
    if outlook.written >= Nearness.MAY_BE:
        yield Objection.WRITE
    if outlook.may_fill_cache:
        yield Objection.CACHE
    if outlook.delegated & forbidden:
        yield Objection.DELEGATE
    if outlook.hands_stored_delegate:
        yield Objection.STORED_DELEGATE
    for stake in outlook.stakes:
        is_on_old = stake.receiver >= Nearness.MAY_BE
        if is_on_old and stake.member.form is Form.ASSIGNMENT:
            yield Objection.WRITE
        kept = guesses.surroundings.kept_delegates(stake.member)
        if kept is not None and (is_on_old or kept & forbidden):
            yield Objection.KEPT_DELEGATE
        felt = forbidden - {Effect.USES_THIS, Effect.WRITES_THIS, Effect.WRITES_ARGUMENT}
        felt |= {Effect.WRITES_THIS} if is_on_old else set()
        felt |= {Effect.WRITES_ARGUMENT} if stake.arguments >= Nearness.MAY_BE else set()
        if any(
            not felt.isdisjoint(method.effects)
            for method in guesses.surroundings.overriding(stake.member)
        ):
            yield Objection.OVERRIDE


def is_familiar(member: Member, guesses: Guesses) -> bool:
    """Only a method needs a known name: most properties and constructors are alike."""
    known = (f"word {word}" in guesses.model.clues for word in words_of(plain_name(member.subject)))
    return member.form is not Form.CALL or any(known)
