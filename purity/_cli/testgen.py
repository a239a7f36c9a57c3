"""`purity testgen`: regression tests whose assertions call pure methods."""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from purity._base.errors import Notice
from purity._base.files import TEST_PROJECT
from purity._cli import terminal
from purity._cli.execution import session_with
from purity._cli.exits import Exit
from purity._cli.output import check_folder
from purity._uses.reports.text import counted
from purity._uses.testing.generation.report import as_report
from purity._uses.testing.generation.saving import default_folder, enclosing_project
from purity._uses.testing.generation.styles import STYLES
from purity._uses.testing.generation.updating import Request, Update, update


def run(options: Namespace) -> Exit:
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
        style = STYLES.get(options.style)
        request = Request(
            folder, style, options.seed, options.seconds, options.accept, options.extend
        )
        with terminal.progress() as progress:
            done = update(session, request, progress or (lambda *_: None))
    _warn(done, folder)
    terminal.show(as_report(done, folder, has_details=options.details))
    return Exit.FINDINGS if done.after.changes else Exit.DONE


def _warn(done: Update, folder: Path) -> None:
    skipped = sorted(done.after.skipped.items())
    counts = Counter(part.file for part, _ in skipped)
    for part, reason in skipped:
        if count := counts.pop(part.file, 0):
            others = f", nor {counted(count - 1, 'other')}" if count > 1 else ""
            message = f"did not replay {part.name or 'it'}{others}, since it {reason}"
            terminal.warn(Notice(str(folder / part.file), message))
    for name in done.foreign:
        terminal.warn(Notice(str(folder / name), "is kept, though it uses another test framework"))
    if done.is_project_kept:
        message = "is yours or was edited, so add to it what the new tests refer to"
        terminal.warn(Notice(str(folder / TEST_PROJECT), message))
    if done.deleted:
        terminal.note(f"deleted what has nothing left to test: {', '.join(done.deleted)}")
