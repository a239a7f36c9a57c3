"""Finds the getters that an object-relational mapper overrides at run time, to load lazily.

The mapper derives a proxy from each entity's class, which no scanned code shows.
"""

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.program import (
    Formal,
    Procedure,
    Role,
    TypeOutline,
    id_of,
    is_key,
    owner_of,
)
from purity._analysis.linking.configuration import Configuration
from purity._analysis.linking.program import Program
from purity._base.vocabulary import Assumption, Kind


class _Mapper(NamedTuple):
    namespaces: tuple[str, ...]
    """The type arguments of these namespaces' types and methods are its entities."""
    switch: str = ""
    """The member that turns its proxies on, unless they are on by default."""


_MAPPERS: Final = (
    _Mapper(
        ("Microsoft.EntityFrameworkCore.", "Microsoft.AspNetCore.Identity.EntityFrameworkCore."),
        "UseLazyLoadingProxies",
    ),
    _Mapper(("System.Data.Entity.",)),
    _Mapper(("NHibernate.", "FluentNHibernate.")),
)
_OFF_SWITCHES: Final = ("set_LazyLoadingEnabled", "set_ProxyCreationEnabled")


def _loader() -> Procedure:
    builder, key = Builder(1), "|M:Proxy.LoadLazily"
    builder.perform(Kind.DATABASE)
    builder.emit(ir.Assume(Assumption.PACK))
    formals = (Formal("this", is_receiver=True),)
    return builder.finish(Procedure(key, Role.LIBRARY, formals, 1, (), key))


LOADER: Final = _loader()
"""What a proxy's getter does besides calling the entity's own."""


def _as_getter(procedure: Procedure) -> Iterator[tuple[str, str]]:
    key = procedure.key
    if ".get_" in key and procedure.member == key and "(" not in id_of(key):
        yield procedure.owner, key


class Proxies:
    def __init__(
        self, program: Program, types: Iterable[TypeOutline], configuration: Configuration
    ) -> None:
        self._program, self._types = program, types
        namespaces = tuple(
            namespace
            for mapper in _MAPPERS
            if not mapper.switch or configuration.calls(mapper.switch)
            for namespace in mapper.namespaces
        )
        self.navigations: Final = self._navigations({*self._mapped(namespaces)})
        """The keys of the entities' virtual getters that give other entities."""
        self.may_be_off: Final = any(map(configuration.calls, _OFF_SWITCHES))

    def _mapped(self, namespaces: tuple[str, ...]) -> Iterator[str]:
        program = self._program
        owners = tuple(f"M:{namespace}" for namespace in namespaces)
        for callee in program.uses.callees(lambda key: id_of(key).startswith(owners)):
            for _, call in program.uses.calls(callee):
                arguments = (*(call.generics.of_type or ()), *(call.generics.of_method or ()))
                yield from (argument.name for argument in arguments)
        for base in (base for outline in self._types for base in outline.supertypes):
            if id_of(base.name).startswith(namespaces):
                yield from (argument.name for argument in base.arguments)

        def held_in(types: tuple[str, ...]) -> tuple[str, ...]:
            return types[1:] if types[1:] and id_of(types[0]).startswith(namespaces) else ()

        yield from program.uses.ledger.survey(lambda procedure: held_in(procedure.result_types))
        for field in program.fields.values():
            yield from held_in(field.types)

    def _navigations(self, mapped: set[str]) -> frozenset[str]:
        """The mapper also maps what an entity's properties lead to, and its subclasses."""
        hierarchy, getters = self._program.hierarchy, self._program.uses.ledger.index(_as_getter)
        entities = {key for key in mapped if self._is_class(key)}
        found, pending = set[str](), [*entities]
        while pending and (outline := hierarchy.scanned(pending.pop())):
            reached = {*filter(self._is_class, hierarchy.scanned_subtypes(outline.key))}
            for owner in (outline.key, *(base.name for base in outline.supertypes)):
                for getter in map(self._program.uses.heading, getters[owner]):
                    related = {*filter(self._is_class, getter.result_types)}
                    reached |= related
                    if related and not outline.is_sealed and self._is_virtual(getter):
                        found.add(getter.key)
            pending += reached - entities
            entities |= reached
        return frozenset(found)

    def _is_class(self, key: str) -> bool:
        hierarchy = self._program.hierarchy
        is_value = hierarchy.is_scanned(key) and hierarchy.is_below(key, "|System.ValueType")
        return hierarchy.is_scanned(key) and not (is_value or hierarchy.is_interface(key))

    def _is_virtual(self, getter: Procedure) -> bool:
        """Filling only an interface's slot does not let a subclass override it."""
        hierarchy = self._program.hierarchy
        slots = hierarchy.slots_of(getter.owner, getter.key)
        return any(is_key(slot) and not hierarchy.is_interface(owner_of(slot)) for slot in slots)
