"""Finds the types that inherit from one another, which code that does not compile may declare."""

from purity._csharp.symbols.types import TypeDefinition


class Cycles:
    """The strongly connected components of inheritance, found on demand by Tarjan's algorithm."""

    def __init__(self) -> None:
        self._leaders: dict[TypeDefinition, TypeDefinition] = {}

    def leads_back(self, base: TypeDefinition, derived: TypeDefinition) -> bool:
        """Whether a direct base of a type derives from that type in turn."""
        if derived not in self._leaders:
            self._visit(derived, {})
        return self._leaders[derived] is self._leaders.get(base)

    def _visit(self, definition: TypeDefinition, unfinished: dict[TypeDefinition, int]) -> int:
        """Returns the position of the earliest unfinished type that it leads to."""
        earliest = position = unfinished[definition] = len(unfinished)
        bases = definition.declared_bases
        for base in filter(None, (bases.base_type, *bases.interfaces)):
            if base.definition in unfinished:
                earliest = min(earliest, unfinished[base.definition])
            elif base.definition.is_source and base.definition not in self._leaders:
                earliest = min(earliest, self._visit(base.definition, unfinished))
        while earliest == position < len(unfinished):
            self._leaders[unfinished.popitem()[0]] = definition
        return earliest
