"""What `annotate` and `export` share: the proven methods, with a word on what the proofs lack."""

from argparse import Namespace
from pathlib import Path

from purity._cli import terminal
from purity._scan.scanning import Scan
from purity._uses.claims.proofs import Candidate, candidates
from purity._uses.reports.text import counted


def candidates_with(options: Namespace, scan: Scan, *, binds_tests: bool) -> list[Candidate]:
    found = candidates(scan, binds_tests=binds_tests)
    if options.exclude or Path(options.path).suffix.lower() in (
        ".cs",
        ".razor",
        ".cshtml",
        ".csproj",
    ):
        at_risk = {each.method.id for each in found if each.is_proven and each.trusts_overrides}
        if at_risk:
            terminal.note(
                f"an override outside this scan could make {counted(len(at_risk), 'method')} "
                "impure; if there is a solution, give all of it"
            )
    return found
