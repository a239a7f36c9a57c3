"""`purity check`: the gate for CI."""

import os
from argparse import Namespace
from importlib import import_module
from os.path import lexists
from pathlib import Path

from msgspec.structs import replace

from purity import __version__
from purity._checks import baseline as baselines
from purity._checks.baseline import Baseline
from purity._checks.checking import check
from purity._checks.formats.tally import tally
from purity._checks.sources import Sources
from purity._cli import outputs, terminal
from purity._cli.exits import Exit
from purity._cli.output import check_destination, chosen_format, deliver
from purity._cli.running import scan_with
from purity._errors import InputError
from purity._files import BASELINE
from purity._reports.text import counted
from purity._scanning import Scan, checked_path, folder_of
from purity._settings.discovery import settings_for
from purity._settings.model import Severity

_FORMATS_BY_SUFFIX = {".json": "json", ".sarif": "sarif"}


def run(options: Namespace) -> Exit:
    path = checked_path(options.path)
    folder = folder_of(path)
    settings = settings_for(folder).check
    file = options.baseline or baselines.nearest_baseline(folder) or folder / BASELINE
    is_required = options.baseline and not options.update_baseline
    baseline = baselines.read_baseline(file) if is_required or lexists(file) else None
    _check_destinations(options, file, folder)
    scan = scan_with(options)
    is_partial = any((options.exclude, options.framework, options.define)) or not _covers(
        path, file
    )
    if is_partial or not options.update_baseline:
        _require_same_meaning(baseline, file, scan)
    if options.update_baseline:
        outcome = check(scan, settings, None)
        _save(baselines.baseline_of(scan.report, outcome, baseline, is_partial=is_partial), file)
        outcome = replace(outcome, findings=(), baselined=len(outcome.findings))
    else:
        outcome = check(scan, settings, baseline)
    for notice in outcome.notices[len(scan.report.notices) :]:
        terminal.warn(notice)
    name = chosen_format(options, _FORMATS_BY_SUFFIX, "text")
    render = import_module(f"purity._checks.formats.{name}").render
    deliver(
        render(replace(outcome, version=__version__), Sources(scan.analysis.path_of)),
        options.output,
        outputs.CHECK,
    )
    if options.output:
        terminal.note(tally(outcome))
    return Exit.FINDINGS if outcome.count(Severity.WARNING) else Exit.DONE


def _check_destinations(options: Namespace, baseline: Path, folder: Path) -> None:
    check_destination(options.output, outputs.CHECK)
    if options.output and os.path.realpath(options.output) == os.path.realpath(baseline):
        raise InputError(f"{options.output}: that is the baseline; use --update-baseline")
    if options.update_baseline and os.path.isdir(folder):  # noqa: PTH112
        check_destination(baseline, outputs.BASELINE)


def _covers(path: Path, baseline: Path) -> bool:
    """Whether a scan of the path sees all the code that the baseline is about."""
    scanned = Path(os.path.realpath(path))
    whole = scanned.parent if scanned.suffix.lower() in (".sln", ".slnx") else scanned
    return Path(os.path.realpath(baseline.parent)).is_relative_to(whole)


def _require_same_meaning(baseline: Baseline | None, file: Path, scan: Scan) -> None:
    """Under a stricter definition, methods would seem to lose a purity that they never had."""
    if baseline and (lost := [e for e in baseline.allowed if e not in scan.report.allowed]):
        raise InputError(
            f"{file}: it was made when a pure method could have {', '.join(lost)}\n"
            "Use the same definition, or delete it and run 'purity check --update-baseline'."
        )


def _save(baseline: Baseline, file: Path) -> None:
    deliver(baselines.encoded(baseline), file, outputs.BASELINE)
    terminal.note(
        f"wrote {file} with {counted(sum(each.count for each in baseline.findings), 'finding')} "
        f"and {counted(len(baseline.pure), 'pure method')}"
    )
