"""Runs the scan that a command's flags describe, with progress and warnings on standard error."""

from argparse import Namespace
from pathlib import Path

from purity._cli import terminal
from purity._scanning import Scan, checked_path, run_scan
from purity._settings.model import ForestChoice, Settings
from purity._vocabulary import Definition, Effect


def overrides_in(options: Namespace) -> Settings:
    return Settings(
        definition=options.definition and Definition(options.definition),
        allow=options.allow and tuple(map(Effect, options.allow)),
        define=options.define and tuple(filter(None, options.define)),
        exclude=options.exclude and tuple(filter(None, options.exclude)),
        framework=options.framework,
        reference=options.reference and tuple(map(Path, filter(None, options.reference))),
        cache=not options.no_cache,
        jobs=options.jobs,
        calls=options.calls,
    )


def scan_with(options: Namespace) -> Scan:
    forest = None if options.static_only else ForestChoice(options.model, options.threshold)
    with terminal.progress() as progress:
        scan = run_scan(checked_path(options.path), overrides_in(options), forest, progress)
    for notice in scan.report.notices:
        terminal.warn(notice)
    if scan.model is not None and options.model is None:
        terminal.note("predictions come from this project's own forest, in .purity")
    return scan
