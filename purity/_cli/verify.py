"""`purity verify`: run the methods that may be pure, and keep what they are seen to change."""

import sys
from argparse import Namespace

from purity._cli import terminal
from purity._cli.execution import session_with
from purity._cli.exits import Exit
from purity._cli.output import check_folder
from purity._scan.observations.standing import keep
from purity._scan.observations.store import FILE
from purity._uses.testing.verification.cases import Standing
from purity._uses.testing.verification.findings import verify
from purity._uses.testing.verification.wording import as_findings


def run(options: Namespace) -> Exit:
    with session_with(options) as session, terminal.progress() as progress:
        root, analysis = session.scan.root, session.scan.analysis
        check_folder(root / FILE.parent)
        findings = verify(session, options.seed, options.seconds, progress)
    try:
        keep(root, analysis, findings.decisive)
    finally:
        terminal.show(terminal.fitted(as_findings(findings, session.plan), sys.stdout))
    if findings.decisive:
        terminal.note(f"the witnesses are kept in {root / FILE}, where scan and train find them")
    return Exit.FINDINGS if findings.witnessed(Standing.PROVEN) else Exit.DONE
