"""The flags of the two commands that run the user's code."""

from argparse import ArgumentParser
from pathlib import Path

from purity._cli import flags

_WARNING = """\
This command BUILDS AND RUNS the code at PATH: use it only on code that you trust.
On Linux the code is confined, so that it can change no file and reach no network.
Elsewhere, only code that is proven free of input and output is run.
It needs the .NET SDK, 8 or later."""


def declare(parser: ArgumentParser, *, seconds: int) -> None:
    parser.description = f"{parser.description}\n\n{_WARNING}"
    group = parser.add_argument_group("running")
    group.add_argument(
        "--assembly",
        action="append",
        default=[],
        type=Path,
        metavar="DLL",
        help="run this build of PATH instead of calling 'dotnet build' (repeatable)",
    )
    group.add_argument(
        "--type",
        action="append",
        default=[],
        metavar="GLOB",
        help="only the types with such a name, as in Cart or 'Shop.*' (repeatable)",
    )
    group.add_argument(
        "--permit",
        action="append",
        default=[],
        choices=["io", "unseen"],
        metavar="RISK",
        help="also call methods with 'unseen' code, or that do 'io', unconfined (repeatable)",
    )
    flags.seed(group.add_argument, "calls")
    group.add_argument(
        "--seconds",
        type=flags.number(float, 1, 86400),
        default=seconds,
        metavar="N",
        help="stop trying new calls after this long (default: %(default)s)",
    )
