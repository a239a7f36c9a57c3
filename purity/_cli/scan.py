"""`purity scan`: every method's verdict."""

from argparse import Namespace
from pathlib import Path

from purity._cli.output import check_destination, deliver
from purity._cli.running import scan_with
from purity._reports.formats import FORMATS
from purity._reports.selection import Selection
from purity._vocabulary import Verdict

_FORMATS_BY_SUFFIX = {".json": "json", ".csv": "csv"}


def run(options: Namespace) -> None:
    check_destination(options.output)
    scan = scan_with(options)
    selection = Selection(
        verdicts=tuple(map(Verdict, options.verdict or ())),
        names=tuple(options.name or ()),
        min_confidence=options.min_confidence,
    )
    render = FORMATS[options.format or _format_for(options.output)]
    deliver(render(scan.report, selection, options.path), options.output)


def _format_for(file: Path | None) -> str:
    return _FORMATS_BY_SUFFIX.get(file.suffix.lower() if file else "", "summary")
