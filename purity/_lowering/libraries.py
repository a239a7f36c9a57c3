"""Supplies the solver with library types and members, which the IR names by key alone."""

from collections.abc import Iterable, Sequence

from purity._ir.program import Procedure, Role, TypeOutline, id_of, owner_of
from purity._ir.unseen import unseen
from purity._library.models import model_of
from purity._lowering.outlines import outline_of
from purity._symbols.library import Library
from purity._symbols.members import Method
from purity._symbols.types import TypeDefinition
from purity._vocabulary import Cause


class LibraryIndex:
    def __init__(self, libraries: Iterable[Library]) -> None:
        self._libraries = {library.assembly: library for library in libraries}
        self._outlines: dict[str, TypeOutline | None] = {}
        self._methods: dict[str, dict[str, Method]] = {}
        self._procedures: dict[str, Procedure] = {}

    def outline(self, key: str) -> TypeOutline | None:
        if key not in self._outlines:
            definition = self._definition(key)
            self._outlines[key] = definition and outline_of(definition)
        return self._outlines[key]

    def procedure(self, key: str) -> Procedure:
        if key not in self._procedures:
            method = self._method(key)
            nameless = Procedure(key, Role.LIBRARY, (), 0, (), member=key)
            self._procedures[key] = (
                model_of(method) if method else unseen(nameless, Cause.UNRESOLVED)
            )
        return self._procedures[key]

    def subtypes(self, key: str) -> Sequence[TypeOutline]:
        return ()

    def may_change(self, field: str) -> bool:
        return False

    def _method(self, key: str) -> Method | None:
        owner = owner_of(key)
        if owner not in self._methods:
            definition = self._definition(owner)
            members = definition.all_members if definition else ()
            self._methods[owner] = {each.key: each for each in members if isinstance(each, Method)}
        return self._methods[owner].get(key)

    def _definition(self, key: str) -> TypeDefinition | None:
        library = self._libraries.get(key.rpartition("|")[0]) if "|" in key else None
        return library.find_type(id_of(key)) if library else None
