"""`purity check`: the gate for CI."""

import os
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from importlib import import_module
from os.path import lexists
from pathlib import Path

from msgspec.structs import replace

from purity import __version__
from purity._base.errors import InputError, NoCodeError
from purity._base.files import BASELINE
from purity._cli import outputs, terminal
from purity._cli.exits import Exit
from purity._cli.output import check_destination, chosen_format, deliver
from purity._cli.running import scan_with
from purity._project.settings.discovery import settings_for
from purity._project.settings.model import Severity
from purity._project.workspace.paths import readable
from purity._scan.preparing import folder_of
from purity._scan.scanning import Scan, checked_path, run_scan
from purity._uses.checks import baseline as baselines
from purity._uses.checks.checking import check, check_nothing
from purity._uses.checks.findings import Outcome
from purity._uses.checks.formats.tally import tally
from purity._uses.checks.rules import RULE_CODES
from purity._uses.checks.sources import Sources
from purity._uses.checks.updating import Scope, Update, updated
from purity._uses.reports.text import counted

_FORMATS_BY_SUFFIX = {".json": "json", ".sarif": "sarif"}


def run(options: Namespace) -> Exit:
    if not options.watch:
        return _check(
            options, partial(scan_with, options, partial(run_scan, rule_codes=RULE_CODES))
        )
    if options.update_baseline:
        raise InputError("--update-baseline with --watch would accept every finding as it is made")
    check_destination(options.output, outputs.CHECK)
    from purity._cli.watching import keep_running

    return keep_running(options, partial(_check, options), RULE_CODES)


def _check(options: Namespace, latest_scan: Callable[[], Scan]) -> Exit:
    path = checked_path(options.path)
    folder = folder_of(path)
    settings = settings_for(folder, RULE_CODES).check
    file = options.baseline or baselines.nearest_baseline(folder) or folder / BASELINE
    is_required = options.baseline and not options.update_baseline
    baseline = baselines.read_baseline(file) if is_required or lexists(file) else None
    _check_destinations(options, file, folder)
    home = Path(os.path.realpath(file)).parent
    try:
        scan = latest_scan()
    except NoCodeError as error:
        if options.update_baseline:
            raise
        sources = Sources(folder.resolve().joinpath, home)
        name = "." if path == folder else readable(path.name)
        return _report(check_nothing(name, error, settings, baseline, sources), sources, options)
    if baseline:
        baseline.require_same_meaning(file, scan.report, is_update=options.update_baseline)
    if options.update_baseline:
        scope = Scope(path, home, is_one_build=bool(options.framework or options.define))
        update = updated(scan, settings, baseline, scope)
        _require_sound_contracts(update.outcome)
        _save(update, file)
        outcome = update.outcome
    else:
        outcome = check(scan, settings, baseline, home)
        _require_sound_contracts(outcome)
    for notice in outcome.notices[len(scan.report.notices) :]:
        terminal.warn(notice)
    return _report(outcome, Sources(scan.analysis.path_of, home, scan.analysis.lines_of), options)


def _report(outcome: Outcome, sources: Sources, options: Namespace) -> Exit:
    name = chosen_format(options, _FORMATS_BY_SUFFIX, "text")
    render = import_module(f"purity._uses.checks.formats.{name}").render
    deliver(render(replace(outcome, version=__version__), sources), options.output, outputs.CHECK)
    if options.output:
        terminal.note(tally(outcome))
    return Exit.FINDINGS if outcome.count(Severity.WARNING) else Exit.DONE


def _check_destinations(options: Namespace, baseline: Path, folder: Path) -> None:
    if options.output and os.path.realpath(options.output) == os.path.realpath(baseline):
        raise InputError(f"{options.output}: that is the baseline; use --update-baseline")
    check_destination(options.output, outputs.CHECK)
    if options.update_baseline and os.path.isdir(folder):  # noqa: PTH112
        check_destination(baseline, outputs.BASELINE)


def _require_sound_contracts(outcome: Outcome) -> None:
    if errors := [state.error for state in outcome.contracts if state.error]:
        raise InputError("\n".join(errors))


def _save(update: Update, file: Path) -> None:
    baseline = update.baseline
    deliver(baselines.encoded(baseline), file, outputs.BASELINE)
    findings = counted(sum(entry.count for entry in baseline.findings), "finding")
    kept = f"; {update.kept:,} of them not checked now, and so kept" if update.kept else ""
    terminal.note(
        f"wrote {file} with {findings} and {counted(len(baseline.pure), 'pure method')}{kept}"
    )
