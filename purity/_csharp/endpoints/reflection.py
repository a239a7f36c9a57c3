"""What MVC would learn of a scanned class by reflection: its attributes and its public methods."""

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._base.routes import UNKNOWN
from purity._csharp.symbols import constants
from purity._csharp.symbols.members import Method, MethodKind
from purity._csharp.symbols.scopes import Scope, scope_of
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.symbols.types import Accessibility, NamedType, TypeDefinition
from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import MethodDeclaration

MVC: Final = "Microsoft.AspNetCore.Mvc"


class Attribute(NamedTuple):
    """One of MVC's attributes, one that derives from such, or one whose class is missing."""

    name: str
    """The simple name, without `Attribute`."""
    syntax: tree.Attribute
    scope: Scope
    is_missing: bool = False
    is_derived: bool = False
    """If so, its arguments need not mean what MVC's do."""

    def texts(self, *names: str | None) -> list[str]:
        """The arguments with these names, with arrays spread. `None` names the positional ones."""
        if self.is_derived:
            return [UNKNOWN]
        given = (argument.value for argument in self.syntax.arguments if argument.name in names)
        return list(_texts(self.scope, given))


def _texts(scope: Scope, values: Iterable[tree.Expression]) -> Iterator[str]:
    for value in values:
        match value:
            case (
                tree.NewArray(initializer=tree.Initializer(elements=elements))
                | tree.Collection(elements=elements)
            ):
                yield from _texts(scope, elements)
            case _:
                yield _text(scope, value)


def _text(scope: Scope, value: tree.Expression) -> str:
    """As much of a constant as can be worked out."""
    match value:
        case tree.Binary(operator="+"):
            return _text(scope, value.left) + _text(scope, value.right)
        case tree.InterpolatedString():
            holes = (*(_text(scope, hole.value) for hole in value.holes), "")
            return "".join(map(str.__add__, value.texts, holes))
    constant = constants.evaluate(scope, value)
    return constant if isinstance(constant, str) else UNKNOWN


def lineage(definition: TypeDefinition) -> Iterator[TypeDefinition]:
    """A class, then its bases."""
    yield definition
    yield from (
        base.definition for base in definition.supertypes if not base.definition.is_interface
    )


def derives_from(definition: TypeDefinition, full_name: str) -> bool:
    return any(ancestor.full_name == full_name for ancestor in lineage(definition))


def class_attributes(definition: TypeDefinition) -> list[list[Attribute]]:
    """Those of the class, then those of each scanned base."""
    return [
        [found for part in ancestor.parts for found in _read(part.scope, part.syntax.attributes)]
        for ancestor in lineage(definition)
        if isinstance(ancestor, SourceType)
    ]


def method_attributes(method: Method) -> list[list[Attribute]]:
    """Those of the method, then those of each scanned one that it overrides."""
    sources = (declared.source for declared in _overrides(method))
    return [
        list(_read(scope_of(source), source.syntax.attributes))
        for source in sources
        if source and isinstance(source.syntax, MethodDeclaration)
    ]


def named(levels: Iterable[Iterable[Attribute]], *names: str) -> list[Attribute]:
    return [attribute for level in levels for attribute in level if attribute.name in names]


def _read(scope: Scope, attributes: Iterable[tree.Attribute]) -> Iterator[Attribute]:
    for syntax in attributes:
        written = syntax.name
        spellings = replace(written, identifier=f"{written.identifier}Attribute"), written
        classes = (scope.resolve_type(spelling) for spelling in spellings)
        found = next((type_.definition for type_ in classes if isinstance(type_, NamedType)), None)
        if found is None:
            yield Attribute(written.identifier.removesuffix("Attribute"), syntax, scope, True)
        elif own := next((base for base in lineage(found) if _is_from_aspnetcore(base)), None):
            name = own.name.removesuffix("Attribute")
            yield Attribute(name, syntax, scope, is_derived=own is not found)


def _is_from_aspnetcore(definition: TypeDefinition) -> bool:
    return definition.namespace.startswith("Microsoft.AspNetCore.")


def public_methods(definition: TypeDefinition) -> Iterator[Method]:
    """The scanned instance methods, inherited ones included, that MVC might call."""
    overridden: set[Method] = set()
    for ancestor in lineage(definition):
        for member in ancestor.all_members if ancestor.is_source else ():
            if isinstance(member, Method) and member not in overridden and _is_callable(member):
                chain = list(_overrides(member))
                overridden.update(chain)
                if not _is_framework_hook(chain[-1]):
                    yield member


def _is_callable(method: Method) -> bool:
    return (
        method.kind is MethodKind.ORDINARY
        and method.accessibility is Accessibility.PUBLIC
        and method.synthesis is None
        and not (method.is_static or method.is_abstract or method.type_parameters)
    )


def _is_framework_hook(first: Method) -> bool:
    """`object`'s methods do not count, and MVC's own base classes exclude all of theirs."""
    owner = first.owner.definition
    return owner.full_name == "System.Object" or _is_from_aspnetcore(owner)


def _overrides(method: Method) -> Iterator[Method]:
    declared: Method | None = method
    while declared:
        yield declared.definition
        declared = declared.definition.overridden
