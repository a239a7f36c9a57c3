"""The flags of `purity lsp`."""

from argparse import ArgumentParser
from pathlib import Path

from purity._cli import flags

PURPOSE = "serve an editor, as a language server"
EXAMPLES = ("lsp --stdio", "lsp Shop.sln --framework net8.0")


def declare(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [PATH] [options]"
    parser.add_argument(
        "path",
        nargs="?",
        metavar="PATH",
        help="a folder, a project or a solution (default: each folder that the editor has open)",
    )
    parser.add_argument(
        "--baseline", type=Path, metavar="FILE", help="use this baseline instead of the nearest"
    )
    parser.add_argument(
        "--stdio", action="store_true", help="use standard input and output, as it always does"
    )
    flags.analysis(parser)
    flags.forest(parser)
