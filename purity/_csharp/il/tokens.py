"""Resolves the tokens in one method's code to types and members."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Final, NamedTuple, TypeVar

from purity._csharp.binding import bound
from purity._csharp.il.assemblies import Assembly
from purity._csharp.il.bodies import UnreadableError
from purity._csharp.metadata import images
from purity._csharp.metadata.records import MethodSignature, Slot, TypeReference
from purity._csharp.symbols.ids import type_id
from purity._csharp.symbols.library_members import Linker
from purity._csharp.symbols.members import CONSTRUCTOR, Field, Member, Method, RefKind
from purity._csharp.symbols.types import MissingType, NamedType, Type, TypeDefinition

_CACHED_TYPES: Final = 1 << 10
_T = TypeVar("_T")


class FieldUse(NamedTuple):
    owner: Type
    name: str
    field: Field | None
    """`None` if no library has it."""


class MethodUse(NamedTuple):
    owner: Type
    name: str
    signature: MethodSignature
    method: Method | None
    """`None` if no library has it, as for the members of arrays."""


def describe(use: FieldUse | MethodUse) -> str:
    owner = use.owner
    if isinstance(owner, NamedType):
        name = owner.definition.full_name
    else:
        name = owner.name if isinstance(owner, MissingType) else type_id(owner)
    return f"{name}.{use.name.replace('.', '#')}"


@lru_cache(_CACHED_TYPES)
def _by_name(definition: TypeDefinition) -> dict[str, list[Member]]:
    named: dict[str, list[Member]] = {}
    for member in definition.all_members:
        if not member.explicit_interface:
            named.setdefault(member.name, []).append(member)
    return named


class Tokens:
    def __init__(self, assembly: Assembly, method: Method) -> None:
        """Types are given in terms of the method's own type arguments, and its type's."""
        self.assembly = assembly
        self._user = method.owner.definition
        own = self._user.type_parameters
        self._linker = Linker(assembly.find_referenced_type, own, method.type_parameters)
        self._substitution = method.substitution

    def _read(self, token: int, kind: type[_T]) -> _T:
        code = self.assembly.code
        found = code.token(token) if token in code.tokens else None
        if not isinstance(found, kind):
            raise UnreadableError("a signature that C# has no use for")
        return found

    def link(self, reference: TypeReference) -> Type:
        return self._linker.type(reference).substitute(self._substitution)

    def type_in(self, slot: Slot) -> Type | None:
        return self.link(slot.type) if slot.type else None

    def type(self, token: int) -> Type:
        return self.link(self._read(token, images.TypeToken).type)

    def signature(self, token: int) -> MethodSignature:
        return self._read(token, images.SignatureToken).signature

    def locals(self, token: int) -> list[bound.Local]:
        slots = self._read(token, images.LocalsToken).slots if token else ()
        return [
            bound.Local("", self.type_in(each), RefKind.REF if each.by_ref else RefKind.VALUE)
            for each in slots
        ]

    def field(self, token: int) -> FieldUse:
        reference = self._read(token, images.FieldToken)
        owner = self.link(reference.owner)
        found = (
            member.as_member_of(declarer)
            for declarer, member in self._members(owner, reference.name)
            if isinstance(member, Field)
        )
        return FieldUse(owner, reference.name, next(found, None))

    def method(self, token: int) -> MethodUse:
        reference = self._read(token, images.MethodToken)
        owner, signature = self.link(reference.owner), reference.signature
        found = (
            member.as_member_of(declarer)
            for declarer, member in self._members(owner, reference.name)
            if isinstance(member, Method) and self._has_signature(member, signature)
        )
        method = next(found, None)
        if len(reference.type_arguments) not in (0, signature.arity):
            raise UnreadableError("invalid code")
        if method and reference.type_arguments:
            method = method.construct(tuple(map(self.link, reference.type_arguments)))
        return MethodUse(owner, reference.name, signature, method)

    def _members(self, owner: Type, name: str) -> Iterator[tuple[NamedType, Member]]:
        if not isinstance(owner, NamedType):
            return
        for declarer in self.assembly.declarers(owner, self._user):
            if name == CONSTRUCTOR and declarer.definition.full_name != owner.definition.full_name:
                return
            members = _by_name(declarer.definition).get(name, ())
            yield from ((declarer, each) for each in members if self.assembly.can_call(each))

    def _has_signature(self, method: Method, signature: MethodSignature) -> bool:
        shape = (not method.is_static, len(method.type_parameters), len(method.parameters))
        if shape != (signature.has_this, signature.arity, len(signature.parameters)):
            return False
        declarer = method.owner.definition
        find_type = self.assembly.find_referenced_type
        linker = Linker(find_type, declarer.type_parameters, method.type_parameters)

        def agrees(slot: Slot, type_: Type | None, by_ref: bool) -> bool:
            wanted = linker.optional_type(slot.type)
            return slot.by_ref == by_ref and (wanted == type_ or type_id(wanted) == type_id(type_))

        return agrees(signature.returns, method.return_type, method.returns_ref) and all(
            agrees(slot, each.type, each.ref_kind is not RefKind.VALUE)
            for slot, each in zip(signature.parameters, method.parameters, strict=True)
        )
