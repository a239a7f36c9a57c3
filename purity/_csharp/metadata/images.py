"""All that the analysis needs of one assembly, as plain data that can be cached.

The code itself stays in the assembly's file. An image says where each body starts, and what each
token in a body stands for.
"""

from __future__ import annotations

from typing import Final, TypeAlias

from msgspec import Raw, Struct, msgpack

from purity._csharp.metadata.records import MethodSignature, Slot, TypeReference


class _Token(Struct, frozen=True, array_like=True, tag=True, tag_field="kind", gc=False):
    pass


class TypeToken(_Token, frozen=True):
    type: TypeReference


class FieldToken(_Token, frozen=True):
    owner: TypeReference
    name: str
    slot: Slot


class MethodToken(_Token, frozen=True):
    owner: TypeReference
    name: str
    signature: MethodSignature
    type_arguments: tuple[TypeReference, ...] = ()


class LocalsToken(_Token, frozen=True):
    slots: tuple[Slot, ...]


class SignatureToken(_Token, frozen=True):
    """The signature of a call through a function pointer."""

    signature: MethodSignature


Token: TypeAlias = TypeToken | FieldToken | MethodToken | LocalsToken | SignatureToken
_TOKEN_DECODER: Final[msgpack.Decoder[Token]] = msgpack.Decoder(Token)


class Code(Struct, frozen=True):
    bodies: dict[int, int]
    """For the row of each method that has real IL, where that starts in the file."""
    tokens: dict[int, Raw]

    def token(self, value: int) -> Token:
        return _TOKEN_DECODER.decode(self.tokens[value])


class Image(Struct, frozen=True):
    name: str
    version: tuple[int, ...]
    references: frozenset[str]
    """The names of the assemblies that it refers to."""
    is_reference: bool
    """Whether it is only there to compile against, so that its bodies are stubs."""
    signatures: bytes
    """A `Store` of every type, whole."""
    public_types: frozenset[str]
    subtypes: dict[str, list[str]]
    """For the name of any type, the types here that derive from it directly."""
    code: Raw
    """A `Code`, which most scans never need."""

    def read_code(self) -> Code:
        return msgpack.decode(self.code, type=Code)
