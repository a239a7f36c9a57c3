"""The flags of `purity check`."""

from argparse import ArgumentParser
from pathlib import Path

from purity._cli import flags
from purity._uses.checks.formats import FORMATS

PURPOSE = (
    "find broken contracts, false [Pure] claims and other misuses; exits with 1 if there are any"
)
EXAMPLES = (
    "check Shop.sln",
    "check --update-baseline",
    "check --format sarif --output purity.sarif",
)


def declare(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [PATH] [options]"
    flags.path(parser)
    output = parser.add_argument_group("output")
    output.add_argument(
        "--format",
        choices=FORMATS,
        metavar="FORMAT",
        help="%(choices)s (default: text, or json or sarif for a FILE that ends so)",
    )
    flags.output_file(output.add_argument)
    flags.watch(output.add_argument)
    baseline = parser.add_argument_group("baseline")
    baseline.add_argument(
        "--baseline",
        type=Path,
        metavar="FILE",
        help="report only what is new since this (default: the nearest purity-baseline.json)",
    )
    baseline.add_argument(
        "--update-baseline",
        action="store_true",
        help="accept today's findings, and record which methods are pure",
    )
    flags.analysis(parser)
    flags.forest(parser)
