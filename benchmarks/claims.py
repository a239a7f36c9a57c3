"""Finds the methods that their authors mark `[Pure]`: the framework's attribute, or JetBrains'.

On a property the attribute marks the getter, and on a type the members declared in that part.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.scanning import Scanned
from purity._base.deep_stack import run_deep
from purity._base.errors import InputError
from purity._csharp.syntax import declarations as syntax
from purity._csharp.syntax.parser import parse
from purity._csharp.syntax.tree import Node
from purity._project.workspace.loader import load_workspace
from purity._project.workspace.model import Source
from purity._project.workspace.text import read_source
from purity._scan.reading.directives import conditions_in


def split_by_claim(path: Path, methods: Iterable[Scanned]) -> tuple[list[Scanned], list[Scanned]]:
    """The methods of a scan of `path` that have the attribute, and those that do not."""
    places = run_deep(_marked_places, path)
    marked: list[Scanned] = []
    unmarked: list[Scanned] = []
    for method in methods:
        # A setter may share its getter's line.
        name = method.id.partition("(")[0].replace("#", ".").rpartition(".")[2]
        is_marked = (method.file, method.line) in places and not name.startswith("set_")
        (marked if is_marked else unmarked).append(method)
    return marked, unmarked


def _marked_places(path: Path) -> set[tuple[str, int]]:
    builds: dict[Source, set[frozenset[str]]] = {}
    for project in load_workspace(path).projects:
        for target in project.targets:
            for source in target.sources:
                builds.setdefault(source, set()).add(target.symbols)
    return {
        (source.name, line)
        for source, symbol_sets in builds.items()
        for line in _lines_in_file(source.path, symbol_sets)
    }


def _lines_in_file(path: Path, symbol_sets: Iterable[frozenset[str]]) -> Iterator[int]:
    try:
        text = read_source(path)
    except InputError:
        return  # The scan lists none of its methods either.
    if "Pure" in text:
        mentioned = {name for test in conditions_in(text) for name in test.symbols}
        for symbols in {each & mentioned for each in symbol_sets}:
            yield from _lines(parse(text, symbols).members, inherited=False)


def _lines(nodes: Iterable[Node], inherited: bool) -> Iterator[int]:
    for node in nodes:
        match node:
            case syntax.NamespaceDeclaration():
                yield from _lines(node.members, inherited=False)
            case syntax.TypeDeclaration():
                yield from _lines(node.members, _is_marked(node))
            case syntax.ExtensionBlock():
                yield from _lines(node.members, inherited)
            case syntax.PropertyDeclaration():
                getters = (accessor for accessor in node.accessors if accessor.name == "get")
                yield from _lines(getters, inherited or _is_marked(node))
            case syntax.MethodDeclaration() | syntax.Accessor() if inherited or _is_marked(node):
                yield node.line


def _is_marked(declaration: syntax.Declaration) -> bool:
    names = (attribute.name.identifier for attribute in declaration.attributes)
    return any(name in ("Pure", "PureAttribute") for name in names)
