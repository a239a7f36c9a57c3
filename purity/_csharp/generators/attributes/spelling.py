"""Reads attributes, and writes types as C# again, for the text of generated members."""

from collections.abc import Iterable

from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import Declaration


def attributes_named(declaration: Declaration, name: str) -> list[tree.Attribute]:
    return [one for one in declaration.attributes if name_of(one) == name]


def name_of(attribute: tree.Attribute) -> str:
    return attribute.name.identifier.removesuffix("Attribute")


def named_argument(attribute: tree.Attribute, name: str) -> tree.Expression | None:
    return next((given.value for given in attribute.arguments if given.name == name), None)


def identifier_in(value: tree.Expression | None) -> str | None:
    """The identifier in `nameof(Name)` or `"Name"`."""
    match value:
        case tree.Literal(value=str(name)) if name.isidentifier():
            return name
        case tree.Invocation(arguments=(tree.Argument(value=tree.Name(identifier=name)),)):
            return name
    return None


def last_name(type_: tree.Expression | None) -> str:
    match type_:
        case tree.Name(identifier=name) | tree.PredefinedType(keyword=name):
            return name
        case tree.NullableType():
            return last_name(type_.element)
    return ""


def spelled(type_: tree.Expression | None) -> str:
    match type_:
        case tree.Name(qualifier=tree.Alias(identifier=alias)):
            return f"{alias}::{_simple(type_)}"
        case tree.Name():
            return (
                f"{spelled(type_.qualifier)}.{_simple(type_)}"
                if type_.qualifier
                else _simple(type_)
            )
        case tree.PredefinedType():
            return type_.keyword
        case tree.NullableType():
            return f"{spelled(type_.element)}?"
        case tree.ArrayType():
            element: tree.Expression = type_
            ranks = ""
            while isinstance(element, tree.ArrayType):
                ranks += f"[{',' * (element.rank - 1)}]"
                element = element.element
            return spelled(element) + ranks
        case tree.TupleType():
            named = zip(type_.elements, type_.names, strict=True)
            elements = (spelled(one) + (f" @{name}" if name else "") for one, name in named)
            return f"({', '.join(elements)})"
    return "dynamic"  # Of a pointer, which no generator accepts, nothing is assumed.


def type_arguments(types: Iterable[tree.Expression | None]) -> str:
    return f"<{listed}>" if (listed := ", ".join(map(spelled, types))) else ""


def _simple(name: tree.Name) -> str:
    return f"@{name.identifier}{type_arguments(name.type_arguments)}"
