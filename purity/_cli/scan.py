"""`purity scan`: every method's verdict."""

from argparse import Namespace

from purity._base.errors import InputError
from purity._base.vocabulary import EFFECTS_AND_KINDS, Verdict
from purity._cli import outputs
from purity._cli.output import check_destination, chosen_format, deliver
from purity._cli.running import report_with, scan_with
from purity._uses.reports.endpoints import as_endpoint_table
from purity._uses.reports.formats import FORMATS, PAGE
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
    if options.endpoints and name != "json":
        if name not in ("summary", "table"):
            raise InputError(f"--endpoints has no {name} format; choose table or json")
        table = as_endpoint_table(selection.of(report_with(options)))
        deliver(table, options.output, outputs.SCAN)
    elif name == PAGE:
        from purity._cli.page import page_of  # It loads the analyser.

        page = page_of(scan_with(options), selection, quotes_source=not options.no_source)
        deliver(page, options.output, outputs.SCAN)
    else:
        deliver(
            FORMATS[name](report_with(options), selection, options.path),
            options.output,
            outputs.SCAN,
        )
