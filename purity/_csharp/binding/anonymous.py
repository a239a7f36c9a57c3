"""The types that the compiler makes up: for anonymous objects, and for some lambdas."""

from __future__ import annotations

from typing import Final

from purity._csharp.symbols import core
from purity._csharp.symbols.hierarchy import HierarchyType
from purity._csharp.symbols.members import Field, Member, Method, MethodKind, Parameter, Property
from purity._csharp.symbols.types import (
    Accessibility,
    Attribute,
    Bases,
    Type,
    TypeDefinition,
    TypeKind,
    TypeParameter,
)

_TITLE: Final = "<anonymous "
_DELEGATE_TITLE: Final = "<anonymous delegate>"


class _Unnamed(HierarchyType):
    is_sealed = True

    def __init__(
        self, name: str, kind: TypeKind, base: str, parameters: tuple[TypeParameter, ...] = ()
    ) -> None:
        super().__init__(
            assembly="",
            namespace="",
            containing_type=None,
            name=name,
            own_type_parameters=parameters,
            kind=kind,
            accessibility=Accessibility.PUBLIC,
        )
        self._bases = Bases(core.well_known(base))
        self._members: tuple[Member, ...] = ()

    @property
    def bases(self) -> Bases:
        return self._bases

    def members(self, name: str) -> tuple[Member, ...]:
        return tuple(each for each in self._members if each.name == name)

    @property
    def all_members(self) -> tuple[Member, ...]:
        return self._members

    def extension_members(self, name: str) -> tuple[Method | Property, ...]:
        return ()

    def nested_type(self, name: str, arity: int = 0) -> TypeDefinition | None:
        return None

    @property
    def nested_types(self) -> tuple[TypeDefinition, ...]:
        return ()

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return ()

    @property
    def enum_underlying_type(self) -> Type | None:
        return None


class AnonymousType(_Unnamed):
    """As in the compiler, one generic class for each list of names. Its members are fields."""

    def __init__(self, names: tuple[str, ...]) -> None:
        parameters = tuple(TypeParameter(name, ordinal) for ordinal, name in enumerate(names))
        title = f"{_TITLE}{' '.join(names)}>"
        super().__init__(title, TypeKind.CLASS, "System.Object", parameters)
        self._members = tuple(
            Field(name=each.name, owner=self.type, type=each, is_readonly=True)
            for each in parameters
        )


def anonymous_type_named(full_name: str) -> AnonymousType | None:
    """The reverse of `full_name`, for those who have only a key."""
    if not full_name.startswith(_TITLE) or full_name == _DELEGATE_TITLE:
        return None
    return AnonymousType(tuple(full_name.removeprefix(_TITLE).partition(">")[0].split()))


class AnonymousDelegate(_Unnamed):
    """The natural type of a function that no `Func` or `Action` can describe."""

    def __init__(self, parameters: tuple[Parameter, ...], returns: Type | None) -> None:
        super().__init__(_DELEGATE_TITLE, TypeKind.DELEGATE, "System.MulticastDelegate")
        self._members = (
            Method(
                name="Invoke",
                owner=self.type,
                kind=MethodKind.DELEGATE_INVOKE,
                parameters=parameters,
                return_type=returns,
            ),
        )
