"""Works out what the tests leave untested, and which of that is worth another search."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from purity._scan.subjects import subjects_of
from purity._uses.testing.coverage import Probed
from purity._uses.testing.generation.omissions import BARRED, Omission, Reason
from purity._uses.testing.generation.record import Gap


class Coverage(NamedTuple):
    statements: Counter[str]
    """How many each selected type has, by its full name."""
    missed: Counter[str]
    omissions: dict[str, Omission]
    """For each member that no test runs, by its ID, but for those that only the compiler wrote."""


def gaps_in(probed: Probed, covered: frozenset[int]) -> dict[str, Gap]:
    """Those of the selected members, with no reasons yet."""
    session = probed.session
    return {
        member: Gap(len(statements), missed, is_barred=not session.plan.may_call(member))
        for member, statements in probed.statements.items()
        if session.selects(member) and (missed := len(statements - covered))
    }


def is_new(gap: Gap, recorded: Gap | None) -> bool:
    return (
        recorded is None
        or gap.statements != recorded.statements
        or gap.missed > recorded.missed
        or gap.is_barred < recorded.is_barred
    )


def explained(gap: Gap, omission: Omission | None) -> Gap:
    if gap.missed < gap.statements or omission is None:
        return gap
    return replace(gap, reason=omission.reason.name.lower(), detail=omission.detail)


def coverage_of(probed: Probed, gaps: Mapping[str, Gap]) -> Coverage:
    session, coverage = probed.session, Coverage(Counter(), Counter(), {})
    methods = (m for program in subjects_of(session.scan) for m in program.compilation.methods)
    unwritten = {method.id for method in methods if method.synthesis}
    for member in filter(session.selects, probed.statements):
        owner, gap = session.plan.entries[member].owner, gaps.get(member)
        coverage.statements[owner] += len(probed.statements[member])
        coverage.missed[owner] += gap.missed if gap else 0
        if gap and gap.missed == gap.statements and (gap.omission or member not in unwritten):
            risk = session.plan.obstacle(member)
            otherwise = Omission(BARRED[risk] if risk else Reason.NOT_CALLED)
            coverage.omissions[member] = gap.omission or otherwise
    return coverage
