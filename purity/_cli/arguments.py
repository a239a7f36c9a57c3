"""Reads the command line.

The parser is the standard library's because start-up time counts: Typer's costs 0.15 s a run.
"""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import NoReturn

from purity import __version__
from purity._cli import usage
from purity._cli.exits import Exit
from purity._uses.reports.logs import defused
from purity._uses.reports.text import printable


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """It may quote an argument, and a shell's wildcard makes an argument of any file's name."""
        super().error(defused(printable(message)))


def parse(arguments: Sequence[str]) -> tuple[Callable[[Namespace], Exit | None], Namespace]:
    """Return the chosen command and its options. Help and bad usage exit here."""
    top, commands = parsers()
    if not arguments:
        top.exit(2, top.format_help())
    name, *rest = arguments
    if name not in commands:
        top.parse_args(arguments)
        top.error("the command must come first")
    options = _options(commands[name], rest)
    return import_module(f"purity._cli.{name}").run, options


def _options(command: ArgumentParser, arguments: Sequence[str]) -> Namespace:
    """Only a parser without subcommands lets flags stand between its positional arguments."""
    # Python 3.11's intermixed parsing drops a `--` that comes before every positional argument.
    # Plain parsing takes such a one, and leaves one over only where flags do stand between.
    if "--" in arguments and "--" not in command.parse_known_args(arguments)[1]:
        return command.parse_args(arguments)
    return command.parse_intermixed_args(arguments)


def parsers() -> tuple[ArgumentParser, Mapping[str, ArgumentParser]]:
    """The parser of the whole command line, and that of each command."""
    top = _Parser(
        prog="purity",
        description="Tells which methods of a C# codebase are pure.",
        epilog="Start with 'purity scan PATH'. Each command has its own --help.",
        allow_abbrev=False,
    )
    top.add_argument("--version", action="version", version=f"purity {__version__}")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in usage.COMMANDS:
        command = import_module(f"{usage.__name__}.{name}")
        command.declare(
            commands.add_parser(
                name,
                help=command.PURPOSE,
                description=f"{command.PURPOSE[0].upper()}{command.PURPOSE[1:]}.",
                epilog="examples:\n" + "\n".join(f"  purity {each}" for each in command.EXAMPLES),
                formatter_class=RawDescriptionHelpFormatter,
                allow_abbrev=False,
            )
        )
    return top, commands.choices
