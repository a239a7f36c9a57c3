"""The flags of `purity testgen`."""

from argparse import ArgumentParser
from pathlib import Path

from purity._cli import execution_flags, flags

PURPOSE = "run the code, and write regression tests that assert on its pure methods"
EXAMPLES = (
    "testgen src/Shop/Shop.csproj",
    "testgen src/Shop --style nunit --type Cart --output tests/Shop.Regression",
    "testgen src/Shop --assembly build/Shop.dll --seconds 300",
    "testgen src/Shop --accept",
)


def declare(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [PATH] [options]"
    flags.path(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="DIR",
        help="where to write the test project (default: RegressionTests, beside the projects)",
    )
    parser.add_argument(
        "--style",
        choices=["xunit", "nunit", "mstest"],
        help="the test framework (default: that of the existing tests, or xunit)",
    )
    parser.add_argument(
        "--accept",
        action="store_true",
        help="where existing tests fail, make them expect what the code does now",
    )
    parser.add_argument(
        "--extend",
        action="store_true",
        help="search again for the code that earlier runs left untested",
    )
    parser.add_argument(
        "--details",
        action="store_true",
        help="list every type's coverage, and every member that no test runs",
    )
    execution_flags.declare(parser, seconds=120)
    flags.analysis(parser)
    flags.forest(parser)
