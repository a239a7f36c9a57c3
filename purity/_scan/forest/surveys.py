"""Joins what an analysis's build sets say of unseen code."""

from collections.abc import Sequence

from purity._analysis.unseen.records import Heirs, Member, Outlook, Stake, Usage
from purity._analysis.verdicts.records import Judgement
from purity._scan.analysis import Analysis


def outlook_of(analysis: Analysis, judgement: Judgement) -> Outlook:
    """Empty unless the method is unknown."""
    outlooks = [*dict.fromkeys(analysis.outlooks(judgement))]
    return _joined(outlooks) if len(outlooks) > 1 else next(iter(outlooks), Outlook())


def usages_of(analysis: Analysis) -> dict[Member, Usage]:
    """Each member's is that of the first build set in which it is unseen."""
    return {
        member: usage
        for survey in reversed(analysis.surveys)
        for member, usage in survey.usages.items()
    }


def heirs_of(analysis: Analysis) -> dict[str, Heirs]:
    return {
        name: heirs for survey in reversed(analysis.surveys) for name, heirs in survey.heirs.items()
    }


def _joined(outlooks: Sequence[Outlook]) -> Outlook:
    stakes: dict[Member, Stake] = {}
    for stake in (stake for outlook in outlooks for stake in outlook.stakes):
        known = stakes.get(stake.member, stake)
        stakes[stake.member] = Stake(
            stake.member,
            min(known.depth, stake.depth),
            max(known.receiver, stake.receiver),
            max(known.arguments, stake.arguments),
        )
    return Outlook(
        stakes=tuple(stakes.values()),
        written=max(outlook.written for outlook in outlooks),
        may_fill_cache=any(outlook.may_fill_cache for outlook in outlooks),
        delegated=frozenset().union(*(outlook.delegated for outlook in outlooks)),
        hands_stored_delegate=any(outlook.hands_stored_delegate for outlook in outlooks),
        conditions=tuple(sorted({name for outlook in outlooks for name in outlook.conditions})),
        dispatches=any(outlook.dispatches for outlook in outlooks),
        is_crowded=any(outlook.is_crowded for outlook in outlooks),
    )
