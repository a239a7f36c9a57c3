"""`purity explain`: the evidence for one verdict."""

import sys
from argparse import Namespace

from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import Basis
from purity._cli import terminal
from purity._cli.running import scan_with
from purity._cli.sources import source_lines
from purity._scan.observations.standing import witnesses_for
from purity._scan.scanning import Scan
from purity._uses.reports.explanation import as_explanation
from purity._uses.reports.lookup import find_method
from purity._uses.reports.text import BLANK, Line, line, strong
from purity._uses.reports.witnesses import as_evidence


def run(options: Namespace) -> None:
    scan = scan_with(options)
    report, judgements = scan.report, scan.analysis.judgements
    source = source_lines(scan)
    lines: list[Line] = []
    for judgement in find_method(options.method, judgements):
        method = report.methods[judgements.index(judgement)]
        evidence = scan.analysis.explain(judgement)
        lines += [BLANK] if lines else []
        reasons = [] if method.pure_probability is None else _forest_reasons(scan, judgement)
        lines += as_explanation(method, evidence, reasons, report, source)
        if method.basis is Basis.OBSERVED:
            witness = witnesses_for(scan.root, scan.analysis)[judgement]
            lines += [BLANK, line(strong("What purity verify saw")), *as_evidence(witness, "  ")]
    terminal.show(terminal.fitted(lines, sys.stdout))


def _forest_reasons(scan: Scan, judgement: Judgement) -> list[str]:
    from purity._scan.forest.prediction import reasons  # It loads NumPy.

    return [reason.text for reason in reasons(scan.analysis, judgement, scan.model)]
