"""`purity train`: a forest for one project and one definition."""

from argparse import Namespace
from functools import partial

from purity._base.errors import InputError
from purity._base.files import PROJECT_FOLDER
from purity._cli import outputs, terminal
from purity._cli.output import check_destination, check_folder
from purity._cli.running import overrides_in
from purity._forest.learning.fitting import TooFewExamplesError
from purity._forest.learning.store import manifest_in
from purity._scan.forest.training import is_where_scans_look, train_project
from purity._scan.observations.standing import witnesses_for
from purity._scan.preparing import prepare
from purity._scan.scanning import checked_path
from purity._uses.reports.comparison import as_comparison


def run(options: Namespace) -> None:
    workspace, chosen = prepare(checked_path(options.path), overrides_in(options))
    for notice in workspace.notices:
        terminal.warn(notice)
    folder = options.output or workspace.root / PROJECT_FOLDER
    check_folder(folder)
    if folder.is_dir():
        check_destination(manifest_in(folder, chosen.definition), outputs.FOREST)
    try:
        with terminal.progress() as progress:
            comparison = train_project(
                workspace,
                chosen,
                folder,
                options.seed,
                force=options.force,
                witnessed=partial(witnesses_for, workspace.root),
                progress=progress,
            )
    except TooFewExamplesError as error:
        raise InputError(
            f"{options.path}: {error}\n"
            "Nothing was saved, so scan will go on using the shipped forest, or one trained "
            "earlier. To train, give a path with more code, both pure and impure."
        ) from error
    terminal.show(as_comparison(comparison, is_default=is_where_scans_look(folder, workspace)))
