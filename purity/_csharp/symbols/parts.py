"""A type's declarations, from which `source_members` and `synthesis` build its members."""

from abc import abstractmethod
from typing import NamedTuple

from purity._csharp.symbols.hierarchy import HierarchyType
from purity._csharp.symbols.members import Member
from purity._csharp.symbols.scopes import Scope
from purity._csharp.syntax.declarations import TopLevelStatements, TypeDeclaration


class Part(NamedTuple):
    """One declaration of a type."""

    file: str
    syntax: TypeDeclaration
    scope: Scope
    """Inside its braces."""
    header_scope: Scope
    """In its base list and its constraints, where its nested types are not in scope."""


class WrittenType(HierarchyType):
    parts: list[Part]
    top_level_statements: tuple[TopLevelStatements, Part] | None = None

    @abstractmethod
    def written(self, name: str) -> list[Member]:
        """The members of that name which its declarations spell out."""
