"""Findings for programs. Fields may be added; none may be removed or change its meaning."""

import json

from msgspec.structs import asdict

from purity._analysis.verdicts.records import Step
from purity._project.settings.model import Severity
from purity._uses.checks.findings import ContractState, Finding, Outcome
from purity._uses.checks.sources import Sources
from purity._uses.reports.logs import defused, in_json


def render(outcome: Outcome, _sources: Sources) -> str:
    document = {
        "format": 1,
        "summary": {
            "warnings": outcome.count(Severity.WARNING),
            "notes": outcome.count(Severity.NOTE),
            "baselined": outcome.baselined,
            "ignored": outcome.ignored,
        },
        "notices": list(map(asdict, outcome.notices)),
        "findings": list(map(_finding, sorted(outcome.findings, key=lambda each: each.order))),
        "contracts": list(map(_contract, outcome.contracts)),
    }
    return defused(json.dumps(document, indent=2), in_json) + "\n"


def _contract(state: ContractState) -> dict[str, object]:
    return {
        "name": state.contract.name,
        "members": state.members,
        "warnings": state.count(Severity.WARNING),
        "notes": state.count(Severity.NOTE),
    }


def _finding(finding: Finding) -> dict[str, object]:
    fault = finding.fault
    return {
        "rule": finding.rule.code,
        "severity": finding.severity,
        "basis": fault.basis,
        "file": fault.place.file,
        **asdict(fault.place.span),
        "member": fault.member,
        "subject": fault.subject or None,
        "contract": fault.contract.name if fault.contract else None,
        "offence": fault.offence or None,
        "message": fault.message,
        "fix": fault.advice,
        "chain": list(map(_step, fault.chain)),
    }


def _step(step: Step) -> dict[str, object]:
    return {"member": step.member, "file": step.file, **asdict(step.span), "action": step.action}
