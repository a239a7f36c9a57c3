"""`purity scan`: every method's verdict."""

from argparse import Namespace

from purity._cli.output import check_destination, deliver
from purity._cli.running import scan_with
from purity._reports.formats import FORMATS
from purity._reports.selection import Selection
from purity._vocabulary import Verdict


def run(options: Namespace) -> None:
    check_destination(options.output)
    scan = scan_with(options)
    selection = Selection(
        verdicts=tuple(map(Verdict, options.verdict or ())),
        names=tuple(options.name or ()),
        min_confidence=options.min_confidence,
    )
    deliver(FORMATS[options.format](scan.report, selection, options.path), options.output)
