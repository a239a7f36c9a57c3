"""Endpoints for people: a row for each, under the name of its file."""

from itertools import groupby

from purity._base.vocabulary import Basis, with_kinds
from purity._scan.records import Endpoint, Report
from purity._uses.reports.names import short_name
from purity._uses.reports.text import BLANK, VERDICT_TONES, Line, Span, faint, line, strong

_WIDEST_PADDED_ROUTE = 44


def as_endpoint_table(report: Report) -> list[Line]:
    if not report.endpoints:
        return [line("No endpoints to show.")]
    width = min(max(len(endpoint.route) for endpoint in report.endpoints), _WIDEST_PADDED_ROUTE)
    lines = [line(faint(f"{'Line':>6}  {'Verdict':<11}  {'Route':<{width}}  Handler"))]
    for file, endpoints in groupby(report.endpoints, key=lambda endpoint: endpoint.file):
        lines += [BLANK, line(strong(file)), *(_row(endpoint, width) for endpoint in endpoints)]
    return lines


def _row(endpoint: Endpoint, width: int) -> Line:
    notes = ", ".join(with_kinds(endpoint.effects, endpoint.kinds))
    if endpoint.basis is not Basis.STATIC:
        notes = f"{notes} ({endpoint.basis})".lstrip()
    return line(
        faint(f"{endpoint.line:>6}  "),
        Span(f"{endpoint.verdict:<11}", VERDICT_TONES[endpoint.verdict]),
        f"  {endpoint.route:<{width}}  {handler_name(endpoint.member)}",
        faint(f"  {notes}" if notes else ""),
    )


def handler_name(member: str | None) -> str:
    return short_name(member) if member else "(delegate)"
