"""Runs the scan that a command's flags describe, with progress and warnings on standard error."""

import gc
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias, TypeVar

from purity._base.vocabulary import EFFECTS_AND_KINDS, Definition
from purity._cli import terminal
from purity._project.settings.model import ForestChoice, Settings
from purity._scan.records import Report
from purity._scan.running.exhaustion import blaming
from purity._scan.running.options import Progress
from purity._scan.running.workers import collector_paused
from purity._scan.scanning import Answer, Scan, answer, checked_path, run_scan

_Result = TypeVar("_Result")
_Scanner: TypeAlias = Callable[[Path, Settings, ForestChoice | None, Progress | None], _Result]


def overrides_in(options: Namespace) -> Settings:
    return Settings(
        definition=options.definition and Definition(options.definition),
        allow=options.allow and tuple(EFFECTS_AND_KINDS[name] for name in options.allow),
        define=options.define and tuple(filter(None, options.define)),
        exclude=options.exclude and tuple(filter(None, options.exclude)),
        framework=options.framework,
        reference=options.reference and tuple(map(Path, filter(None, options.reference))),
        cache=not options.no_cache,
        jobs=options.jobs,
        calls=options.calls,
    )


def forest_in(options: Namespace) -> ForestChoice | None:
    return None if options.static_only else ForestChoice(options.model, options.threshold)


def scan_with(options: Namespace, scanner: _Scanner[Scan] = run_scan) -> Scan:
    scan = _run(scanner, options)
    remark_on(scan, options)
    return scan


def report_with(options: Namespace) -> Report:
    found = _run(answer, options)
    _remark(found, options)
    return found.report


def _run(scan: _Scanner[_Result], options: Namespace) -> _Result:
    forest = forest_in(options)
    with blaming(options.path, "analysing"), terminal.progress() as progress, collector_paused():
        result = scan(checked_path(options.path), overrides_in(options), forest, progress)
        gc.freeze()  # The process will end before it is worth looking through these objects.
    return result


def remark_on(scan: Scan, options: Namespace) -> None:
    _remark(Answer(scan.report, scan.model is not None), options)


def _remark(found: Answer, options: Namespace) -> None:
    for notice in found.report.notices:
        terminal.warn(notice)
    if found.has_other_forest and options.model is None:
        terminal.note("predictions come from this project's own forest, in .purity")
