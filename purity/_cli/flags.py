"""The flags that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from purity._base.vocabulary import EFFECTS_AND_KINDS, Definition
from purity._project.settings.model import SHIPPED


def path(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        default=".",
        metavar="PATH",
        help="a folder, or a .cs, Razor, .csproj, .sln, .slnx or .slnf file (default: this folder)",
    )


def output_file(add_argument: Callable[..., object]) -> None:
    add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write to a file, whole or not at all"
    )


def watch(add_argument: Callable[..., object]) -> None:
    add_argument("--watch", action="store_true", help="run again after each change, until Ctrl-C")


def seed(add_argument: Callable[..., object], repeats: str) -> None:
    add_argument(
        "--seed",
        type=number(int, 0, 2**31 - 1),
        default=0,
        metavar="N",
        help=f"the same seed gives the same {repeats} (default: %(default)s)",
    )


def analysis(parser: ArgumentParser, *, takes_allow: bool = True) -> None:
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
            choices=list(EFFECTS_AND_KINDS),
            metavar="EFFECT",
            help="allow one more effect or kind, such as logs or io:console (repeatable)",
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
        type=number(int, 1, 1024),
        metavar="N",
        help="use at most N processes (default: one a core)",
    )
    group.add_argument(
        "--no-cache", action="store_true", help="neither use the cache nor add to it"
    )


def forest(parser: ArgumentParser) -> None:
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
        type=number(float, 0.5, 1),
        metavar="P",
        help="the probability, from 0.5 to 1, that a predicted pure needs (default: the model's)",
    )


def number(kind: type[int | float], least: float, most: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        with suppress(ValueError):
            if least <= (value := kind(text)) <= most:
                return value
        noun = "whole number" if kind is int else "number"
        raise ArgumentTypeError(f"expected a {noun} from {least} to {most}, not {text!r}")

    return read
