"""`purity init`: proposes contracts, and starts a `purity.toml` with them if there is none."""

from argparse import Namespace
from os.path import lexists
from pathlib import Path

from purity._base.deep_stack import run_deep
from purity._base.errors import InputError
from purity._base.files import replace_file
from purity._cli import terminal
from purity._cli.exits import Exit
from purity._cli.running import scan_with
from purity._project.settings.discovery import FILE_NAME, settings_for
from purity._project.settings.reader import FORMAT
from purity._scan.preparing import folder_of
from purity._scan.running.local_settings import LocalSettings
from purity._scan.scanning import Scan, checked_path
from purity._uses.contracts.auditing import contracts_in
from purity._uses.contracts.proposals import Proposal, Proposer, in_toml
from purity._uses.reports.text import counted


def run(options: Namespace) -> Exit:
    folder = folder_of(checked_path(options.path))
    proposals = run_deep(_new_proposals, scan_with(options), folder)
    if not proposals:
        terminal.note("no new contract to propose; docs/contracts.md shows how to write one")
        return Exit.DONE
    file, text, count = folder / FILE_NAME, in_toml(proposals), counted(len(proposals), "contract")
    terminal.show(text)
    if lexists(file):
        terminal.note(f"{file} is left as it is; add those that you want to its end")
    elif not options.dry_run:
        try:
            replace_file(file, f"format = {FORMAT}\n\n{text}".encode())
        except OSError as error:
            raise InputError(f"{file}: cannot be written: {error.strerror}") from error
        terminal.note(
            f"wrote {file} with {count}; delete what you do not mean, and run 'purity check'"
        )
    return Exit.DONE


def _new_proposals(scan: Scan, folder: Path) -> list[Proposal]:
    """Code that has a contract of its own gets no second one."""
    settings = LocalSettings(settings_for(folder).check, scan.analysis.options.regions)
    known = list(contracts_in(settings))
    return [
        proposal
        for proposal in Proposer(scan.analysis).proposals()
        if not any(
            contract.name == proposal.contract.name
            or (contract.selectors, contract.preset)
            == (proposal.contract.selectors, proposal.contract.preset)
            for contract in known
        )
    ]
