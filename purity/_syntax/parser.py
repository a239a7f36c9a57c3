"""Parses one C# file. It never raises: what cannot be read is listed among the unit's problems."""

from msgspec.structs import replace

from purity._syntax import grammar, scanner
from purity._syntax.conversion import units
from purity._syntax.conversion.source import Source
from purity._syntax.declarations import CompilationUnit, Problem


def parse(text: str, symbols: frozenset[str]) -> CompilationUnit:
    """Parses `text` as the compiler would with the preprocessor `symbols` defined."""
    code, problems = scanner.skeleton(text, symbols)
    root = grammar.read(code)
    source = Source(text, problems=problems)
    if root.has_error:
        problem = Problem(source.line(grammar.first_error(root)), "syntax error")
        return CompilationUnit(problems=(problem,))
    unit = units.convert(source, root.named_children)
    return replace(unit, problems=tuple(sorted(set(problems))))
