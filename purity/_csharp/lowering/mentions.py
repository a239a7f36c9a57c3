"""Finds the variables that a piece of a bound tree mentions."""

from purity._csharp.binding import bound
from purity._csharp.binding.walk import walk


def unconverted(node: bound.Node) -> bound.Node:
    while type(node) is bound.Convert:
        node = node.operand
    return node


def elements_of(argument: bound.Node) -> list[bound.Node]:
    node = unconverted(argument)
    return [*map(unconverted, node.elements)] if type(node) is bound.NewArray else [node]


def is_variable(node: bound.Node | None, local: bound.Local) -> bool:
    return node is not None and getattr(unconverted(node), "local", None) is local


def root_of(place: bound.Node | None) -> bound.Node | None:
    while True:
        match place:
            case bound.FieldAccess() | bound.PropertyAccess():
                place = place.receiver
            case bound.Element():
                place = place.container
            case bound.Convert():
                place = place.operand
            case _:
                return place


def within(node: bound.Node) -> list[bound.Node]:
    return [*walk(bound.Function((), node, None))]
