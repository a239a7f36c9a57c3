"""Turns every way in which a command can end into a message and an exit code."""

import os
from collections.abc import Sequence

from purity._base.errors import InputError
from purity._cli import terminal
from purity._cli.arguments import parse
from purity._cli.exits import Exit
from purity._scan.running.exhaustion import ExhaustionError


def run_command(arguments: Sequence[str]) -> Exit:
    # NumPy's BLAS, which no forest uses, reserves memory for each core and exits if it is refused.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        run, options = parse(arguments)
        return run(options) or Exit.DONE
    except InputError as error:
        terminal.complain(str(error))
        return Exit.BAD_INPUT
    except MemoryError as error:
        cause = error if isinstance(error, ExhaustionError) else "it ran out of memory"
        terminal.complain(f"{cause}; --exclude, --framework and --jobs 1 each need less")
        return Exit.INTERNAL_ERROR
    except Exception as error:
        if os.environ.get("PURITY_DEBUG"):
            raise
        terminal.complain(
            f"a bug in purity stopped it: {type(error).__name__}: {error}\n"
            "Please report it, with the traceback that setting PURITY_DEBUG=1 prints."
        )
        return Exit.INTERNAL_ERROR
