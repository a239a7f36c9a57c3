"""A finding of `check`, as the protocol's diagnostic."""

from collections.abc import Iterable, Iterator

from lsprotocol.types import Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity

from purity._base.spans import Span
from purity._project.settings.model import Severity
from purity._project.settings.reader import place_of
from purity._uses.checks.faults import Fault, Place
from purity._uses.checks.findings import ContractState, Finding
from purity._uses.checks.rules import broken_contract
from purity._uses.lsp.snapshot import Snapshot
from purity._uses.reports.names import short_name
from purity._uses.reports.text import printable


def mistakes_in(contracts: Iterable[ContractState]) -> Iterator[Finding]:
    """`check` refuses a contract that selects nothing. Here it is a finding in its settings."""
    for state in contracts:
        if state.error:
            file, place = state.contract.file, place_of(state.contract)
            fault = Fault(
                place=Place(file, Span.of_line(int(place[len(file) + 1 :] or 1))),
                member="",
                heading=(),
                message=state.error.removeprefix(f"{place}: ").removesuffix("."),
                advice="correct the contract",
            )
            yield Finding(broken_contract.RULE, Severity.WARNING, fault)


def as_diagnostic(finding: Finding, snapshot: Snapshot) -> Diagnostic:
    fault, is_note = finding.fault, finding.severity is Severity.NOTE
    related: list[DiagnosticRelatedInformation] = []
    for step in fault.chain:
        deed = printable(f"{short_name(step.member)} {step.action}")
        if location := snapshot.location(step):
            related.append(DiagnosticRelatedInformation(location, deed))
        elif related:
            related[-1].message += f"; {deed}"  # A library has no place to go to.
    return Diagnostic(
        range=snapshot.text(fault.place.file).range(fault.place.span),
        message=printable(f"{fault.message}. Fix: {fault.advice}."),
        severity=DiagnosticSeverity.Information if is_note else DiagnosticSeverity.Warning,
        code=finding.rule.code,
        source="purity",
        related_information=related or None,
    )
