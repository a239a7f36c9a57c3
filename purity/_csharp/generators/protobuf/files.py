"""Puts together what a project asks to have generated from one `.proto` file."""

from collections.abc import Sequence

from msgspec.structs import replace

from purity._base.recipes import ProtoRecipe
from purity._csharp.generators.drafts import Piece, parse_pieces
from purity._csharp.generators.protobuf.messages import declarations
from purity._csharp.generators.protobuf.schema import Names, Schema
from purity._csharp.generators.protobuf.services import service_class
from purity._csharp.syntax.declarations import CompilationUnit


def parse_proto(text: str, recipe: ProtoRecipe, imports: Sequence[str]) -> CompilationUnit:
    schema = Schema(text)
    names = Names([*map(Schema, imports), schema])
    scope = f".{schema.package}" if schema.package else ""
    pieces = [Piece(f"namespace {schema.namespace};" if schema.namespace else "", 1)]
    if recipe.has_messages:
        pieces += declarations(schema.statements, scope, names, recipe.access)
    for statement in schema.statements if recipe.has_clients or recipe.has_servers else ():
        if statement.declares("service"):
            pieces += service_class(statement, scope, names, recipe)
    unit = parse_pieces(pieces, text, frozenset())
    return replace(unit, problems=tuple(sorted({*schema.problems, *unit.problems})))
