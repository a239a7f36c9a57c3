"""PUR001: `[Pure]` on a method that is not."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from purity._base.vocabulary import Verdict
from purity._csharp.symbols.types import TypeDefinition
from purity._uses.checks.faults import Fault
from purity._uses.checks.findings import Rule
from purity._uses.checks.impurity import impurity_of
from purity._uses.checks.inspection import Inspection, Judged
from purity._uses.checks.unlisted_claims import unlisted_faults
from purity._uses.checks.wording import guilty_step
from purity._uses.claims.attributes import Claim
from purity._uses.reports.names import short_name
from purity._uses.reports.text import counted


def _find(inspection: Inspection) -> Iterator[Fault]:
    faults = list(_faults(inspection, inspection.methods))
    if inspection.focus.files is not None and any(map(_is_suspicion, faults)):
        faults = list(_faults(inspection, inspection.all_methods))
    suspicions: dict[tuple[str, int], list[Fault]] = {}
    for fault in faults:
        if _is_suspicion(fault):
            deed = guilty_step(fault.chain)
            suspicions.setdefault((deed.member, deed.line), []).append(fault)
        else:
            yield fault
    yield from map(_nearest, suspicions.values())
    yield from unlisted_faults(inspection)


def _faults(inspection: Inspection, methods: Iterable[Judged]) -> Iterator[Fault]:
    for method in methods:
        is_impure = method.record.verdict is Verdict.IMPURE
        if is_impure and (claim := inspection.claim_of(method)):
            yield _fault(inspection, method, claim)


def _is_suspicion(fault: Fault) -> bool:
    return fault.is_doubtful and bool(fault.chain)


def _nearest(suspicions: Sequence[Fault]) -> Fault:
    """One cache or override can put thousands of claims in doubt. One note speaks for them all."""
    nearest = min(suspicions, key=lambda fault: len(fault.chain))
    if others := len({fault.member for fault in suspicions}) - 1:
        message = f"{nearest.message}; the same goes for {counted(others, 'other claim')}"
        return replace(nearest, message=message, followers=others)
    return nearest


def _fault(inspection: Inspection, method: Judged, claim: Claim) -> Fault:
    opening = f"{short_name(method.record.id)} is [{claim.attribute}]{_origin(claim)}, but"
    if fault := impurity_of(inspection, method, opening, f"remove [{claim.attribute}]"):
        return fault
    message = f"{opening} the forest predicts that it is impure"
    fault = inspection.fault_in(method, message, "see what it calls with 'purity explain'")
    return replace(fault, is_doubtful=True)


def _origin(claim: Claim) -> str:
    if claim.inherited_from:
        return f" through {short_name(claim.inherited_from.id)}"
    return " through its type" if isinstance(claim.bearer, TypeDefinition) else ""


RULE = Rule(
    code="PUR001",
    name="false-claim",
    summary="A method marked [Pure] is not pure",
    help="Callers and tools take [Pure] to mean that a call can be dropped, repeated or moved. "
    "The attribute also counts on a property, a type, or an interface or base member. "
    "Remove the effect at the end of the chain, or remove the attribute.",
    find=_find,
)
