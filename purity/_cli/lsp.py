"""`purity lsp`: the language server."""

import logging
import sys
from argparse import Namespace
from contextlib import redirect_stdout

from purity import __version__
from purity._cli import terminal
from purity._cli.exits import Exit
from purity._cli.running import forest_in, overrides_in
from purity._scan.running.workers import collector_paused
from purity._scan.scanning import checked_path
from purity._uses.lsp.folder import Flags
from purity._uses.lsp.server import serve


def run(options: Namespace) -> Exit:
    path = None if options.path is None else checked_path(options.path).absolute()
    flags = Flags(overrides_in(options), forest_in(options), options.baseline)
    if sys.stdin.isatty():
        terminal.note("waiting for an editor's messages; an editor starts this command itself")
    # It warns of each cancellation that crosses its reply, which is no fault.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    replies = sys.stdout.buffer
    # A stray line would break the protocol's framing. The resident analysis collects garbage when
    # the heap has grown, and a pass at any other time would only hold up an answer.
    with redirect_stdout(sys.stderr), collector_paused():
        is_shut_down = serve(path, flags, __version__, sys.stdin.buffer, replies)
    # The protocol asks for 1 from a server that is stopped without being shut down.
    return Exit.DONE if is_shut_down else Exit.FINDINGS
