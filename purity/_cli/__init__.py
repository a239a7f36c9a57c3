"""The `purity` command. It imports the rest late, so that an early Ctrl-C is quiet too."""

import sys
from collections.abc import Sequence

from purity._cli.exits import Exit


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        from purity._cli.endings import run_command

        return run_command(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
