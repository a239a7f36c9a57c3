"""The flags of `purity explain`."""

from argparse import ArgumentParser

from purity._cli import flags

PURPOSE = "show why one method or endpoint has its verdict"
EXAMPLES = (
    "explain Cart.Total",
    'explain "Cart.Add(Item, int)" Shop.sln',
    "explain Cart.cs:42 src",
    'explain "GET /api/items"',
)


def declare(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s METHOD [PATH] [options]"
    parser.add_argument(
        "method", metavar="METHOD", help="an ID, a partial name, file:line or a route"
    )
    flags.path(parser)
    flags.analysis(parser)
    flags.forest(parser)
