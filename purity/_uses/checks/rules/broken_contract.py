"""PUR007: a member that does what a contract in `purity.toml` forbids."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Final

from purity._base.vocabulary import Blocker, Effect, EffectOrKind, Kind, effect_of
from purity._project.settings.model import Contract
from purity._uses.checks.faults import Fault
from purity._uses.checks.findings import Rule
from purity._uses.checks.inspection import Inspection
from purity._uses.checks.wording import deed, guilty_step, remedy
from purity._uses.contracts.bans import BannedCall
from purity._uses.contracts.breaches import Breach
from purity._uses.reports.names import full_name, short_name, subject_name
from purity._uses.reports.wording import CAUSES, EFFECTS

UNSEEN: Final = "unseen"
"""What a member offends by if it cannot be seen through."""
_REMEDIES: Final[dict[EffectOrKind, str]] = {
    Kind.CLOCK: "take the time as a parameter",
    Kind.RANDOM: "take the value as a parameter",
    Effect.LOGS: "leave the logging to the caller",
}


def _find(inspection: Inspection) -> Iterator[Fault]:
    for audit in inspection.audits:
        by_place = defaultdict(list)
        for breach in audit.breaches:
            by_place[breach.chain[0].file, breach.chain[0].span].append(breach)
        told: set[tuple[str, str]] = set()
        for place in sorted(by_place):
            for breach in _distinct(by_place[place]):
                if isinstance(breach.offence, Blocker):
                    # However often a member calls what cannot be seen, once is enough to say.
                    if (member := (breach.chain[0].member, breach.subject)) in told:
                        continue
                    told.add(member)
                yield _fault(inspection, audit.contract, breach)


def _distinct(breaches: Sequence[Breach]) -> Iterator[Breach]:
    """Of those at one place, one for each cause: `Task.Delay` is both a call and a wait."""
    offences, origins = set[str](), set[object]()
    for breach in sorted(breaches, key=_rank):
        origin = guilty_step(breach.chain)
        is_needless = isinstance(breach.offence, Blocker) and bool(offences)
        is_told = _offence(breach) in offences or (origin.file, origin.span) in origins
        if not (is_needless or is_told):
            origins.add((origin.file, origin.span))
            yield breach
        offences.add(_offence(breach))


def _rank(breach: Breach) -> tuple[bool, bool, bool, str, int]:
    offence = breach.offence
    is_effect = not isinstance(offence, BannedCall)
    order = "" if isinstance(offence, BannedCall) else _offence(breach)
    return isinstance(offence, Blocker), bool(breach.doubt), is_effect, order, len(breach.chain)


def _offence(breach: Breach) -> str:
    if isinstance(breach.offence, BannedCall):
        return breach.offence.pattern.text
    return UNSEEN if isinstance(breach.offence, Blocker) else str(breach.offence)


def _fault(inspection: Inspection, contract: Contract, breach: Breach) -> Fault:
    first, offence = breach.chain[0], breach.offence
    assert first.file is not None
    member, title = short_name(first.member), f"the contract '{contract.name}'"
    is_unproven = isinstance(offence, Blocker) or bool(breach.doubt)
    if isinstance(offence, Blocker):
        unseen = subject_name(offence.subject) or CAUSES[offence.cause]
        reason = f"it depends on {unseen}, which cannot be seen"
        advice = "restore the packages, declare its effects, or name it under through"
    elif isinstance(offence, BannedCall):
        reason, advice = deed(breach.chain), breach.remedy or "do without that member"
    else:
        reason = f"it {EFFECTS[offence]} ({offence}): {deed(breach.chain)}"
        advice = breach.remedy or _REMEDIES.get(offence) or remedy(effect_of(offence))
    if breach.port and not isinstance(offence, Blocker):
        advice += f", or name {full_name(breach.port)} under through"
    verb = "may break" if is_unproven else "breaks"
    doubt = f", though {breach.doubt}" if breach.doubt else ""
    return Fault(
        place=inspection.sources.place(first.file, first.span),
        member=first.member,
        heading=inspection.heading_of(first.member, first.file),
        subject=breach.subject,
        message=f"{member} {verb} {title}: {reason}{doubt}",
        advice=advice,
        chain=breach.chain,
        is_doubtful=is_unproven and not contract.require_proof,
        contract=contract,
        offence=_offence(breach),
    )


RULE = Rule(
    code="PUR007",
    name="broken-contract",
    summary="A member does what a contract forbids",
    help="A contract in purity.toml says what some members must not do or call, at any depth. "
    "Remove the effect at the end of the chain, or move the call out of the contract's code.",
    find=_find,
)
