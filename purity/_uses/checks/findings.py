"""What a rule is, and what it finds."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from msgspec import Struct

from purity._base.errors import Notice
from purity._project.settings.model import Contract, Severity
from purity._uses.checks.faults import Fault, Place
from purity._uses.checks.inspection import Inspection
from purity._uses.reports.names import short_name


class Rule(Struct, frozen=True, kw_only=True):
    code: str
    name: str
    summary: str
    help: str
    severity: Severity = Severity.WARNING
    """Unless the settings choose another."""
    find: Callable[[Inspection], Iterable[Fault]]


class Finding(Struct, frozen=True):
    rule: Rule
    severity: Severity
    fault: Fault

    @property
    def identity(self) -> tuple[str, str, str]:
        """What stays the same when code moves. Like faults in one member share it."""
        fault, subject = self.fault, self.fault.subject
        if fault.contract:
            # A restore may give the callee its namespace and its parameters.
            subject = f"{fault.contract.name}: {fault.offence} {short_name(subject)}".rstrip()
        return self.rule.code, fault.member, subject

    @property
    def order(self) -> tuple[bool, Place, tuple[str, str, str]]:
        """Warnings before notes."""
        return self.severity is Severity.NOTE, self.fault.place, self.identity


class ContractState(Struct, frozen=True, kw_only=True):
    """How one contract has fared."""

    contract: Contract
    forbids: str
    """In words."""
    members: int
    """How many it selects."""
    findings: tuple[Finding, ...]
    """Its warnings and notes, less those that are ignored or in the baseline."""
    error: str | None
    """Why it cannot be checked, with its place in the settings."""

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)


class Outcome(Struct, frozen=True, kw_only=True):
    """The result of one check."""

    rules: tuple[Rule, ...]
    """The rules that ran."""
    findings: tuple[Finding, ...]
    """Sorted by place."""
    notices: tuple[Notice, ...]
    """The scan's, and then those about comments and contracts."""
    ignored: int
    """How many more a comment or a setting silenced."""
    baselined: int
    """How many more the baseline holds."""
    contracts: tuple[ContractState, ...] = ()
    version: str = ""
    """The version of purity."""

    def count(self, severity: Severity) -> int:
        return sum(each.severity is severity for each in self.findings)
