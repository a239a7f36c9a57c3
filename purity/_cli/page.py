"""Makes the HTML page of a scan, which shows what `check` finds of its contracts too."""

from collections.abc import Iterator

from purity._cli.sources import source_lines
from purity._project.settings.discovery import settings_for
from purity._project.settings.model import Severity
from purity._project.workspace.paths import readable, relative_name
from purity._scan.scanning import Scan
from purity._uses.checks.checking import contract_states
from purity._uses.page.contents import BreachEntry, ContractEntry, contents
from purity._uses.page.dataset import dataset
from purity._uses.page.document import as_page
from purity._uses.reports.selection import Selection


def page_of(scan: Scan, selection: Selection, *, quotes_source: bool) -> str:
    shown = contents(scan, selection, _contracts(scan))
    source = source_lines(scan) if quotes_source else lambda _file, _line: None
    return as_page(dataset(scan.root.name, scan.report, shown, source))


def _contracts(scan: Scan) -> Iterator[ContractEntry]:
    for state in contract_states(scan, settings_for(scan.root).check):
        # The page is for sharing, so it names no path outside the scanned folder.
        file = readable(relative_name(state.contract.file, str(scan.root)))
        error = (state.error or "").replace(state.contract.file, file)
        breaches = [
            BreachEntry(
                finding.fault.message,
                finding.fault.advice,
                finding.severity is Severity.NOTE,
                finding.fault.place.file,
                finding.fault.place.line,
                finding.fault.chain,
            )
            for finding in state.findings
        ]
        yield ContractEntry(
            state.contract.name, file, state.forbids, state.members, error, breaches
        )
