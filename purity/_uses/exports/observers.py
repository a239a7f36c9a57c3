"""Finds the observers: what a test may call to assert on an object without disturbing it."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Final

import msgspec
from msgspec import Struct

from purity._base.vocabulary import Basis
from purity._csharp.symbols.members import Method, MethodKind, Property
from purity._csharp.symbols.types import Accessibility, TypeDefinition, find_attribute
from purity._scan.scanning import Scan
from purity._scan.subjects import Purity, is_visible, primitive_result, purities, subjects_of
from purity._uses.reports.logs import defused, in_json

_FORMAT: Final = 1


class Observer(Struct, frozen=True):
    id: str
    name: str
    """A getter has its property's."""
    kind: str
    """`method` or `property`."""
    static: bool
    returns: str
    basis: Basis
    confidence: float


class ObservedType(Struct, frozen=True):
    type: str
    project: str
    observers: tuple[Observer, ...]
    """Its own, and then those that it inherits from scanned classes."""


def observers(scan: Scan) -> list[ObservedType]:
    pure = purities(scan)
    found: dict[tuple[str, str], dict[str, Observer]] = defaultdict(dict)
    spoiled = _spoiled(scan, pure)
    for program in subjects_of(scan):
        listed = {source.name for source in program.target.sources if source.listed}
        methods = program.compilation.methods
        owners = (each.owner.definition for each in methods if _file_of(each) in listed)
        for owner in filter(is_visible, dict.fromkeys(owners)):
            for method in _parameterless(owner):
                purity, returns = pure.get(method.id), primitive_result(method)
                if purity and not purity.variations and returns and method.id not in spoiled:
                    observer = _observer(method, returns, purity)
                    found[owner.full_name, program.project.name][method.id] = observer
    return [ObservedType(*place, tuple(found[place].values())) for place in sorted(found)]


def as_json(types: Sequence[ObservedType]) -> str:
    document = {"format": _FORMAT, "types": msgspec.to_builtins(types)}
    return defused(json.dumps(document, indent=2), in_json) + "\n"


def as_list(types: Sequence[ObservedType]) -> str:
    members = {observer.id for each in types for observer in each.observers}
    return "".join(f"{member}\n" for member in sorted(members))


def _spoiled(scan: Scan, pure: Mapping[str, Purity]) -> set[str]:
    """The virtual methods with an override that is no observer, since a call may reach it."""
    spoiled: set[str] = set()
    for program in subjects_of(scan):
        for method in program.compilation.methods:
            if method.id not in pure or pure[method.id].variations:
                spoiled.update(each.id for each in _overridden(method))
    return spoiled


def _overridden(method: Method) -> Iterator[Method]:
    while method.overridden:
        method = method.overridden
        yield method


def _parameterless(owner: TypeDefinition) -> Iterator[Method]:
    """The parameterless members that a caller in another assembly reaches by their names."""
    taken = set()
    bases = (each.definition for each in owner.supertypes if not each.definition.is_interface)
    for definition in (owner, *(each for each in bases if each.is_source)):
        for method in definition.all_members:
            if (
                isinstance(method, Method)
                and method.kind in (MethodKind.ORDINARY, MethodKind.GETTER)
                and method.accessibility is Accessibility.PUBLIC
                and not (method.parameters or method.type_parameters or method.explicit_interface)
                and (definition is owner or not method.is_static)
                and method.name not in taken
            ):
                taken.add(method.name)
                if not _is_obsolete(method):
                    yield method


def _is_obsolete(method: Method) -> bool:
    """Calling it would be a warning, or an error."""
    members = filter(None, (method, method.associated, method.owner.definition))
    return any(find_attribute(each.attributes, "System.ObsoleteAttribute") for each in members)


def _observer(method: Method, returns: str, purity: Purity) -> Observer:
    owner = method.associated if isinstance(method.associated, Property) else None
    name, kind = (owner.name, "property") if owner else (method.name, "method")
    return Observer(
        method.id, name, kind, method.is_static, returns, purity.basis, purity.confidence
    )


def _file_of(method: Method) -> str | None:
    return method.source.file if method.source else None
