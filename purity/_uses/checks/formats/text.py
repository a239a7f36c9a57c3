"""Findings for people, with excerpts of the source."""

from collections.abc import Iterator
from typing import Final
from unicodedata import combining, east_asian_width

from purity._base.spans import Lines
from purity._project.settings.model import Severity
from purity._uses.checks.faults import Place
from purity._uses.checks.findings import ContractState, Finding, Outcome
from purity._uses.checks.formats.long_chains import abridged, omission
from purity._uses.checks.formats.tally import tally
from purity._uses.checks.sources import Sources
from purity._uses.reports.logs import defused
from purity._uses.reports.names import short_name
from purity._uses.reports.text import (
    BLANK,
    Line,
    Span,
    Tone,
    counted,
    faint,
    line,
    printable,
    shortened,
    strong,
)

_EXCERPT_WIDTH: Final = 110
_CONTEXT_WIDTH: Final = 60


def render(outcome: Outcome, sources: Sources) -> list[Line]:
    """Warnings come last, since the end is what a terminal or a log shows."""
    shown = sorted(abridged(outcome), key=lambda each: each.severity is Severity.WARNING)
    lines = [each for finding in shown for each in (*_finding(finding, sources), BLANK)]
    if missing := omission(outcome, shown):
        lines.append(line(faint(missing)))
    lines += map(_contract, outcome.contracts)
    tone = Tone.BAD if outcome.count(Severity.WARNING) else Tone.GOOD
    return [*lines, line(Span(tally(outcome), tone))]


def _contract(state: ContractState) -> Line:
    """A contract that is kept is named too, to show that it was checked."""
    warnings, notes = state.count(Severity.WARNING), state.count(Severity.NOTE)
    counts = [counted(state.members, "member")]
    counts += [counted(warnings, "finding")] if warnings else []
    counts += [counted(notes, "note")] if notes else []
    name = Span(state.contract.name, Tone.BAD if warnings else Tone.GOOD)
    return line("contract ", name, faint(f": {', '.join(counts)}"))


def _finding(finding: Finding, sources: Sources) -> Iterator[Line]:
    fault, place = finding.fault, finding.fault.place
    is_note = finding.severity is Severity.NOTE
    tone = Tone.DOUBTFUL if is_note else Tone.BAD
    yield line(
        strong(f"{sources.shown(place.file)}:{place.line}:{place.span.column}: "),
        Span(f"{finding.rule.code} (note)" if is_note else finding.rule.code, tone),
        f" {fault.message}",
    )
    yield from _underlined(place, sources.line(place.file, place.line), tone)
    shown = (place.file, place.line)
    for step in fault.chain:
        where = f"at {sources.shown(step.file)}:{step.line}" if step.file else "in a library"
        yield line(f"  {short_name(step.member)} {step.action}", faint(f"  {where}"))
        if step.file and (step.file, step.line) != shown:
            shown = (step.file, step.line)
            if text := sources.line(*shown).strip().replace("\t", " "):
                yield _excerpt(step.line, shortened(text, _EXCERPT_WIDTH))
    yield line(Span("  fix", Tone.GOOD), f": {fault.advice}")


def _underlined(place: Place, text: str, tone: Tone) -> Iterator[Line]:
    text = text.replace("\t", " ")
    span, columns = place.span, Lines(text)
    start = columns.offset(1, span.column)
    end = columns.offset(1, span.end_column) if span.end_line == span.line else len(text)
    before, rest = text[:start].lstrip(), text[start:].rstrip()
    if len(before) > _CONTEXT_WIDTH:
        before = f"...{before[-_CONTEXT_WIDTH:]}"
    if len(rest) > (room := _EXCERPT_WIDTH - len(before)):
        rest = f"{rest[:room]}..."
    if rest and not span.is_empty:
        before = defused(before)  # Now, so that the marks allow for what is spelled out.
        yield _excerpt(place.line, before + rest)
        marks = " " * _cells(before) + "^" * _cells(rest[: end - start])
        yield line(faint(f"{'':>8} | "), Span(marks, tone))


def _excerpt(number: int, text: str) -> Line:
    return line(faint(f"{number:>8} | "), Span(text, Tone.FAIR))


def _cells(text: str) -> int:
    """How wide a terminal shows it."""
    visible = (each for each in printable(text) if not combining(each))
    return sum(2 if east_asian_width(each) in "WF" else 1 for each in visible)
