"""The table format: a row for each method, under the name of its file."""

from itertools import groupby

from purity._base.vocabulary import Verdict, with_kinds
from purity._scan.records import Method, Report
from purity._uses.reports.data import confidence_text
from purity._uses.reports.names import signature
from purity._uses.reports.text import BLANK, VERDICT_TONES, Line, Span, faint, line, strong


def as_table(report: Report) -> list[Line]:
    if not report.methods:
        return [line("No methods to show.")]
    lines = [line(faint(f"{'Line':>6}  {'Verdict':<11}  {'Basis':<9}  Conf  Method"))]
    for file, group in groupby(report.methods, key=lambda method: method.file):
        methods = list(group)
        projects = sorted({method.project for method in methods})
        for project in projects:
            lines += [BLANK, line(strong(file), f", in {project}" if len(projects) > 1 else "")]
            lines += (_row(method, report) for method in methods if method.project == project)
    return lines


def _row(method: Method, report: Report) -> Line:
    why = ", ".join(reasons(method, report))
    forbidden = report.forbidden_for(method)
    if allowed := ", ".join(kind for kind in method.kinds if kind not in forbidden):
        why = f"{why} (allowed: {allowed})".lstrip()
    return line(
        faint(f"{method.line:>6}  "),
        Span(f"{method.verdict:<11}", VERDICT_TONES[method.verdict]),
        f"  {method.basis:<9}  {confidence_text(method):>4}  {signature(method.id)}",
        faint(f"  {why}" if why else ""),
    )


def reasons(method: Method, report: Report) -> list[str]:
    """What kept the static analysis from saying pure."""
    if method.verdict is Verdict.CONDITIONAL and method.conditions:
        return [f"if {condition} is pure" for condition in method.conditions]
    forbidden = report.forbidden_for(method)
    traced = with_kinds(method.effects, method.kinds)
    offences: list[str] = [word for word in traced if word in forbidden]
    return offences or sorted({blocker.cause for blocker in method.blockers})
