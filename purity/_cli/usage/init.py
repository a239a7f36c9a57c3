"""The flags of `purity init`."""

from argparse import ArgumentParser

from purity._cli import flags

PURPOSE = "start a purity.toml with the contracts that the code already keeps"
EXAMPLES = ("init Shop.sln", "init --dry-run")


def declare(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [PATH] [options]"
    parser.set_defaults(static_only=True, model=None)
    flags.path(parser)
    parser.add_argument(
        "--dry-run", action="store_true", help="print the contracts, and write no file"
    )
    flags.analysis(parser)
