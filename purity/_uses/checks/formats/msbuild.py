"""One line a finding, in the form that MSBuild and editors turn into a diagnostic."""

from purity._project.settings.model import Severity
from purity._uses.checks.findings import Finding, Outcome
from purity._uses.checks.formats.long_chains import abridged, omission
from purity._uses.checks.sources import Sources
from purity._uses.checks.wording import guilty_step
from purity._uses.reports.logs import defused, in_text
from purity._uses.reports.text import printable


def render(outcome: Outcome, sources: Sources) -> str:
    shown = abridged(outcome)
    rows = [_finding(finding, sources) for finding in shown]
    return "".join(f"{row}\n" for row in (*rows, omission(outcome, shown)) if row)


def _finding(finding: Finding, sources: Sources) -> str:
    fault, place = finding.fault, finding.fault.place
    last = guilty_step(fault.chain) if fault.chain else None
    guilty = f" ({last.file.rpartition('/')[2]}, line {last.line})" if last and last.file else ""
    path = sources.path(place.file)
    # MSBuild ends the origin at the first colon after the drive.
    origin = path.drive + printable(str(path).removeprefix(path.drive)).replace(":", in_text(":"))
    text = printable(f"{fault.message}{guilty}. Fix: {fault.advice}.")
    # No end is given, since `setup-dotnet`'s problem matcher does not take four numbers.
    where = f"{defused(origin)}({place.line},{place.span.column})"
    row = f"{where}: {finding.severity} {finding.rule.code}: "
    return row + defused(text) if finding.severity is Severity.WARNING else defused(row + text)
