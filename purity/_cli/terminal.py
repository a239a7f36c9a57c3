"""Writes to the standard streams, whatever they are: a terminal, a pipe, an old code page."""

import errno
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from purity._base.errors import InputError, Notice
from purity._uses.reports.formats import Document
from purity._uses.reports.logs import defused_line
from purity._uses.reports.summary import BAR
from purity._uses.reports.text import Line, Span, Tone, line, plain, wrapped

if TYPE_CHECKING:
    from rich.progress import Progress

_REDRAW_SECONDS = 0.2
# Windows reports a closed pipe as an invalid argument.
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


def show(document: Document) -> None:
    if _is_closed(sys.stdout):
        raise InputError("cannot write to standard output: it is closed")
    try:
        if isinstance(document, str):
            _write_bytes(document.encode())
        else:
            _write_lines(document, sys.stdout)
    except OSError as error:
        _abandon(sys.stdout)
        if error.errno not in _CLOSED_PIPE:
            raise InputError(f"cannot write to standard output: {error.strerror}") from error


def complain(message: str) -> None:
    first, *rest = message.split("\n")
    _tell([line(Span("purity: ", Tone.BAD), first), *map(line, rest)])


def warn(notice: Notice) -> None:
    # Not `file: warning: text`, which MSBuild would take for one of its own diagnostics.
    _tell([line(Span("purity: warning, ", Tone.DOUBTFUL), f"{notice.file}: {notice.message}")])


def note(message: str) -> None:
    _tell([line(Span(f"purity: {message}", Tone.FAINT))])


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None] | None]:
    """Show a bar on standard error while the block runs, if that is a terminal."""
    if _is_closed(sys.stderr) or not sys.stderr.isatty():
        yield None
        return
    with ExitStack() as stack:
        yield _Bar(stack).update


class _Bar:
    """It starts no thread, since that would keep workers from being forked."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._due = time.monotonic() + _REDRAW_SECONDS

    def update(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() >= self._due:
            bar = self._bar
            bar.update(
                bar.task_ids[0], description=stage, completed=done, total=total, refresh=True
            )
            self._due = time.monotonic() + _REDRAW_SECONDS

    @cached_property
    def _bar(self) -> "Progress":
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        bar = Progress(
            TextColumn("{task.description:<12}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            auto_refresh=False,
        )
        bar.add_task("")
        return self._stack.enter_context(bar)


def fitted(lines: list[Line], stream: TextIO | None) -> list[Line]:
    """Wraps prose to a terminal's width. In a pipe or a file, lines stay whole for searching."""
    if stream is None or not stream.isatty():
        return lines
    width = shutil.get_terminal_size().columns
    return [part for each in lines for part in wrapped(each, width)]


def _is_closed(stream: TextIO | None) -> bool:
    """Python has no stream at all for a closed descriptor, or under `pythonw`."""
    return stream is None or stream.closed


def _tell(lines: list[Line]) -> None:
    if _is_closed(sys.stderr):
        return
    try:
        _write_lines(fitted(lines, sys.stderr), sys.stderr)
    except OSError:
        _abandon(sys.stderr)  # There is nowhere left to say so.


def _write_bytes(data: bytes) -> None:
    # Under `python -u` the buffer is a raw file, which may take only a part of each write.
    rest = memoryview(data)
    while rest:
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.buffer.flush()


def _write_lines(lines: list[Line], stream: TextIO) -> None:
    encoding = stream.encoding or "ascii"
    encoded = (tuple(Span(_encodable(text, encoding), tone) for text, tone in row) for row in lines)
    lines = list(map(defused_line, encoded))
    if os.environ.get("NO_COLOR") or not (stream.isatty() or os.environ.get("FORCE_COLOR")):
        stream.write(plain(lines))
    else:
        _write_in_colour(lines, stream)
    stream.flush()


def _write_in_colour(lines: list[Line], stream: TextIO) -> None:
    # Rich knows what each terminal can do, Windows's old console included, but is slow to import.
    from rich.console import Console
    from rich.segment import Segment, Segments
    from rich.style import Style

    class RaisingConsole(Console):
        def on_broken_pipe(self) -> None:
            """Rich's own handler exits with 1, which here means findings."""
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE))

    segments = (
        Segment(text, Style.parse(tone.value))
        for spans in lines
        for text, tone in (*spans, Span("\n"))
    )
    RaisingConsole(file=stream).print(Segments(segments), soft_wrap=True)


def _encodable(text: str, encoding: str) -> str:
    if not BAR.encode(encoding, "ignore"):
        text = text.replace(BAR, "#")
    return text.encode(encoding, "backslashreplace").decode(encoding)


def _abandon(stream: TextIO) -> None:
    """Point a failed stream at nothing, or Python would fail again as it flushes on exit."""
    with suppress(OSError), Path(os.devnull).open("wb") as nothing:
        os.dup2(nothing.fileno(), stream.fileno())
