"""Makes the HTML page of a scan."""

from purity._cli.sources import source_lines
from purity._scan.scanning import Scan
from purity._uses.page.contents import contents
from purity._uses.page.dataset import dataset
from purity._uses.page.document import as_page
from purity._uses.reports.selection import Selection


def page_of(scan: Scan, selection: Selection, *, quotes_source: bool) -> str:
    shown = contents(scan, selection, ())
    source = source_lines(scan) if quotes_source else lambda _file, _line: None
    return as_page(dataset(scan.root.name, scan.report, shown, source))
