"""Refit's generator: the client that implements an interface of HTTP requests."""

from collections.abc import Iterator
from typing import Final

from msgspec.structs import replace

from purity._csharp.generators.attributes.spelling import name_of
from purity._csharp.generators.drafts import members_from
from purity._csharp.syntax.declarations import Member, MethodDeclaration, TypeDeclaration

VERBS: Final = ("Delete", "Get", "Head", "Options", "Patch", "Post", "Put")
_BODY: Final = "{ new global::System.Net.Http.HttpClient().Send(new()); return default; }"


def request(method: Member, owner: TypeDeclaration) -> Iterator[Member]:
    """Gives the part of the client that has this method. The attribute must have a path."""
    if not (owner.kind == "interface" and isinstance(method, MethodDeclaration)):
        return
    if method.body or not any(name_of(one) in VERBS and one.arguments for one in method.attributes):
        return
    parameters = ", ".join(f"@{parameter.name}" for parameter in owner.type_parameters)
    contract = f"@{owner.name}<{parameters}>" if parameters else f"@{owner.name}"
    text = f"private sealed partial class __Client : {contract} {{ public object M() {_BODY} }}"
    (client,) = members_from(text, method)
    assert isinstance(client, TypeDeclaration)
    (written,) = client.members
    assert isinstance(written, MethodDeclaration)
    implementation = replace(
        method, modifiers=written.modifiers, body=written.body, extent=written.extent, attributes=()
    )
    yield replace(client, members=(implementation,))
