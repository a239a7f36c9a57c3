"""Blazor sets some properties by reflection, private ones included."""

from collections.abc import Iterator
from typing import Final

from purity._csharp.generators.drafts import members_from
from purity._csharp.syntax.declarations import Member, PropertyDeclaration, TypeDeclaration

ATTRIBUTES: Final = (
    "CascadingParameter",
    "Inject",
    "Parameter",
    "PersistentState",
    "SupplyParameterFromForm",
    "SupplyParameterFromQuery",
)


def supplied_property(member: Member, _: TypeDeclaration) -> Iterator[Member]:
    """A method that nothing calls shows the analysis that the property may be given any value."""
    if isinstance(member, PropertyDeclaration) and any(
        accessor.name != "get" for accessor in member.accessors
    ):
        assignment = f"@{member.name} = ((dynamic)this).__Supplied"
        yield from members_from(f"private void __Supply{member.name}() => {assignment};", member)
