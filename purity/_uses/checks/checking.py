"""Runs the rules over a scan, and takes away what is ignored or already in the baseline."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

from msgspec.structs import replace

from purity._base.deep_stack import run_deep
from purity._base.errors import NoCodeError, Notice
from purity._project.settings.model import CheckSettings, Severity
from purity._scan.running.local_settings import LocalSettings
from purity._scan.scanning import Scan
from purity._uses.checks.baseline import Baseline
from purity._uses.checks.contract_states import with_contracts
from purity._uses.checks.findings import ContractState, Finding, Outcome, Rule
from purity._uses.checks.focus import Focus
from purity._uses.checks.ignoring import Ignoring
from purity._uses.checks.inspection import Inspection
from purity._uses.checks.lineage import once_pure
from purity._uses.checks.rules import RULES, broken_contract, unchecked_code
from purity._uses.checks.sources import Sources

_DEFAULTS: Final = {rule.code: rule.severity for rule in RULES}
_EVERYTHING: Final = Focus()


def check(
    scan: Scan,
    settings: CheckSettings,
    baseline: Baseline | None,
    home: Path | None = None,
    focus: Focus = _EVERYTHING,
    *,
    only: Rule | None = None,
) -> Outcome:
    """`home` is the baseline's folder, from which a finding about a whole file names that."""
    sources = Sources(scan.analysis.path_of, home or scan.root, scan.analysis.lines_of)
    local = LocalSettings(settings, scan.analysis.options.regions)
    pure = once_pure(scan, baseline, home or scan.root) if baseline else {}
    inspection = Inspection(scan, local, pure, sources, focus)
    rules = {rule.code: rule for rule in _rules(local) if only is None or rule.code == only.code}
    found = [one for rule in rules.values() for one in run_deep(_findings, rule, inspection)]
    outcome = _outcome(found, scan.report.notices, local, baseline, sources)
    has_contracts = broken_contract.RULE.code in rules and focus.files is None
    return run_deep(with_contracts, outcome, inspection) if has_contracts else outcome


def contract_states(scan: Scan, settings: CheckSettings) -> tuple[ContractState, ...]:
    """For a caller that wants no other rule run, and no baseline."""
    return check(scan, settings, None, only=broken_contract.RULE).contracts


def check_nothing(
    file: str,
    error: NoCodeError,
    settings: CheckSettings,
    baseline: Baseline | None,
    sources: Sources,
) -> Outcome:
    """The outcome for a path that leads to no C#."""
    fault = unchecked_code.without_code(file, sources.id_of(file), error)
    local = LocalSettings(settings)
    rules = (rule for rule in _rules(local) if rule.code == unchecked_code.RULE.code)
    found = [Finding(rule, rule.severity, fault) for rule in rules]
    return _outcome(found, (), local, baseline, sources)


def _rules(settings: LocalSettings) -> tuple[Rule, ...]:
    """The rules that are on for any file."""
    rules = []
    for rule in RULES:
        severities = (_severity(rule.code, chosen) for chosen in settings.distinct)
        if severity := next((one for one in severities if one is not Severity.OFF), None):
            rules.append(replace(rule, severity=severity))
    return tuple(rules)


def _severity(code: str, settings: CheckSettings) -> Severity:
    return dict(settings.rules).get(code, _DEFAULTS[code])


def _outcome(
    found: list[Finding],
    notices: Sequence[Notice],
    settings: LocalSettings,
    baseline: Baseline | None,
    sources: Sources,
) -> Outcome:
    found.sort(key=lambda finding: (finding.fault.place, finding.identity))
    ignoring = Ignoring(settings, sources)
    wanted = [finding for finding in found if not ignoring.covers(finding)]
    new = tuple(baseline.beyond(wanted) if baseline else wanted)
    return Outcome(
        rules=_rules(settings),
        findings=new,
        notices=(*notices, *sorted(ignoring.notices)),
        ignored=len(found) - len(wanted),
        baselined=len(wanted) - len(new),
    )


def _findings(rule: Rule, inspection: Inspection) -> list[Finding]:
    """A file that several projects compile is reported once, and a proof before a suspicion."""
    found: dict[object, Finding] = {}
    for fault in sorted(rule.find(inspection), key=lambda fault: fault.is_doubtful):
        severity = _severity(rule.code, inspection.settings.of(fault.place.file))
        if severity is not Severity.OFF and inspection.focus.admits(fault.place.file):
            finding = Finding(rule, Severity.NOTE if fault.is_doubtful else severity, fault)
            found.setdefault((fault.place, finding.identity), finding)
    return list(found.values())
