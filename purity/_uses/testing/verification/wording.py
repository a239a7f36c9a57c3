"""Words what a verification found, and what it did not."""

from collections.abc import Iterator, Sequence
from typing import Final

from purity._uses.reports.data import confidence_text
from purity._uses.reports.names import signature
from purity._uses.reports.text import BLANK, Line, Span, Tone, counted, faint, line, strong
from purity._uses.reports.witnesses import as_evidence
from purity._uses.testing.plan import Plan
from purity._uses.testing.refusals import as_refusals
from purity._uses.testing.risks import Risk
from purity._uses.testing.verification.cases import Case, Standing
from purity._uses.testing.verification.findings import Findings

_HEADINGS: Final = {
    Standing.OBSERVED: strong("Witnessed in an earlier run"),
    Standing.SUSPECTED: strong("Predicted impure, and confirmed"),
    Standing.UNKNOWN: strong("Unknown until now"),
    Standing.PREDICTED: strong("Predicted pure, and overturned"),
    Standing.VOUCHED: strong("Rests on what you declare or allow, so the verdict stays"),
    Standing.PROVEN: Span("PURITY WAS WRONG: its static analysis called these pure", Tone.BAD),
}
"""The gravest comes last, where a terminal leaves it in view."""
_ALARM: Final = (
    "That is a bug in purity, unless the build rewrote the code, or an assumption "
    "that purity explain names does not hold. Please report it, with the lines above."
)
_RISKS: Final = {
    Risk.IO: ("may do input or output", Risk.IO),
    Risk.UNSEEN: ("may run code that was not seen", Risk.UNSEEN),
    Risk.UNPROVEN: ("may run code not proven free of input and output", Risk.UNSEEN),
}
"""The words for each risk, and the permit that lifts it."""


def as_findings(findings: Findings, plan: Plan) -> list[Line]:
    if not findings.cases:
        return [line("There is nothing to verify: the analysis found no method that may be pure.")]
    lines: list[Line] = []
    for standing, heading in _HEADINGS.items():
        if seen := findings.witnessed(standing):
            lines += [line(heading), BLANK]
            for case in seen:
                lines += [_title(case), *as_evidence(findings.witnesses[case], "    "), BLANK]
    lines += _table(findings)
    if caveats := [*_about_calls(findings), *_about_omissions(findings, plan)]:
        lines += [BLANK, *map(line, caveats)]
    if wrong := findings.witnessed(Standing.PROVEN):
        methods = counted(len(wrong), "statically pure method")
        lines += [BLANK, line(Span(f"{methods} changed something. {_ALARM}", Tone.BAD))]
    return lines


def _title(case: Case) -> Line:
    method = case.method
    is_guess = case.standing in (Standing.PREDICTED, Standing.SUSPECTED)
    confidence = f", confidence was {confidence_text(method)}" if is_guess else ""
    place = f"  {method.file}:{method.line}{confidence}"
    return line("  ", strong(signature(method.id)), faint(place))


def _table(findings: Findings) -> Iterator[Line]:
    cases, witnesses, results = findings.cases, findings.witnesses, findings.results
    yield line(faint(f"{'':<18}{'Methods':>8}{'Mutate':>8}{'No change seen':>16}{'Not run':>9}"))
    for standing in Standing:
        if group := [each for each in cases if each.standing is standing]:
            mutate = sum(each in witnesses for each in group)
            quiet = sum(each.method.id in results.calls and each not in witnesses for each in group)
            yield line(
                f"{standing.value.capitalize():<18}{len(group):>8,}",
                Span(f"{mutate:>8,}", Tone.BAD if mutate else Tone.PLAIN),
                f"{quiet:>16,}{len(group) - mutate - quiet:>9,}",
            )


def _about_calls(findings: Findings) -> Iterator[str]:
    results = findings.results
    members = [each.method.id for each in findings.cases if each not in findings.witnesses]
    if calls := sum(results.calls[each] for each in members):
        yield (
            f"No change was seen in {counted(calls, 'call')}. That proves nothing: other inputs "
            "may cause one, so those verdicts stay as they were."
        )
    if fillers := len(results.fillers.intersection(members)):
        yield f"{counted(fillers, 'method')} filled a cache, which does not count as a change."
    if throwers := len((results.calls.keys() - results.finishers).intersection(members)):
        yield f"{counted(throwers, 'method')} threw at every call, and so showed little."


def _about_omissions(findings: Findings, plan: Plan) -> Iterator[str]:
    results = findings.results
    idle = [
        each
        for each in findings.cases
        if each not in findings.witnesses
        and each.method.id not in results.calls
        and each.method.id not in results.blocked
    ]
    if namesakes := sum(each.has_namesake for each in idle):
        yield f"Not run: {namesakes:,} that share an ID across projects. Verify each project alone."
    obstacles = _obstacles([each.method.id for each in idle if not each.has_namesake], plan)
    for risk, (danger, permit) in _RISKS.items():
        if barred := sum(risk in each for each in obstacles):
            yield (
                f"Not run: {barred:,} that {danger}, or whose constructors may. "
                f"To run them, pass --permit {permit}."
            )
    if any(Risk.UNPROVEN in each for each in obstacles):
        yield f"Only proven code ran, for want of confinement: {findings.unconfined}."
    yield from as_refusals(results.blocked, "Stopped calling")
    if unreached := obstacles.count(frozenset()):
        yield f"Not run: {unreached:,} for which no receiver or arguments could be made."
    if results.lost:
        yield f"Lost: {counted(results.lost, 'call')} that ended the process or passed a limit."
    if not results.watched_all_statics:
        yield "A type initialiser ended the process or was blocked, so fewer statics were watched."
    if results.is_cut_short:
        yield "The time ran out; a larger --seconds would try more."


def _obstacles(idle: Sequence[str], plan: Plan) -> list[frozenset[Risk]]:
    """For each method, the risks that bar it, or else that bar every constructor of its type."""
    shared: dict[str, frozenset[Risk]] = {}
    for member, entry in plan.entries.items():
        if ".#ctor" in member:
            shared[entry.owner] = shared.get(entry.owner, entry.risks) & entry.risks
    barred = (
        entry.risks - plan.permitted or shared.get(entry.owner, frozenset()) - plan.permitted
        for entry in map(plan.entries.__getitem__, idle)
    )
    # The permit for any other risk lifts that one too.
    return [risks - {Risk.UNPROVEN} or risks for risks in barred]
