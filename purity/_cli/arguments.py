"""Declares the commands, their flags and their help. It loads nothing that does the work.

The parser is the standard library's because start-up time counts: Typer's costs 0.15 s a run.
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from purity import __version__
from purity._reports.formats import FORMATS
from purity._settings.model import SHIPPED
from purity._vocabulary import Definition, Effect, Verdict


class _Command(NamedTuple):
    """Its code is the function `run`, in the module of the same name beside this one."""

    name: str
    purpose: str
    declare: Callable[[ArgumentParser], None]
    examples: tuple[str, ...]


def parse(arguments: Sequence[str]) -> tuple[Callable[[Namespace], None], Namespace]:
    """Return the chosen command and its options. Help and bad usage exit here."""
    top = ArgumentParser(
        prog="purity",
        description="Tells which methods of a C# codebase are pure.",
        epilog="Start with 'purity scan PATH'. Each command has its own --help.",
        allow_abbrev=False,
    )
    top.add_argument("--version", action="version", version=f"purity {__version__}")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in _COMMANDS:
        command.declare(
            commands.add_parser(
                command.name,
                help=command.purpose,
                description=f"{command.purpose[0].upper()}{command.purpose[1:]}.",
                epilog="examples:\n" + "\n".join(f"  purity {each}" for each in command.examples),
                formatter_class=RawDescriptionHelpFormatter,
                allow_abbrev=False,
            )
        )
    if not arguments:
        top.exit(2, top.format_help())
    name, *rest = arguments
    if name not in commands.choices:
        top.parse_args(arguments)
        top.error("the command must come first")
    # Only a parser without subcommands lets flags stand between its positional arguments.
    options = commands.choices[name].parse_intermixed_args(rest)
    return import_module(f"purity._cli.{name}").run, options


def _scan(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [PATH] [options]"
    _path(parser)
    output = parser.add_argument_group("output")
    output.add_argument(
        "--format",
        choices=list(FORMATS),
        metavar="FORMAT",
        help="%(choices)s (default: summary, or json or csv for a FILE that ends so)",
    )
    _output_file(output.add_argument)
    output.add_argument(
        "--verdict",
        action="append",
        choices=[verdict.value for verdict in Verdict],
        metavar="VERDICT",
        help="show only this verdict: %(choices)s (repeatable)",
    )
    output.add_argument(
        "--name",
        action="append",
        metavar="TEXT",
        help="show only methods whose name contains this; * is a wildcard (repeatable)",
    )
    output.add_argument(
        "--min-confidence",
        type=_number(float, 0, 1),
        metavar="P",
        help="show only verdicts at least this sure, from 0 to 1",
    )
    output.add_argument(
        "--calls", action="store_true", help="add each method's call targets to JSON and CSV"
    )
    _analysis(parser)
    _forest(parser)


def _explain(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s METHOD [PATH] [options]"
    parser.add_argument("method", metavar="METHOD", help="an ID, a partial name or file:line")
    _path(parser)
    _analysis(parser)
    _forest(parser)


def _features(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [PATH] [options]"
    _path(parser)
    _output_file(parser.add_argument)
    _analysis(parser)
    parser.set_defaults(static_only=True)


def _train(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [PATH] [options]"
    _path(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FOLDER",
        help="where to save the forest (default: .purity in PATH, where scan finds it)",
    )
    parser.add_argument(
        "--seed",
        type=_number(int, 0, 2**31 - 1),
        default=0,
        metavar="N",
        help="the same seed gives the same forest (default: %(default)s)",
    )
    _analysis(parser, takes_allow=False)


_COMMANDS = (
    _Command(
        "scan",
        "give every method a verdict",
        _scan,
        (
            "scan Shop.sln",
            "scan src --format table --verdict impure --name Cart",
            "scan --format list --min-confidence 0.95 --output pure.txt",
        ),
    ),
    _Command(
        "explain",
        "show why one method has its verdict",
        _explain,
        ("explain Cart.Total", 'explain "Cart.Add(Item, int)" Shop.sln', "explain Cart.cs:42 src"),
    ),
    _Command(
        "features",
        "print the metrics that the forest reads, as CSV",
        _features,
        ("features src --output metrics.csv",),
    ),
    _Command(
        "train",
        "fit a forest to one project, and compare it with the shipped one",
        _train,
        ("train Shop.sln", "train src --definition deterministic --output forests"),
    ),
)


def _path(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        default=".",
        metavar="PATH",
        help="a .cs file, a folder, a .csproj, a .sln or a .slnx (default: this folder)",
    )


def _output_file(add_argument: Callable[..., object]) -> None:
    add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write to a file, whole or not at all"
    )


def _analysis(parser: ArgumentParser, *, takes_allow: bool = True) -> None:
    parser.set_defaults(allow=None, calls=False)
    group = parser.add_argument_group("analysis (each flag replaces its setting in purity.toml)")
    group.add_argument(
        "--definition",
        choices=[definition.value for definition in Definition],
        metavar="NAME",
        help="what pure means: %(choices)s (default: the first)",
    )
    if takes_allow:
        group.add_argument(
            "--allow",
            action="append",
            choices=[effect.value for effect in Effect],
            metavar="EFFECT",
            help="allow one more effect, such as logs (repeatable)",
        )
    group.add_argument(
        "--define",
        action="append",
        metavar="SYMBOL",
        help="use these preprocessor symbols instead of the projects' (repeatable)",
    )
    group.add_argument(
        "--exclude",
        action="append",
        metavar="GLOB",
        help="leave out files that match this .gitignore pattern (repeatable)",
    )
    group.add_argument(
        "--framework", metavar="TFM", help="analyse one target framework instead of all"
    )
    group.add_argument(
        "--reference",
        action="append",
        metavar="DLL_OR_FOLDER",
        help="analyse calls into this assembly, or into those in this folder (repeatable)",
    )
    group.add_argument(
        "--jobs",
        type=_number(int, 1, 1024),
        metavar="N",
        help="use at most N processes (default: one a core)",
    )
    group.add_argument(
        "--no-cache", action="store_true", help="read every DLL afresh, and keep nothing"
    )


def _forest(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("prediction")
    group.add_argument(
        "--static-only", action="store_true", help="do not ask the forest about unknown methods"
    )
    group.add_argument(
        "--model",
        metavar="PATH",
        help=f"a forest saved by train, or '{SHIPPED}' (default: the project's own, if any)",
    )
    group.add_argument(
        "--threshold",
        type=_number(float, 0.5, 1),
        metavar="P",
        help="the probability, from 0.5 to 1, that a predicted pure needs (default: the model's)",
    )


def _number(kind: type[int | float], least: float, most: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        with suppress(ValueError):
            if least <= (value := kind(text)) <= most:
                return value
        noun = "whole number" if kind is int else "number"
        raise ArgumentTypeError(f"expected a {noun} from {least} to {most}, not {text!r}")

    return read
