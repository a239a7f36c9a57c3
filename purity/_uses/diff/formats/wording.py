"""The phrases that the formats for people share."""

from purity._uses.diff.changes import Comparison, Direction, Edit, Status, Subject
from purity._uses.reports.names import short_name, signature
from purity._uses.reports.text import counted


def name_of(member: str) -> str:
    """`member` is an ID or a route."""
    return short_name(member) if member.startswith("M:") else member


def heading_of(subject: Subject) -> str:
    return _in_full(subject.id) if subject.was else name_of(subject.id)


def former_name(subject: Subject) -> str | None:
    """`None` if only its namespace is another, which the names do not show."""
    former = subject.was and _in_full(subject.was)
    return former if former != _in_full(subject.id) else None


def is_added_or_removed(subject: Subject) -> bool:
    return subject.status in (Status.NEW, Status.REMOVED)


def tally(comparison: Comparison) -> str:
    parts = []
    for direction, verb in ((Direction.GAINED, "added"), (Direction.LOST, "removed")):
        if edits := [edit for edit in comparison.edits if edit.change is direction]:
            parts.append(f"{counted(len(edits), 'edit')} {verb} effects, in {reach(*edits)}")
    return "; ".join(parts) or "No effects changed"


def reach(*edits: Edit) -> str:
    members = {(one.project, one.id) for edit in edits for one in edit.members}
    endpoints = {(one.file, one.line, one.id) for edit in edits for one in edit.endpoints}
    counts = ((len(members), "member"), (len(endpoints), "endpoint"))
    return " and ".join(counted(number, noun) for number, noun in counts if number)


def _in_full(member: str) -> str:
    return signature(member) if member.startswith("M:") else member
