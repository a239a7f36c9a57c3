"""`purity testgen`: regression tests whose assertions call pure methods."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from purity._base.errors import Notice
from purity._cli import terminal
from purity._cli.execution import session_with
from purity._cli.output import check_folder
from purity._uses.testing.generation.report import as_report
from purity._uses.testing.generation.saving import (
    Saved,
    default_folder,
    enclosing_project,
    in_other_styles,
    save,
)
from purity._uses.testing.generation.styles import STYLES
from purity._uses.testing.generation.suite import generate


def run(options: Namespace) -> None:
    if options.output:
        check_folder(options.output)
    with session_with(options) as session:
        folder = options.output or default_folder(session)
        check_folder(folder)
        if project := enclosing_project(session, folder):
            inside = folder.resolve().relative_to(project.parent.resolve()) / "**"
            removal = f'<Compile Remove="{inside.as_posix()}" />'
            message = f"is inside {project.name}'s folder, so add {removal} to that project"
            terminal.warn(Notice(str(folder), message))
        with terminal.progress() as progress:
            style = STYLES[options.style]
            suite = generate(session, style, options.seed, options.seconds, progress)
        saved = save(suite, session, folder) if suite.cases else Saved({}, [], [])
    for file, reason in saved.spared.items():
        terminal.warn(Notice(str(file), f"not replaced, since {reason}"))
    if saved.kept:
        terminal.note(f"kept the tests of code that this run did not call: {_names(saved.kept)}")
    if saved.deleted:
        terminal.note(f"deleted what has nothing left to test: {_names(saved.deleted)}")
    for file in in_other_styles(style, folder) if suite.cases else ():
        terminal.warn(Notice(str(file), f"uses another test framework than {style.name}"))
    terminal.show(as_report(suite, folder, saved.spared))


def _names(files: Sequence[Path]) -> str:
    return ", ".join(file.name for file in files)
