"""What a rule is, and what it finds."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Final

from msgspec import Struct

from purity._analysis.verdicts.records import Step
from purity._base.errors import Notice
from purity._base.vocabulary import Basis
from purity._project.settings.model import Severity

if TYPE_CHECKING:
    from purity._uses.checks.inspection import Inspection

FILE_ID: Final = "!:"
"""It starts what stands for an ID where a fault is in no member. The path follows."""


class Place(Struct, frozen=True, order=True):
    file: str
    """Relative to the scanned folder, with `/`."""
    line: int
    column: int
    """In characters, from 1."""
    width: int
    """0 if it is the whole file."""


class Fault(Struct, frozen=True, kw_only=True):
    """What a rule reports."""

    place: Place
    member: str
    """The ID of the member in which it stands, or else that of the file."""
    heading: tuple[int, ...]
    """That member's lines, from its first attribute to its name."""
    subject: str = ""
    """The ID of the method called, if the fault lies in a call."""
    message: str
    advice: str
    chain: tuple[Step, ...] = ()
    """The calls that lead to the guilty line."""
    basis: Basis = Basis.STATIC
    is_doubtful: bool = False
    """Whether it is only suspected. If so it is a note, whatever the settings say."""
    followers: int = 0
    """How many other members have the same fault from the same line, and are not reported."""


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
    """Those that ran."""
    findings: tuple[Finding, ...]
    """Sorted by place."""
    notices: tuple[Notice, ...]
    """The scan's, and then those about comments."""
    ignored: int
    """How many more a comment or a setting silenced."""
    baselined: int
    """How many more the baseline holds."""
    version: str = ""
    """Of purity."""

    def count(self, severity: Severity) -> int:
        return sum(each.severity is severity for each in self.findings)
