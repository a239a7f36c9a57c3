"""`purity train`: a forest for one project and one definition."""

from argparse import Namespace
from pathlib import Path

from purity._cli import terminal
from purity._cli.running import overrides_in
from purity._learning.store import PROJECT_FOLDER
from purity._pipeline.training import train_project
from purity._reports.comparison import as_comparison
from purity._scanning import prepare


def run(options: Namespace) -> None:
    workspace, chosen = prepare(Path(options.path), overrides_in(options))
    for notice in workspace.notices:
        terminal.warn(notice)
    folder = options.output or workspace.root / PROJECT_FOLDER
    with terminal.progress() as progress:
        comparison = train_project(
            workspace, chosen.definition, folder, options.seed, jobs=chosen.jobs, progress=progress
        )
    terminal.show(as_comparison(comparison, is_default=options.output is None))
