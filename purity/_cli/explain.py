"""`purity explain`: the evidence for one verdict."""

import sys
from argparse import Namespace

from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import Basis
from purity._cli import terminal
from purity._cli.running import scan_with
from purity._cli.sources import source_lines
from purity._scan.judging.endpoints import Address
from purity._scan.observations.standing import witnesses_for
from purity._scan.reporting import static_record
from purity._scan.scanning import Scan
from purity._uses.reports.explanation import ForestReasons, as_explanation
from purity._uses.reports.lookup import find_method
from purity._uses.reports.routes import find_endpoint, is_route
from purity._uses.reports.text import BLANK, Line, line, strong
from purity._uses.reports.witnesses import as_evidence


def run(options: Namespace) -> None:
    scan = scan_with(options)
    lines: list[Line] = []
    if is_route(options.method):
        lines = _of_endpoint(scan, find_endpoint(options.method, list(scan.analysis.endpoints)))
    else:
        for judgement in find_method(options.method, scan.analysis.judgements):
            lines += [BLANK] if lines else []
            lines += _of_method(scan, judgement)
    terminal.show(terminal.fitted(lines, sys.stdout))


def _of_method(scan: Scan, judgement: Judgement, route: str | None = None) -> list[Line]:
    method = scan.report.methods[scan.analysis.judgements.index(judgement)]
    evidence = scan.analysis.explain(judgement)
    reasons = (
        ForestReasons() if method.pure_probability is None else _forest_reasons(scan, judgement)
    )
    lines = as_explanation(method, evidence, reasons, scan.report, source_lines(scan), route)
    if method.basis is Basis.OBSERVED:
        witness = witnesses_for(scan.root, scan.analysis)[judgement]
        lines += [BLANK, line(strong("What purity verify saw")), *as_evidence(witness, "  ")]
    return lines


def _of_endpoint(scan: Scan, address: Address) -> list[Line]:
    analysis = scan.analysis
    if handler := analysis.listed_handler(address):
        return _of_method(scan, handler, address.route)
    code = static_record(analysis.endpoints[address], analysis.options)
    evidence = analysis.explain_endpoint(address)
    return as_explanation(
        code, evidence, ForestReasons(), scan.report, source_lines(scan), address.route
    )


def _forest_reasons(scan: Scan, judgement: Judgement) -> ForestReasons:
    from purity._scan.forest.reasons import pivots, reasons  # It loads NumPy.

    shifts = [reason.text for reason in reasons(scan.analysis, judgement, scan.model)]
    return ForestReasons(pivots(scan.analysis, judgement), shifts)
