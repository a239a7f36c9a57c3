"""Parses any source of a project, with all that a build would generate from it."""

from collections.abc import Sequence

from msgspec.structs import replace

from purity._base.recipes import ProtoRecipe, RazorRecipe, Recipe, XamlRecipe
from purity._csharp.generators.attributes.completion import completed
from purity._csharp.generators.protobuf.files import parse_proto
from purity._csharp.generators.razor.classes import names_in, parse_razor
from purity._csharp.generators.xaml.classes import parse_xaml
from purity._csharp.syntax.conversion.bodies import failure
from purity._csharp.syntax.declarations import CompilationUnit, Problem
from purity._csharp.syntax.limits import OversizeError
from purity._csharp.syntax.parser import parse


def parse_source(
    text: str, symbols: frozenset[str], recipe: Recipe | None, companions: Sequence[str]
) -> CompilationUnit:
    """`companions` has the text of each of the recipe's. It raises only what `parse` does."""
    unit = CompilationUnit()
    try:
        match recipe:
            case None:
                unit = parse(text, symbols)
            case RazorRecipe():
                unit = parse_razor(text, recipe, companions, symbols)
            case XamlRecipe():
                unit = parse_xaml(text, recipe, companions)
            case ProtoRecipe():
                unit = parse_proto(text, recipe, companions)
        return completed(unit)
    except OversizeError:
        raise
    except Exception as error:
        problems = (*unit.problems, Problem(1, failure(1, error).message))
        return replace(unit, problems=problems, unread=names_in(text))
