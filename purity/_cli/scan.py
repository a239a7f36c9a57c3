"""`purity scan`: every method's verdict."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial

from purity._base.errors import InputError
from purity._base.vocabulary import EFFECTS_AND_KINDS, Verdict
from purity._cli import outputs
from purity._cli.output import check_destination, chosen_format, deliver
from purity._cli.running import report_with, scan_with
from purity._scan.records import Report
from purity._scan.scanning import Scan
from purity._uses.reports.endpoints import as_endpoint_table
from purity._uses.reports.formats import FORMATS, PAGE, Document
from purity._uses.reports.selection import Selection

_FORMATS_BY_SUFFIX = {".json": "json", ".csv": "csv", ".html": PAGE, ".htm": PAGE}


def run(options: Namespace) -> None:
    check_destination(options.output, outputs.SCAN)
    selection = Selection(
        verdicts=tuple(map(Verdict, options.verdict or ())),
        effects=tuple(EFFECTS_AND_KINDS[name] for name in options.effect or ()),
        names=tuple(options.name or ()),
        min_confidence=options.min_confidence,
    )
    name = chosen_format(options, _FORMATS_BY_SUFFIX, "summary")
    is_table = options.endpoints and name != "json"
    if is_table and name not in ("summary", "table"):
        raise InputError(f"--endpoints has no {name} format; choose table or json")

    def show(scan: Callable[[], Scan], report: Callable[[], Report]) -> None:
        document: Document
        if is_table:
            document = as_endpoint_table(selection.of(report()))
        elif name == PAGE:
            from purity._cli.page import page_of  # It loads the analyser.

            document = page_of(scan(), selection, quotes_source=not options.no_source)
        else:
            document = FORMATS[name](report(), selection, options.path)
        deliver(document, options.output, outputs.SCAN)

    if options.watch:
        from purity._cli.watching import keep_running  # It loads the analyser.

        keep_running(options, lambda scan: show(scan, lambda: scan().report))
    show(partial(scan_with, options), partial(report_with, options))
