"""The flags of `purity scan`."""

from argparse import ArgumentParser

from purity._base.vocabulary import EFFECTS_AND_KINDS, Verdict
from purity._cli import flags
from purity._uses.reports.formats import FORMATS, PAGE

PURPOSE = "give every method a verdict"
EXAMPLES = (
    "scan Shop.sln",
    "scan Shop.sln --output purity.html",
    "scan src --format table --verdict impure --name Cart",
    "scan --format table --effect io:database",
    "scan --endpoints",
    "scan --format list --min-confidence 0.95 --output pure.txt",
)


def declare(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [PATH] [options]"
    flags.path(parser)
    output = parser.add_argument_group("output")
    output.add_argument(
        "--format",
        choices=[*FORMATS, PAGE],
        metavar="FORMAT",
        help="%(choices)s (default: summary, or json, csv or html for a FILE that ends so)",
    )
    flags.output_file(output.add_argument)
    flags.watch(output.add_argument)
    output.add_argument(
        "--endpoints", action="store_true", help="show a table of ASP.NET Core's endpoints"
    )
    output.add_argument(
        "--verdict",
        action="append",
        choices=[verdict.value for verdict in Verdict],
        metavar="VERDICT",
        help="show only this verdict: %(choices)s (repeatable)",
    )
    output.add_argument(
        "--effect",
        action="append",
        choices=list(EFFECTS_AND_KINDS),
        metavar="EFFECT",
        help="show only methods with this effect or kind, such as io:database (repeatable)",
    )
    output.add_argument(
        "--name",
        action="append",
        metavar="TEXT",
        help="show only methods whose name contains this; * is a wildcard (repeatable)",
    )
    output.add_argument(
        "--min-confidence",
        type=flags.number(float, 0, 1),
        metavar="P",
        help="show only verdicts at least this sure, from 0 to 1",
    )
    output.add_argument(
        "--calls", action="store_true", help="add each method's call targets to JSON and CSV"
    )
    output.add_argument(
        "--no-source", action="store_true", help="quote no line of source in the HTML page"
    )
    flags.analysis(parser)
    flags.forest(parser)
