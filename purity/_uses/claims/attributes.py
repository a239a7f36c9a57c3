"""Finds the methods that a `[Pure]` attribute speaks for. A claim is never evidence."""

from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from purity._csharp.symbols.compilation import Compilation
from purity._csharp.symbols.hierarchy import virtual_table
from purity._csharp.symbols.members import Method, MethodKind, Property
from purity._csharp.symbols.types import Accessibility, Attribute, TypeDefinition

# In any namespace: projects copy JetBrains' annotations into their own, or lack the package.
_PURE: Final = "Pure"
_NOT_BOUND_BY_TYPE: Final = (
    MethodKind.CONSTRUCTOR,
    MethodKind.STATIC_CONSTRUCTOR,
    MethodKind.FINALIZER,
)


class Claim(NamedTuple):
    attribute: str
    """As C# spells it: `Pure`."""
    bearer: Method | Property | TypeDefinition
    """What the attribute is written on."""
    inherited_from: Method | None = None
    """The interface or base member through which it binds an implementation."""


def claims_in(compilation: Compilation, names: Sequence[str] = ()) -> dict[str, Claim]:
    """The claim on each method that has one, by the method's key.

    `names` are the project's own attributes, which count beside `Pure`.
    """
    methods = compilation.methods
    claims = {method.key: claim for method in methods if (claim := own_claim(method, names))}
    for definition in compilation.source_types:
        for key, claim in inherited_claims(definition, names).items():
            claims.setdefault(key, claim)
    return claims


def inherited_claims(definition: TypeDefinition, names: Sequence[str]) -> dict[str, Claim]:
    """By key, the claims that a type's bases and interfaces put on its implementations."""
    claims: dict[str, Claim] = {}
    for declared, targets in virtual_table(definition).items():
        if claim := own_claim(declared, names):
            for target in targets:
                if not own_claim(target, names):
                    claims.setdefault(target.key, claim._replace(inherited_from=declared))
    return claims


def own_claim(method: Method, names: Sequence[str]) -> Claim | None:
    """One that is not inherited."""
    bearers: list[Method | Property | TypeDefinition] = [method]
    if method.kind is MethodKind.GETTER and isinstance(method.associated, Property):
        bearers.append(method.associated)
    if method.source and _is_bound_by_type(method):
        bearers.append(method.owner.definition)
    for bearer in bearers:
        if attribute := claim_among(bearer.attributes, names):
            return Claim(attribute, bearer)
    return None


def _is_bound_by_type(method: Method) -> bool:
    """A type speaks for what others can ask of it, once it is built."""
    is_hidden = method.accessibility is Accessibility.PRIVATE and not method.explicit_interface
    return not (is_hidden or method.is_init or method.kind in _NOT_BOUND_BY_TYPE)


def claim_among(attributes: Iterable[Attribute], names: Sequence[str]) -> str | None:
    """The first that is `Pure` or has one of `names`, as C# spells it."""
    for attribute in attributes:
        found = attribute.name.removesuffix("Attribute")
        for name in (given.removesuffix("Attribute") for given in (_PURE, *names)):
            # Either may be the shorter: a missing attribute is known only as it was written.
            if f".{found}".endswith(f".{name}") or name.endswith(f".{found}"):
                return found.rpartition(".")[2]
    return None
