"""Keeps suspicions from burying the findings."""

from collections import Counter
from typing import Final

from purity._uses.checks.findings import Finding, Outcome
from purity._uses.reports.text import counted

MOST_SUSPICIONS: Final = 10
"""For each rule."""


def abridged(outcome: Outcome) -> list[Finding]:
    """All that is certain, and the suspicions that speak for most members."""
    shown = []
    taken: Counter[str] = Counter()
    for finding in sorted(outcome.findings, key=lambda finding: -finding.fault.followers):
        taken[finding.rule.code] += finding.fault.is_doubtful
        if not finding.fault.is_doubtful or taken[finding.rule.code] <= MOST_SUSPICIONS:
            shown.append(finding)
    return sorted(shown, key=lambda finding: finding.order)


def omission(outcome: Outcome, shown: list[Finding]) -> str | None:
    missing = len(outcome.findings) - len(shown)
    return f"{counted(missing, 'note')} not shown; --format json has all" if missing else None
