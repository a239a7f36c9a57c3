"""A comparison as a short comment for a pull request.

All that comes from the user's code is in code spans, where no link, mention or tag is read.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from purity._uses.diff.changes import Comparison, Direction, Edit, Subject
from purity._uses.diff.formats import wording
from purity._uses.reports.logs import defused
from purity._uses.reports.text import counted, printable, shortened

_MARKER: Final = "<!-- purity diff -->"
"""The first line, by which an earlier comment or file is known."""

# With these limits a comment stays within GitHub's 65,536 characters.
_MOST_EDITS: Final = {Direction.GAINED: 15, Direction.LOST: 5}
_MOST_SUBJECTS: Final = 4
_MOST_LINKS: Final = 4
_MOST_NOTICES: Final = 5
_LONGEST_NAME: Final = 100


def render(comparison: Comparison) -> str:
    rows = [_MARKER, f"**{wording.tally(comparison)}** since {_code(comparison.base)}."]
    for direction, most in _MOST_EDITS.items():
        if edits := [edit for edit in comparison.edits if edit.change is direction]:
            rows += ("", f"#### {direction.capitalize()}", "")
            # What reaches furthest is what a reviewer must not miss.
            edits.sort(key=lambda edit: (-len(edit.endpoints), -len(edit.members)))
            rows += (row for edit in edits[:most] for row in _edit(edit))
            if rest := edits[most:]:
                effects = sorted({word for edit in rest for word in edit.effects})
                rows.append(f"- and {counted(len(rest), 'more edit')}: {', '.join(effects)}")
    if unread := [notice for notice in comparison.notices if notice.unread]:
        rows += ("", "#### Not compared", "")
        rows += (f"- {_code(one.file)}: {_code(one.message)}" for one in unread[:_MOST_NOTICES])
        rows += [f"- and {len(unread) - _MOST_NOTICES:,} more"] if unread[_MOST_NOTICES:] else []
    return defused("\n".join(rows)) + "\n"


def _edit(edit: Edit) -> Iterator[str]:
    place = _code(f"{edit.file}:{edit.line}")
    steps = [_code(f"{wording.name_of(link.member)} {link.action}") for link in edit.chain]
    if len(steps) > _MOST_LINKS:
        steps[_MOST_LINKS - 2 : -1] = ["…"]
    yield f"- **{', '.join(edit.effects)}** at {place}: {' → '.join(steps)}"
    for label, subjects in (("Endpoints", edit.endpoints), ("Members", edit.members)):
        if subjects:
            yield f"  - {label}: {_subjects(subjects)}"


def _subjects(subjects: Sequence[Subject]) -> str:
    names = ", ".join(map(_subject, subjects[:_MOST_SUBJECTS]))
    rest = len(subjects[_MOST_SUBJECTS:])
    return f"{names} and {rest:,} more" if rest else names


def _subject(subject: Subject) -> str:
    name = _code(wording.heading_of(subject))
    if former := wording.former_name(subject):
        return f"{name} (was {_code(former)})"
    return f"{name} ({subject.status})" if wording.is_added_or_removed(subject) else name


def _code(text: str) -> str:
    """A span's fence is longer than any run of backticks in it, and spaces keep the two apart."""
    text = shortened(printable(text), _LONGEST_NAME)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
