"""PUR006: a method that was pure in the baseline, and no longer is."""

from collections import Counter
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import Basis, Cause, Verdict
from purity._uses.checks.baseline import unqualified
from purity._uses.checks.faults import Fault
from purity._uses.checks.findings import Rule
from purity._uses.checks.impurity import impurity_of
from purity._uses.checks.inspection import Inspection, Judged
from purity._uses.reports.names import full_name, parameters, short_name, subject_name
from purity._uses.reports.text import counted

_ACCEPT = "accept it with --update-baseline"


def _find(inspection: Inspection) -> Iterator[Fault]:
    """One edit can cost hundreds of callers their purity. Only the deepest is reported."""
    faults = [
        _fault(inspection, method)
        for method in inspection.all_methods
        if method.record.id in inspection.once_pure and _is_lost(method)
    ]
    lost = {(fault.member, fault.is_doubtful) for fault in faults}
    causes = [_cause(fault, lost) for fault in faults]
    followers = Counter(
        cause for cause, fault in zip(causes, faults, strict=True) if cause != fault.member
    )
    for cause, fault in zip(causes, faults, strict=True):
        # In a recursion each may blame the other, so a method that is blamed is always shown.
        if number := followers[fault.member]:
            message = f"{fault.message}; {counted(number, 'caller')} changed with it"
            yield replace(fault, message=message, followers=number)
        elif cause == fault.member:
            yield fault


def _cause(fault: Fault, lost: Collection[tuple[str, bool]]) -> str:
    """The last member of its chain that was lost in the same way."""
    members = (step.member for step in reversed(fault.chain))
    return next((member for member in members if (member, fault.is_doubtful) in lost), fault.member)


def _is_lost(method: Judged) -> bool:
    verdicts = (method.record.verdict, method.judgement.verdict)
    return Verdict.IMPURE in verdicts or Verdict.UNKNOWN in verdicts


def _fault(inspection: Inspection, method: Judged) -> Fault:
    own = method.record.id
    former, is_sure = inspection.once_pure[own]
    as_what = "" if unqualified(former) == unqualified(own) else f" as {_in_full(former)}"
    opening = f"{short_name(own)} {'was' if is_sure else 'may have been'} pure{as_what}, but now"
    if fault := impurity_of(inspection, method, opening, _ACCEPT):
        return fault
    blocker, chain = inspection.analysis.explain(method.judgement).blockers[0]
    message = f"{opening} it depends on {subject_name(blocker.subject)}, which cannot be seen"
    advice = f"declare its effects, or {_ACCEPT}"
    if method.judgement.failure:
        advice = f"see 'purity explain', or {_ACCEPT}"
    elif lacks_package(method.judgement):
        advice = "restore the packages, or declare its effects"
    fault = inspection.fault_in(method, message, advice, chain)
    return replace(fault, basis=Basis.STATIC, is_doubtful=True)


def lacks_package(judgement: Judgement) -> bool:
    """Whether it is unknown only for want of names, as it would be before a restore."""
    causes = {blocker.cause for blocker in judgement.blockers}
    return judgement.verdict is Verdict.UNKNOWN and causes == {Cause.UNRESOLVED}


def _in_full(member: str) -> str:
    return full_name(member) + parameters(member)


RULE = Rule(
    code="PUR006",
    name="lost-purity",
    summary="A method that was pure in the baseline no longer is",
    help="Its callers may have come to rely on that. Remove the effect at the end of the chain or, "
    "if the change is meant, record it with 'purity check --update-baseline'.",
    find=_find,
)
