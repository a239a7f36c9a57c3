"""Picks the methods worth verifying, and sorts them by what a witness would contradict."""

from collections import Counter
from enum import Enum

from msgspec import Struct

from purity._analysis.verdicts.definitions import allowed_effects
from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import Assumption, Basis, Verdict
from purity._scan.analysis import Analysis
from purity._scan.observations.records import WRITES
from purity._scan.records import Method
from purity._uses.testing.session import Session


class Standing(Enum):
    """What a scan says of a method. A conditional one counts as pure: it gets pure delegates."""

    PROVEN = "statically pure"
    VOUCHED = "by your settings"
    """It rests on a declaration, or has an effect that the project allows, such as logging."""
    PREDICTED = "predicted pure"
    UNKNOWN = "unknown"
    SUSPECTED = "predicted impure"
    OBSERVED = "observed earlier"


class Case(Struct, frozen=True):
    judgement: Judgement
    method: Method
    standing: Standing
    has_namesake: bool
    """Whether another project has its own method with this ID, which is all the runner goes by."""


def cases_of(session: Session) -> list[Case]:
    """The selected methods in which the analysis traced no write, and nothing forbidden."""
    scan = session.scan
    files = Counter(member for member, _ in {(each.id, each.file) for each in scan.report.methods})
    return [
        Case(judgement, method, _standing(scan.analysis, judgement, method), files[method.id] > 1)
        for judgement, method in zip(scan.analysis.judgements, scan.report.methods, strict=True)
        if judgement.verdict is not Verdict.IMPURE
        and not any(each in judgement.effects for each in WRITES)
        and session.selects(judgement.id)
    ]


def _standing(analysis: Analysis, judgement: Judgement, method: Method) -> Standing:
    if _is_vouched_for(analysis, judgement):
        return Standing.VOUCHED
    if judgement.verdict is not Verdict.UNKNOWN:
        return Standing.PROVEN
    if method.basis is Basis.OBSERVED:
        return Standing.OBSERVED
    if method.basis is Basis.PREDICTED:
        return Standing.SUSPECTED if method.verdict is Verdict.IMPURE else Standing.PREDICTED
    return Standing.UNKNOWN


def _is_vouched_for(analysis: Analysis, judgement: Judgement) -> bool:
    policy = analysis.policy_for(judgement)
    if judgement.basis is Basis.DECLARED:
        return True
    may_rest_on_one = policy.declarations or analysis.options.regions
    if may_rest_on_one and Assumption.DECLARATION in analysis.explain(judgement).assumptions:
        return True
    return not allowed_effects(policy.definition).issuperset(judgement.effects)
