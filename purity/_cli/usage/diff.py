"""The flags of `purity diff`."""

from argparse import ArgumentParser

from purity._base.vocabulary import EFFECTS_AND_KINDS, Verdict
from purity._cli import flags
from purity._uses.diff.formats import FORMATS

PURPOSE = "list the effects that members and endpoints have gained or lost since a revision"
EXAMPLES = (
    "diff HEAD",
    "diff origin/main... Shop.sln --fail-on io",
    "diff ../shop-1.4 --format markdown",
)


def declare(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s BASE [PATH] [options]"
    parser.add_argument(
        "base",
        metavar="BASE",
        help="a git revision, BRANCH... for where HEAD left it, or a folder with an older copy",
    )
    flags.path(parser)
    output = parser.add_argument_group("output")
    output.add_argument(
        "--format",
        choices=FORMATS,
        metavar="FORMAT",
        help="%(choices)s (default: text, or markdown or json for a FILE that ends so)",
    )
    flags.output_file(output.add_argument)
    output.add_argument(
        "--fail-on",
        action="append",
        default=[],
        choices=[*EFFECTS_AND_KINDS, Verdict.UNKNOWN.value],
        metavar="EFFECT",
        help="exit with 1 if anything gains this effect or kind, or 'unknown' (repeatable)",
    )
    flags.analysis(parser)
