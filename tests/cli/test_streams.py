"""Output that survives its destination: old code pages, closed pipes, failing disks."""

import io
import os
import subprocess
import sys

import pytest

from purity._cli import terminal
from purity._uses.reports.summary import BAR
from purity._uses.reports.text import Span, Tone, line


class Stream(io.TextIOWrapper):
    """A standard stream as Windows sets one up, turning line ends into CRLF."""

    def __init__(self, encoding="utf-8", *, terminal=False):
        super().__init__(io.BytesIO(), encoding, newline="\r\n")
        self.isatty = lambda: terminal


def shown(monkeypatch, document, stream):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stdout", stream)
    terminal.show(document)
    return stream.buffer.getvalue()


def test_text_for_people_fits_the_code_page(monkeypatch):
    document = [line(BAR, " Größe 価")]
    assert shown(monkeypatch, document, Stream("cp1252")) == b"# Gr\xf6\xdfe \\u4fa1\r\n"


def test_text_for_programs_is_the_same_bytes_everywhere(monkeypatch):
    assert shown(monkeypatch, "価\n", Stream("cp1252")) == "価\n".encode()


@pytest.mark.parametrize(
    ("is_terminal", "variable", "coloured"),
    [(True, "", True), (False, "", False), (True, "NO_COLOR", False), (False, "FORCE_COLOR", True)],
)
def test_colour(monkeypatch, is_terminal, variable, coloured):
    if variable:
        monkeypatch.setenv(variable, "1")
    # Windows's old console is coloured by calls, which leave no trace in the stream.
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: False)
    document = [line(Span("[bold]:smile:", Tone.BAD))]
    expected = b"\x1b[31m[bold]:smile:\x1b[0m\r\n" if coloured else b"[bold]:smile:\r\n"
    assert shown(monkeypatch, document, Stream(terminal=is_terminal)) == expected


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_for_terminals_only(monkeypatch, is_terminal):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(terminal, "_REDRAW_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", stream := Stream(terminal=is_terminal))
    with terminal.progress() as progress:
        if progress:
            progress("parsing", 1, 2)
    stream.flush()
    written = stream.buffer.getvalue()
    assert b"parsing" in written if is_terminal else written == b""


@pytest.mark.parametrize(
    ("document", "colour"),
    [("'x' * 10**6", ""), ("[line('x' * 99)] * 10**4", ""), ("[line('x' * 99)] * 10**4", "1")],
)
def test_a_closed_pipe_is_quiet(document, colour):
    program = f"from purity._cli.terminal import line, show; show({document})"
    with subprocess.Popen(
        [sys.executable, "-c", program],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"FORCE_COLOR": colour},
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
