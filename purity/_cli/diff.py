"""`purity diff`: what a change does to the effects of members and endpoints."""

import gc
from argparse import Namespace
from importlib import import_module

from purity._cli import outputs, terminal
from purity._cli.exits import Exit
from purity._cli.output import check_destination, chosen_format, deliver
from purity._cli.running import overrides_in
from purity._project.workspace.paths import readable
from purity._scan.running.exhaustion import blaming
from purity._scan.running.workers import collector_paused
from purity._scan.scanning import checked_path
from purity._uses.diff.changes import Comparison
from purity._uses.diff.comparing import compare
from purity._uses.diff.formats.wording import tally
from purity._uses.diff.scanning import snapshots
from purity._uses.reports.text import counted

_FORMATS_BY_SUFFIX = {".json": "json", ".md": "markdown"}


def run(options: Namespace) -> Exit:
    check_destination(options.output, outputs.DIFF)
    path = checked_path(options.path)
    checked_path(options.base)
    with blaming(options.path, "analysing"), terminal.progress() as progress, collector_paused():
        base, head = snapshots(options.base, path, overrides_in(options), progress)
        comparison = compare(readable(options.base), base, head, options.fail_on)
        gc.freeze()  # The process will end before it is worth looking through these objects.
    for notice in comparison.notices:
        terminal.warn(notice)
    name = chosen_format(options, _FORMATS_BY_SUFFIX, "text")
    render = import_module(f"purity._uses.diff.formats.{name}").render
    deliver(render(comparison), options.output, outputs.DIFF)
    if options.output:
        terminal.note(tally(comparison))
    if options.fail_on and (failure := _failure(comparison, options.fail_on)):
        terminal.complain(failure)
        return Exit.FINDINGS
    return Exit.DONE


def _failure(comparison: Comparison, banned: list[str]) -> str | None:
    if edits := list(comparison.gains_of(banned)):
        return f"{counted(len(edits), 'edit')} added {' or '.join(dict.fromkeys(banned))}"
    if any(notice.unread for notice in comparison.notices):
        return "some code could not be read, and may have gained anything"
    return None
