"""Converts what lies outside types: namespaces, using directives and top-level statements."""

from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from purity._base.spans import Lines, PackedSpan, has_astral
from purity._csharp.syntax import limits, tree
from purity._csharp.syntax.conversion import (
    bodies,
    members,
    operators,
    signatures,
    types,
)
from purity._csharp.syntax.conversion.source import MisreadError, Source, find, find_all, last, part
from purity._csharp.syntax.conversion.statements import block as convert_block
from purity._csharp.syntax.declarations import (
    CompilationUnit,
    Extent,
    NamespaceDeclaration,
    TopLevelStatements,
    TypeDeclaration,
    UsingDirective,
)
from purity._csharp.syntax.grammar import is_deeper_than
from purity._csharp.syntax.limits import LimitError

_OUTSIDE_TYPE = "code outside any type"
_MEMBER_MODIFIERS = frozenset({"public", "private", "protected", "internal", "override", "virtual"})


class ParsedSource(Source):
    expression = operators.expression
    collection_element = operators.collection_element
    block = convert_block
    read_expression = staticmethod(operators.read)


class Excerpt(ParsedSource, kw_only=True):
    """A range of a file, after `added` characters that are not in the file, and before others.

    Its spans come from offsets, which is slower, but right for any text.
    """

    lines: Lines
    start: int
    end: int
    added: int = 0

    def span(self, node: Node) -> PackedSpan:
        return self.lines.packed(*self._offsets(node))

    def extent(self, declaration: Node, name: Node) -> Extent:
        start, end = self._offsets(declaration)
        return Extent(self.lines.span(start, end), start, self._offsets(name)[0])

    def _offsets(self, node: Node) -> tuple[int, int]:
        shift = self.start - self.added
        start = min(max(node.start_byte + shift, self.start), self.end)
        return start, min(max(node.end_byte + shift, start), self.end)


def whole(text: str) -> Source:
    if has_astral(text):
        return Excerpt(text, lines=Lines(text), start=0, end=len(text))
    return ParsedSource(text)


def file(source: Source, root: Node) -> CompilationUnit:
    """Converts a whole tree. The problems of its bodies are left in `source`."""
    if is_deeper_than(root, limits.DEEPEST_CODE):
        raise LimitError(f"the code is nested more than {limits.DEEPEST_CODE:,} deep")
    return _contents(source, root.named_children)


def _contents(source: Source, nodes: Sequence[Node]) -> CompilationUnit:
    usings, aliases, statements = [], [], []
    attributes: list[tree.Attribute] = []
    declared: list[NamespaceDeclaration | TypeDeclaration] = []
    for node in nodes:
        match node.type:
            case "using_directive":
                usings.append(_using(source, node))
            case "extern_alias_directive":
                aliases.append(source.name(part(node, "name")))
            case "global_attribute":
                attributes += signatures.attributes(source, [node])
            case "global_statement":
                statements.append(_statement(source, node))
            case "namespace_declaration":
                declared.append(_namespace(source, node, part(node, "body").named_children))
            case "file_scoped_namespace_declaration":
                declared.append(_namespace(source, node, node.named_children[1:]))
            case _:
                for member in members.convert(source, node):
                    if not isinstance(member, TypeDeclaration):
                        raise MisreadError(_OUTSIDE_TYPE)
                    declared.append(member)
    return CompilationUnit(
        tuple(usings),
        tuple(declared),
        tuple(attributes),
        _top_level(source, statements),
        tuple(aliases),
    )


def _using(source: Source, node: Node) -> UsingDirective:
    alias = node.child_by_field_name("name")
    return UsingDirective(
        source.span(node),
        types.convert(source, node.children[-2]),
        source.name(alias) if alias else None,
        is_static=find(node, "static") is not None,
        is_global=find(node, "global") is not None,
    )


def _namespace(source: Source, node: Node, contents: Sequence[Node]) -> NamespaceDeclaration:
    name = types.dotted_path(types.convert(source, part(node, "name")))
    inside = _contents(source, contents)
    if inside.statements:
        raise MisreadError(_OUTSIDE_TYPE)
    return NamespaceDeclaration(source.span(node), name, inside.usings, inside.members)


def _statement(source: Source, node: Node) -> Node:
    """A method that has fallen out of its class must not pass for a local function."""
    statement = last(node)
    if any(source.spelling(each) in _MEMBER_MODIFIERS for each in find_all(statement, "modifier")):
        raise MisreadError(_OUTSIDE_TYPE)
    return statement


def _top_level(source: Source, statements: Sequence[Node]) -> TopLevelStatements | None:
    # A stray `;` after a type is no program.
    if all(statement.type == "empty_statement" for statement in statements):
        return None
    opening, closing = statements[0], statements[-1]
    first = source.extent(opening, opening)
    extent = replace(first, span=first.span.through(source.extent(closing, closing).span))
    return TopLevelStatements(source.span(opening), extent, bodies.top_level(source, statements))
