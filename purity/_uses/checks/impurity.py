"""Words the evidence against a method that ought to be pure."""

from msgspec.structs import replace

from purity._base.vocabulary import Basis, Verdict, effect_of
from purity._uses.checks.faults import Fault
from purity._uses.checks.inspection import Inspection, Judged
from purity._uses.checks.wording import deed, remedy


def impurity_of(inspection: Inspection, method: Judged, opening: str, way_out: str) -> Fault | None:
    """The surest effect that was traced or observed, if any was.

    `opening` starts the message, and `way_out` is what to do if the effect is to stay.
    """
    suspicions = []
    for word, chain in inspection.offences(method):
        effect = effect_of(word)
        kind = "" if word is effect else f" ({word})"
        message = f"{opening} it {inspection.meaning(method, effect)}{kind}: {deed(chain)}"
        fault = inspection.fault_in(method, message, f"{remedy(effect)}, or {way_out}", chain)
        if not (doubt := inspection.doubt_about(effect, chain)):
            return fault
        suspicions.append(replace(fault, message=f"{message}, though {doubt}", is_doubtful=True))
    if method.record.basis is Basis.OBSERVED and method.record.verdict is Verdict.IMPURE:
        message = f"{opening} it was seen to change state when it ran"
        return inspection.fault_in(method, message, f"stop that change, or {way_out}")
    return next(iter(suspicions), None)
