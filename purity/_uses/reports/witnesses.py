"""Words a witness, for `verify` and `explain` alike."""

from purity._scan.observations.records import Witness
from purity._uses.reports.text import Line, Span, Tone, faint, line


def as_evidence(witness: Witness, indent: str) -> list[Line]:
    return [
        *(
            line(
                indent,
                Span(each.effect, Tone.BAD),
                f": {each.path} {_course(each.before, each.after)}",
            )
            for each in witness.changes
        ),
        line(indent, faint(witness.proof)),
        *(line(indent, "  ", Span(text, Tone.FAIR)) for text in witness.code),
    ]


def _course(before: str, after: str) -> str:
    return (
        f"was replaced with another {after}"
        if before == after
        else f"went from {before} to {after}"
    )
