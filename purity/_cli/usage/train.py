"""The flags of `purity train`."""

from argparse import ArgumentParser
from pathlib import Path

from purity._cli import flags

PURPOSE = "fit a forest to one project, and keep it if it does better"
EXAMPLES = ("train Shop.sln", "train src --definition deterministic --output forests")


def declare(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [PATH] [options]"
    flags.path(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FOLDER",
        help="where to save the forest (default: .purity in PATH, where scan finds it)",
    )
    parser.add_argument(
        "--force", action="store_true", help="save it even if it would displace a better forest"
    )
    flags.seed(parser.add_argument, "forest")
    flags.analysis(parser, takes_allow=False)
