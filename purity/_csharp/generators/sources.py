"""Parses any source of a project, with all that a build would generate from it.

A generator is imported when a file needs it, since most scans need none.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from purity._base.recipes import ProtoRecipe, RazorRecipe, Recipe, XamlRecipe
from purity._csharp.generators.attributes.completion import completed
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
                from purity._csharp.generators.razor.classes import parse_razor

                unit = parse_razor(text, recipe, companions, symbols)
            case XamlRecipe():
                from purity._csharp.generators.xaml.classes import parse_xaml

                unit = parse_xaml(text, recipe, companions)
            case ProtoRecipe():
                from purity._csharp.generators.protobuf.files import parse_proto

                unit = parse_proto(text, recipe, companions)
        return completed(unit)
    except OversizeError:
        raise
    except Exception as error:
        from purity._csharp.generators.razor.classes import names_in

        problems = (*unit.problems, Problem(1, failure(1, error).message))
        return replace(unit, problems=problems, unread=names_in(text))
