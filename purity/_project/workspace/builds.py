"""What the compiler is given for one compilation, whichever kind of project describes it."""

from msgspec import Struct

from purity._base.language import Language
from purity._base.recipes import Recipes
from purity._project.workspace.frameworks import DEFAULT_FRAMEWORK, implicit_symbols
from purity._project.workspace.generator_inputs import loose_recipes
from purity._project.workspace.model import Dependencies, Variation

_DEFAULT_USINGS = (
    "global using System;",
    "global using System.Collections.Generic;",
    "global using System.IO;",
    "global using System.Linq;",
    "global using System.Net.Http;",
    "global using System.Threading;",
    "global using System.Threading.Tasks;",
)

Properties = tuple[tuple[str, str], ...]
"""Global properties of MSBuild, with their names in lower case."""


class Build(Struct, frozen=True):
    """A `Target` before it is known what is listed. Paths are absolute and spelled as on disk."""

    framework: str
    symbols: frozenset[str]
    usings: tuple[str, ...]
    files: tuple[str, ...]
    generated: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    assemblies: tuple[str, ...] = ()
    stubs: tuple[str, ...] = ()
    runtime_assemblies: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    """The folders that building it writes to."""
    is_test: bool = False
    assembly: str = ""
    variation: Variation = Variation()
    dependencies: Dependencies = Dependencies()
    recipes: Recipes = ()
    """For those of `files` and `generated` that are not C#."""
    language: Language = Language()
    aliases: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """The extern aliases of each of `references` and `assemblies` that has some."""
    imposed: tuple[tuple[str, Properties], ...] = ()
    """The properties with which it builds some of `references`."""


def default_build(files: tuple[str, ...], framework: str | None) -> Build:
    """Compile files that no project describes as the SDK's console template would."""
    symbols = implicit_symbols(framework or DEFAULT_FRAMEWORK) | {"RELEASE", "TRACE"}
    return Build(framework or "", symbols, _DEFAULT_USINGS, files, recipes=loose_recipes(files))
