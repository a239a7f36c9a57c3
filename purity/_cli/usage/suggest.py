"""The flags of `purity suggest`."""

from argparse import ArgumentParser

from purity._cli import flags

PURPOSE = "guess the effects of the unseen members that block the most verdicts"
EXAMPLES = ("suggest src", "suggest Shop.sln --top 50 --definition deterministic")


def declare(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [PATH] [options]"
    flags.path(parser)
    parser.add_argument(
        "--top",
        type=flags.number(int, 1, 1_000_000),
        default=20,
        metavar="N",
        help="how many members to show (default: %(default)s)",
    )
    flags.analysis(parser)
    parser.set_defaults(static_only=True)
