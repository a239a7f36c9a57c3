"""What a rule is, and what it finds."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from msgspec import Struct

from purity._base.errors import Notice
from purity._project.settings.model import Severity
from purity._uses.checks.faults import Fault, Place
from purity._uses.checks.inspection import Inspection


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
        return self.rule.code, self.fault.member, self.fault.subject

    @property
    def order(self) -> tuple[bool, Place, tuple[str, str, str]]:
        """Warnings before notes."""
        return self.severity is Severity.NOTE, self.fault.place, self.identity


class Outcome(Struct, frozen=True, kw_only=True):
    """The result of one check."""

    rules: tuple[Rule, ...]
    """The rules that ran."""
    findings: tuple[Finding, ...]
    """Sorted by place."""
    notices: tuple[Notice, ...]
    """The scan's, and then those about comments."""
    ignored: int
    """How many more a comment or a setting silenced."""
    baselined: int
    """How many more the baseline holds."""
    version: str = ""
    """The version of purity."""

    def count(self, severity: Severity) -> int:
        return sum(each.severity is severity for each in self.findings)
