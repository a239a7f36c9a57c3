"""Runs the scan that a command's flags describe, with progress and warnings on standard error."""

from argparse import Namespace
from pathlib import Path

from purity._cli import terminal
from purity._scanning import Scan, run_scan
from purity._settings.model import Settings
from purity._vocabulary import Definition, Effect


def scan_with(options: Namespace, *, static_only: bool, calls: bool = False) -> Scan:
    overrides = Settings(
        definition=options.definition and Definition(options.definition),
        allow=options.allow and tuple(map(Effect, options.allow)),
        define=options.define and tuple(filter(None, options.define)),
        exclude=options.exclude and tuple(filter(None, options.exclude)),
        framework=options.framework,
    )
    with terminal.progress() as progress:
        scan = run_scan(
            Path(options.path),
            overrides,
            static_only=static_only,
            calls=calls,
            jobs=options.jobs,
            progress=progress,
        )
    for notice in scan.report.notices:
        terminal.warn(notice)
    return scan
