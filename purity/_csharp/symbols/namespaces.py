"""What the namespaces hold when a compilation, its references and its libraries are merged.

Which namespaces a given line of code can see is left to `scopes`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from purity._csharp.symbols.members import Method, Property
from purity._csharp.symbols.types import Accessibility, TypeDefinition


class Namespace(NamedTuple):
    name: str
    """Dotted. Empty for the global namespace."""


def qualify(namespace: str, name: str) -> str:
    return f"{namespace}.{name}" if namespace else name


Homes: TypeAlias = Mapping[str, Collection[str]]
"""For a simple name with its arity, the namespaces and types that declare something so named."""


def homes_of(full_names: Iterable[str]) -> Homes:
    homes: dict[str, list[str]] = {}
    for full_name in full_names:
        home, _, name = full_name.rpartition(".")
        homes.setdefault(name, []).append(home)
    return homes


class Assembly(Protocol):
    """A provider of types: one compilation's source, or a library."""

    @property
    def assembly(self) -> str:
        """Its name."""

    @property
    def namespaces(self) -> Collection[str]:
        """Every namespace that it declares, with those around them."""

    @property
    def homes(self) -> Homes:
        """Of its types and its namespaces."""

    def find_type(self, full_name: str) -> TypeDefinition | None:
        """A type, nested or not, by its name in documentation IDs."""

    def extension_containers(self, name: str) -> Sequence[TypeDefinition]:
        """The types that declare an extension member of that name."""


class MergedNamespaces:
    """The first assembly to declare a name wins, so that a polyfill in source hides a library's."""

    def __init__(
        self,
        own: Assembly,
        others: Sequence[Assembly],
        trusting: Collection[str],
    ) -> None:
        """`trusting` names the assemblies whose internals are known to be visible."""
        self._own = own
        self._others = others
        self._trusting = trusting
        self._names = frozenset[str]().union(own.namespaces, *(each.namespaces for each in others))
        self._homes: dict[str, frozenset[str]] = {}
        self._types: dict[str, TypeDefinition | None] = {}
        self._extensions: dict[str, dict[str, list[Method | Property]]] = {}

    def __contains__(self, namespace: str) -> bool:
        return namespace in self._names

    def homes(self, name: str) -> frozenset[str]:
        """Where a simple name may be found. Most names in code are no type's, and have no home."""
        found = self._homes.get(name)
        if found is None:
            declared = [each.homes.get(name, ()) for each in (self._own, *self._others)]
            found = self._homes[name] = frozenset[str]().union(*declared)
        return found

    def may_be_nested(self, name: str) -> bool:
        """Whether any type declares a type of that name. If not, no base needs searching."""
        homes = self.homes(name)
        return bool(homes) and any(
            home not in self or self.find_type(home) for home in homes if home
        )

    def find_type(self, full_name: str) -> TypeDefinition | None:
        """The best type of that name, which is another assembly's internal one as a last resort."""
        if full_name not in self._types:
            candidates = list(self._candidates(full_name))
            self._types[full_name] = min(candidates, key=self.is_foreign_internal, default=None)
        return self._types[full_name]

    def extension_members(self, name: str) -> dict[str, list[Method | Property]]:
        """The extension members of that name, by namespace."""
        found = self._extensions.get(name)
        if found is None:
            found = self._extensions[name] = {}
            for assembly in (self._own, *self._others):
                for container in assembly.extension_containers(name):
                    if not self._is_replaced(container):
                        # An extern alias puts an assembly's namespaces under a root.
                        home = qualify(getattr(assembly, "root", ""), container.namespace)
                        known = found.setdefault(home.removesuffix("."), [])
                        known += _not_among(known, container, name)
        return found

    def is_foreign_internal(self, symbol: TypeDefinition | Method | Property) -> bool:
        """Whether using it takes an `InternalsVisibleTo`, which a project file may well grant."""
        declarer = symbol.owner.definition if isinstance(symbol, (Method, Property)) else symbol
        if declarer.assembly in self._trusting:
            return False
        return not (symbol.accessibility is declarer.accessibility is Accessibility.PUBLIC)

    def _is_replaced(self, definition: TypeDefinition) -> bool:
        """Whether it is a pack's, and scanned code declares the real thing."""
        is_described = bool(definition.assembly) and not definition.is_source
        return is_described and getattr(self.find_type(definition.full_name), "is_source", False)

    def _candidates(self, full_name: str) -> Iterator[TypeDefinition]:
        if found := self._own.find_type(full_name):
            yield found
        else:
            yield from filter(None, (assembly.find_type(full_name) for assembly in self._others))


def _not_among(
    known: Sequence[Method | Property], container: TypeDefinition, name: str
) -> Sequence[Method | Property]:
    """An assembly that was built from scanned code repeats its extension members."""
    members = container.extension_members(name)
    if all(member.source for member in members):
        return members
    ids = {other.id for other in known if _is_repeated(other, container)}
    return [member for member in members if not ids or member.id not in ids]


def _is_repeated(member: Method | Property, container: TypeDefinition) -> bool:
    return member.source is not None and member.owner.definition.full_name == container.full_name
