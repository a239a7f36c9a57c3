"""Puts the namespaces of a reference that has an extern alias under a root of their own."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from purity._csharp.symbols.namespaces import Assembly, qualify
from purity._csharp.symbols.types import TypeDefinition


def root_of(alias: str) -> str:
    """The namespace that `alias::` stands for. No source can declare one of this name."""
    return f"{alias}:"


def as_aliased(
    assemblies: Iterable[Assembly], aliases: Mapping[str, Sequence[str]]
) -> list[Assembly]:
    """One that has aliases is in the global namespace only if `global` is among them."""
    plain: list[Assembly] = []
    rooted: list[Assembly] = []
    for assembly in assemblies:
        for alias in aliases.get(assembly.assembly, ("global",)):
            if alias == "global":
                plain.append(assembly)
            else:  # Both `alias::Name` and `alias.Name` may be written.
                rooted += (_Rooted(assembly, root_of(alias)), _Rooted(assembly, alias))
    return [*plain, *rooted]


class _Rooted:
    def __init__(self, inner: Assembly, root: str) -> None:
        self._inner = inner
        self.root: Final = root
        self.assembly: Final = inner.assembly
        self.namespaces: Final = {root, *map(self._under_root, inner.namespaces)}
        homes = {name: [*map(self._under_root, found)] for name, found in inner.homes.items()}
        homes.setdefault(root, []).append("")
        self.homes: Final = homes

    def find_type(self, full_name: str) -> TypeDefinition | None:
        root, _, rest = full_name.partition(".")
        return self._inner.find_type(rest) if root == self.root else None

    def extension_containers(self, name: str) -> Sequence[TypeDefinition]:
        return self._inner.extension_containers(name)

    def _under_root(self, name: str) -> str:
        return qualify(self.root, name) if name else self.root
