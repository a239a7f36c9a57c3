"""A comparison for a terminal or a log."""

from collections.abc import Iterator, Sequence
from typing import Final

from purity._uses.diff.changes import Comparison, Direction, Edit, Subject
from purity._uses.diff.formats import wording
from purity._uses.reports.text import BLANK, Line, Span, Tone, counted, faint, line, strong

_MOST_SUBJECTS: Final = 10


def render(comparison: Comparison) -> list[Line]:
    """Gains come last, since the end is what a terminal or a log shows."""
    edits = sorted(comparison.edits, key=lambda edit: edit.change is Direction.GAINED)
    lines = [row for edit in edits for row in (*_edit(edit), BLANK)]
    return [*lines, line(strong(f"{wording.tally(comparison)} since {comparison.base}"))]


def _edit(edit: Edit) -> Iterator[Line]:
    is_gain = edit.change is Direction.GAINED
    yield line(
        strong(f"{edit.file}:{edit.line}{'' if is_gain else ' in the base'}: "),
        Span(f"{edit.change} {', '.join(edit.effects)}", Tone.BAD if is_gain else Tone.GOOD),
    )
    for link in edit.chain:
        place = faint(f"  at {link.file}:{link.line}")
        yield line(f"  {wording.name_of(link.member)} {link.action}", place)
    yield from _subjects(edit.endpoints, "endpoint", edit)
    yield from _subjects(edit.members, "member", edit)


def _subjects(subjects: Sequence[Subject], noun: str, edit: Edit) -> Iterator[Line]:
    sign = Span("+ ", Tone.BAD) if edit.change is Direction.GAINED else Span("- ", Tone.GOOD)
    for subject in subjects[:_MOST_SUBJECTS]:
        remarks = [str(subject.status)] if wording.is_added_or_removed(subject) else []
        remarks += [f"was {former}"] if (former := wording.former_name(subject)) else []
        remarks += subject.effects if subject.effects != edit.effects else ()
        remark = f" ({', '.join(remarks)})" if remarks else ""
        place = faint(f"  {subject.file}:{subject.line}")
        yield line("    ", sign, wording.heading_of(subject), remark, place)
    if rest := len(subjects[_MOST_SUBJECTS:]):
        yield line(faint(f"      and {counted(rest, f'more {noun}')}; --format json lists all"))
