"""The text behind a tree-sitter tree, and ways to pick a node's parts."""

from collections.abc import Callable
from typing import Any, ClassVar

from msgspec import Struct
from tree_sitter import Node

from purity._base.spans import PackedSpan, Span, pack_points
from purity._csharp.syntax import literals, tree
from purity._csharp.syntax.declarations import Extent, Problem


class MisreadError(Exception):
    """The grammar accepted something that the language does not allow."""


class Source(Struct):
    """What was parsed, as the user spelt it: a whole file in which each character is one column.

    It also leads back from a construct to those that nest in it, so that the converters need not
    import one another. `units.ParsedSource` supplies those four ways back.
    """

    expression: ClassVar[Callable[["Source", Node], tree.Expression]]
    collection_element: ClassVar[Callable[["Source", Node], tree.Expression]]
    block: ClassVar[Callable[["Source", Node], tree.Block]]
    read_expression: ClassVar["staticmethod[[Any, int], tree.Expression]"]
    """Takes `Pieces`, and the lowest precedence to read."""

    text: str
    problems: list[Problem] = []

    def optional_expression(self, node: Node | None) -> tree.Expression | None:
        return None if node is None else self.expression(node)

    def span(self, node: Node) -> PackedSpan:
        return pack_points(node.start_point, node.end_point)

    def spelling(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte]

    def name(self, node: Node) -> str:
        spelling = self.text[node.start_byte : node.end_byte]
        if spelling.isascii() and spelling.isidentifier():
            return spelling
        return literals.identifier(spelling)

    def simple_name(self, node: Node, qualifier: tree.Expression | None = None) -> tree.Name:
        """A name without type arguments. It does the work of `name` itself, for speed."""
        spelling = self.text[node.start_byte : node.end_byte]
        if not (spelling.isascii() and spelling.isidentifier()):
            spelling = literals.identifier(spelling)
        return tree.Name(self.span(node), spelling, qualifier)

    def extent(self, declaration: Node, name: Node) -> Extent:
        (row, column), (end_row, end_column) = declaration.start_point, declaration.end_point
        span = Span(row + 1, column + 1, end_row + 1, end_column + 1)
        return Extent(span, declaration.start_byte, name.start_byte)


def part(node: Node, field_name: str) -> Node:
    """A child that the grammar always supplies."""
    child = node.child_by_field_name(field_name)
    if child is None:
        raise LookupError(f"{node.type} has no {field_name}")
    return child


def find(node: Node, kind: str) -> Node | None:
    for child in node.children:
        if child.type == kind:
            return child
    return None


def find_all(node: Node, kind: str) -> list[Node]:
    return [child for child in node.children if child.type == kind]


def last(node: Node) -> Node:
    return node.child(node.child_count - 1)


def separated(node: Node) -> list[Node]:
    """The items of a bracketed, comma-separated list. Some, such as `this`, are not named nodes."""
    return node.children[1:-1:2]
