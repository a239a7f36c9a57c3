"""Words one verdict: each effect and each blind spot, with the chain of calls that leads to it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from purity._analysis.verdicts.records import Explanation, Step
from purity._base.vocabulary import Assumption, Basis, Definition, EffectOrKind, Verdict
from purity._scan.records import Method, Report
from purity._uses.reports.data import confidence_text
from purity._uses.reports.names import short_name, signature, subject_name
from purity._uses.reports.text import (
    BLANK,
    VERDICT_TONES,
    Line,
    Span,
    Tone,
    faint,
    line,
    shortened,
    strong,
)
from purity._uses.reports.wording import ASSUMPTIONS, CAUSES, meaning

SourceLine = Callable[[str, int], str | None]
"""Gives the text at a file and line, if it can still be read."""

_EXCERPT_WIDTH = 110


class ForestReasons(NamedTuple):
    pivots: Sequence[str] = ()
    """The unseen members that a prediction turns on, after anything that bars a `pure`."""
    shifts: Sequence[str] = ()
    """The metrics that moved the vote most."""


def as_explanation(
    method: Method,
    explanation: Explanation,
    forest_reasons: ForestReasons,
    report: Report,
    source: SourceLine,
    route: str | None = None,
) -> list[Line]:
    """`route` is given if the method is explained as an endpoint's code."""

    def effects(chains: Sequence[tuple[EffectOrKind, Sequence[Step]]], tone: Tone) -> list[Line]:
        return [
            each
            for effect, steps in chains
            for each in (
                line(
                    "  ",
                    Span(effect, tone),
                    f": it {meaning(effect, explanation.written_arguments)}",
                ),
                *_chain(steps, source),
            )
        ]

    blockers = [
        each
        for blocker, steps in explanation.blockers
        for each in (
            line("  ", Span(blocker.cause, Tone.DOUBTFUL), f": {subject_name(blocker.subject)}"),
            line(faint(f"  ({CAUSES[blocker.cause]})")),
            *_chain(steps, source),
        )
    ]
    forbidden = report.forbidden_for(method)
    sections = {
        "Forbidden effects": effects(
            [each for each in explanation.chains if each[0] in forbidden], Tone.BAD
        ),
        "What the analysis could not see": blockers,
        "What the prediction turns on": [line(f"  {pivot}") for pivot in forest_reasons.pivots],
        "What moved the forest most": [line(f"  {shift}") for shift in forest_reasons.shifts],
        "Allowed effects": effects(
            [each for each in explanation.chains if each[0] not in forbidden], Tone.GOOD
        ),
        "Assumptions": [line(f"  {ASSUMPTIONS[each]}") for each in explanation.assumptions],
    }
    lines = _heading(method, method.definition or report.definition, explanation.assumptions, route)
    for title, body in sections.items():
        lines += [BLANK, line(strong(title)), *body] if body else []
    return lines


def _heading(
    method: Method, definition: Definition, assumptions: Sequence[Assumption], route: str | None
) -> list[Line]:
    confidence = "" if method.confidence is None else f", confidence {confidence_text(method)}"
    label = "Mapped in" if method.kind == "lambda" else "ID"
    return [
        line(
            strong(route or signature(method.id)),
            " is ",
            Span(method.verdict, VERDICT_TONES[method.verdict]),
            f" ({method.basis}{confidence})",
        ),
        *(line(sentence) for sentence in grounds(method, assumptions)),
        BLANK,
        *([line(faint(f"  {label:<12}"), method.id)] if method.id else []),
        line(faint("  Source      "), f"{method.file}:{method.line}, in {method.project}"),
        line(faint("  Definition  "), definition),
        line(faint("  Level       "), method.level),
    ]


def grounds(method: Method, assumptions: Sequence[Assumption]) -> list[str]:
    """The sentences that say how the verdict was reached."""
    if method.basis is Basis.DECLARED:
        return ["Its effects are declared in purity.toml."]
    if method.basis is Basis.OBSERVED:
        return ["It changed something when purity verify ran it."]
    if method.basis is Basis.STATIC and method.verdict is Verdict.CONDITIONAL:
        return [f"It is pure whenever what is passed as {', '.join(method.conditions)} is."]
    if method.basis is Basis.STATIC and method.verdict is Verdict.PURE:
        known = "seen or declared" if Assumption.DECLARATION in assumptions else "seen"
        return [f"Everything it does was {known}, and none of it is forbidden."]
    if method.verdict is not Verdict.UNKNOWN and method.basis is not Basis.PREDICTED:
        return []
    sentences = ["No forbidden effect was traced, but part of what it does could not be seen."]
    if method.pure_probability is not None:
        outcome = (
            "a guess, not a proof" if method.basis is Basis.PREDICTED else "no verdict follows"
        )
        sentences.append(
            f"The forest puts the chance that it is pure at {method.pure_probability:.1%}: "
            f"{outcome}."
        )
    return sentences


def _chain(steps: Sequence[Step], source: SourceLine) -> list[Line]:
    lines = []
    for step in steps:
        place = "in a library" if step.file is None else f"{step.file}:{step.line}"
        if step.pack:
            place = f"says the pack {step.pack}"
        if step.file and step.action.endswith("error"):
            place = f"at {place}"  # MSBuild would read `error A.cs:` as a diagnostic.
        lines.append(line(f"    {short_name(step.member)} {step.action}", faint(f"  {place}")))
        if step.file is not None and (text := source(step.file, step.line)):
            code = excerpt(text, _EXCERPT_WIDTH)
            lines.append(line(faint(f"    {step.line:>6} | "), Span(code, Tone.FAIR)))
    return lines


def excerpt(source_line: str, width: int) -> str:
    return shortened(source_line.strip().replace("\t", " "), width)
