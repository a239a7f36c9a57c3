"""`purity suggest`: the declarations that would settle the most verdicts."""

from argparse import Namespace

from purity._cli import terminal
from purity._cli.running import scan_with
from purity._scan.forest.suggesting import suggestions
from purity._uses.reports.suggestions import as_declarations


def run(options: Namespace) -> None:
    terminal.show(as_declarations(suggestions(scan_with(options).analysis), options.top))
