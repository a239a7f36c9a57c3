"""Ranks the unseen members by the verdicts that they block, and guesses what to declare."""

import re
from collections import Counter, defaultdict
from typing import Final

from msgspec import Struct

from purity._analysis.unseen.records import Form, Member, Sign
from purity._base.vocabulary import Cause, Definition, Effect, Verdict
from purity._forest.members.declaring import Guess, guess
from purity._forest.members.guards import is_familiar
from purity._forest.members.risks import Guesses
from purity._scan.analysis import Analysis
from purity._scan.forest.measuring import guesses_for
from purity._scan.forest.surveys import outlook_of

_GUESSABLE: Final = (Cause.UNRESOLVED, Cause.UNIMPLEMENTED, Cause.UNCATALOGUED)
_DECLARABLE: Final = (*_GUESSABLE, Cause.EXTERN, Cause.REFLECTION, Cause.DYNAMIC)
_NAME: Final = re.compile(r"[^\s*]+")
"""A subject may be a message, and a star in a declaration would match more than the member."""


class Suggestion(Struct, frozen=True):
    name: str
    cause: Cause
    blocks: int
    """How many unknown methods reach it."""
    blocks_alone: int
    """Those of them that reach no other unseen member."""
    guess: Guess | None
    """`None` if the model knows nothing of such members."""


def suggestions(analysis: Analysis) -> list[Suggestion]:
    """The member that blocks the most comes first."""
    guesses = guesses_for(analysis)
    forms: defaultdict[str, dict[Member, None]] = defaultdict(dict)
    blocks, alone = Counter[str](), Counter[str]()
    for judgement in analysis.judgements:
        if judgement.verdict is Verdict.UNKNOWN:
            members = [stake.member for stake in outlook_of(analysis, judgement).stakes]
            names = {member.subject for member in members}
            blocks.update(names)
            alone.update(names if len(names) == 1 else ())
            for member in members:
                if _is_declarable(member, guesses):
                    forms[member.subject][member] = None
    guesses.of(member for members in forms.values() for member in members)
    definition = analysis.options.definition
    found = (
        Suggestion(
            name,
            next(iter(members)).cause,
            blocks[name],
            alone[name],
            _guess([*members], guesses, definition),
        )
        for name, members in forms.items()
    )
    return sorted(found, key=lambda one: (-one.blocks, -one.blocks_alone, one.name))


def _is_declarable(member: Member, guesses: Guesses) -> bool:
    is_written = member.cause is not Cause.UNRESOLVED or member in guesses.surroundings.usages
    return is_written and member.cause in _DECLARABLE and bool(_NAME.fullmatch(member.subject))


def _guess(members: list[Member], guesses: Guesses, definition: Definition) -> Guess | None:
    if not all(member.cause in _GUESSABLE and is_familiar(member, guesses) for member in members):
        return None
    # The line will also hold where the member is used by methods that are impure anyway.
    usages, (cause, subject, _) = guesses.surroundings.usages, members[0]
    used = [
        member for form in Form if (member := Member(cause, subject, form)) in usages
    ] or members
    chances = guesses.of(used)
    found = guess([chances[member] for member in used], definition)
    is_bare = all(
        member in usages and Sign.ON_OBJECT not in usages[member].signs for member in used
    )
    if is_bare and Effect.WRITES_THIS in found.effects:
        # The call names no receiver, so a declared write to one would be lost.
        effects = {*found.effects, Effect.WRITES_STATIC} - {Effect.WRITES_THIS}
        return found._replace(effects=tuple(filter(effects.__contains__, Effect)))
    return found
