"""`purity features`: every method's metrics, as CSV."""

from argparse import Namespace
from collections.abc import Iterable, Sequence

from purity._cli import outputs
from purity._cli.output import check_destination, deliver
from purity._cli.running import scan_with
from purity._scan.forest.measuring import header, measure
from purity._uses.reports.data import Cell, csv_text


def run(options: Namespace) -> None:
    check_destination(options.output, outputs.FEATURES)
    analysis = scan_with(options).analysis
    judgements = analysis.judgements
    rows: Iterable[Sequence[Cell]] = (
        (each.id, each.project, each.file, each.line, each.verdict, *metrics)
        for each, metrics in zip(judgements, measure(analysis, judgements), strict=True)
    )
    columns = ("id", "project", "file", "line", "static_verdict", *header())
    deliver(csv_text(columns, rows), options.output, outputs.FEATURES)
