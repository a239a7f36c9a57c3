"""Compiles snippets for the tests beside this file."""

from purity._csharp.symbols.compilation import Compilation
from purity._csharp.syntax.parser import parse

USINGS = ("global using System;", "global using System.Collections.Generic;")


def compile_files(*sources, name="App", **options):
    files = [(f"{i}.cs", parse(source, frozenset())) for i, source in enumerate(sources)]
    return Compilation(name, files, **{"global_usings": USINGS, **options})


def member(compilation, name):
    """The one member of that name in all the source."""
    (found,) = [
        each
        for definition in compilation.source_types
        for each in definition.all_members
        if each.name == name
    ]
    return found
