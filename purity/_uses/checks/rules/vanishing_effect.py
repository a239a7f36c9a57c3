"""PUR003: a side effect in operands that may never be evaluated, as a `[Conditional]` call's."""

from collections.abc import Iterator

from purity._csharp.binding import bound
from purity._csharp.symbols.members import RefKind
from purity._uses.checks.bodies import Body
from purity._uses.checks.faults import Fault
from purity._uses.checks.findings import Rule
from purity._uses.checks.inspection import Inspection
from purity._uses.checks.probes import Probe, probe_of, run_probes
from purity._uses.checks.side_effects import noticeable_chains
from purity._uses.checks.skipped_code import Skipped, may_skip, skipped_in
from purity._uses.checks.variables import shared_variables, unread_after
from purity._uses.checks.wording import deed
from purity._uses.claims.branches import conditional_symbols


def _find(inspection: Inspection) -> Iterator[Fault]:
    sites = [site for body in inspection.bodies for site in _sites(body)]
    behaviours = run_probes([probe for _, probe in sites])
    for (skipped, probe), behaviour in zip(sites, behaviours, strict=True):
        if chain := min(noticeable_chains(behaviour), key=len, default=None):
            message = (
                f"{skipped.what} has a side effect that vanishes {skipped.when}: {deed(chain)}"
            )
            advice = "do it in a statement of its own, and pass the result"
            yield inspection.fault_at(probe.body, skipped.call, message, advice, chain)


def _sites(body: Body) -> Iterator[tuple[Skipped, Probe]]:
    # Whatever a conditional method does vanishes with it.
    if conditional_symbols(body.method) or not may_skip(body):
        return
    found = list(skipped_in(body.function))
    shared = shared_variables(body.function, (one for site in found for one in site.operands))
    for skipped in found:
        operands = bound.Sequence(skipped.call.span, None, skipped.operands)
        dead = unread_after(body.function, skipped.call) & shared.keys()
        yield skipped, probe_of(body, operands, shared | dict.fromkeys(dead, RefKind.VALUE))


RULE = Rule(
    code="PUR003",
    name="vanishing-effect",
    summary="An argument that may never be evaluated has a side effect",
    help="The compiler drops a call of Debug.Assert, of any [Conditional] method or of a partial "
    "method without a body, together with its arguments. An interpolated string handler can have "
    "the holes of its string skipped. Do the work in a statement of its own, and pass its result.",
    find=_find,
)
