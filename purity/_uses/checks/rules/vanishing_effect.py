"""PUR003: a side effect in the arguments of a `[Conditional]` call."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from purity._analysis.verdicts.evidence import explain
from purity._analysis.verdicts.records import Step
from purity._base.vocabulary import Effect
from purity._csharp.binding import bound
from purity._csharp.binding.walk import children, walk
from purity._uses.checks.bodies import Body
from purity._uses.checks.doubts import doubt_about_part
from purity._uses.checks.faults import Fault
from purity._uses.checks.findings import Rule
from purity._uses.checks.inspection import Inspection
from purity._uses.checks.probes import SIDE_EFFECTS, Probe, probe_of, run_probes
from purity._uses.checks.variables import shared_variables
from purity._uses.checks.wording import deed
from purity._uses.claims.branches import conditional_symbols
from purity._uses.reports.names import short_name

_MISSED: Final = frozenset(SIDE_EFFECTS) - {Effect.LOGS}
_LOOKS: Final = re.compile(r"\.(?:Exists|get_\w+|(?:Get|Enumerate|ReadAll)[A-Z]\w*)$")


def _find(inspection: Inspection) -> Iterator[Fault]:
    sites = [each for body in inspection.bodies for each in _sites(body)]
    for (call, probe), behaviour in zip(
        sites, run_probes([each for _, each in sites]), strict=True
    ):
        chains = [
            chain
            for effect, chain in explain([behaviour]).effects
            if _would_be_missed(effect, chain) and not doubt_about_part(effect, chain)
        ]
        if chains:
            chain, symbols = min(chains, key=len), " or ".join(conditional_symbols(call.method))
            message = (
                f"an argument of {short_name(call.method.id)} has a side effect that vanishes "
                f"without {symbols}: {deed(chain)}"
            )
            advice = "do it in a statement of its own, and pass the result"
            yield inspection.fault_at(probe.body, call, message, advice, chain)


def _would_be_missed(effect: Effect, chain: Sequence[Step]) -> bool:
    """To look at the world, as `File.Exists` does, is input that leaves it as it was."""
    only_looks = effect is Effect.IO and any(
        _LOOKS.search(short_name(each.member)) for each in chain if not each.file
    )
    return effect in _MISSED and not only_looks


def _sites(body: Body) -> Iterator[tuple[bound.Call, Probe]]:
    # Whatever a conditional method does vanishes with it.
    if conditional_symbols(body.method) or not any(map(conditional_symbols, body.callees)):
        return
    calls = [
        each
        for each in walk(body.function)
        if type(each) is bound.Call and conditional_symbols(each.method)
    ]
    shared = shared_variables(body.function, calls)
    for call in calls:
        operands = bound.Sequence(call.span, None, tuple(children(call)))
        yield call, probe_of(body, operands, shared)


RULE = Rule(
    code="PUR003",
    name="vanishing-effect",
    summary="An argument of a [Conditional] call has a side effect",
    help="The compiler drops a call of Debug.Assert, or of any [Conditional] method, together with "
    "its arguments. So Debug and Release builds behave differently. Do the work in a statement of "
    "its own, and pass its result.",
    find=_find,
)
