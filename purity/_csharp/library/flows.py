"""Derives a library member's data flow from its signature.

A generic method cannot invent a `T`. Whatever it returns, stores or hands to a delegate as a `T`
must have come from somewhere that the signature supplies one, so the table need not say it.
`object` is treated as one more type parameter, which may also be given any of the others.
"""

from typing import Final, NamedTuple

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.instructions import NOTHING, Variable
from purity._csharp.library import layout
from purity._csharp.symbols.types import NamedType, Type, TypeParameter

_DEEPEST_NESTING: Final = 4
"""Types such as `XmlNode` are sequences of themselves."""


class _Supply(NamedTuple):
    """Values of one type parameter, or of `object`, that lie along a path from an origin."""

    parameter: TypeParameter | None
    origin: Variable
    path: tuple[str, ...]

    def fits(self, type_: Type) -> bool:
        """A `TDerived` that is constrained to be a `T` may be given as one."""
        return (
            self.parameter is None or self.parameter is type_ or type_ in self.parameter.constraints
        )


class Flows:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._supplies: list[_Supply] = []
        self._loaded: dict[tuple[Variable, tuple[str, ...]], Variable] = {}

    def supply(self, origin: Variable, type_: Type, path: tuple[str, ...] = ()) -> None:
        """Notes what a value of this type makes available."""
        if isinstance(type_, TypeParameter):
            self._supplies.append(_Supply(type_, origin, path))
        elif layout.is_object(type_):
            self._supplies.append(_Supply(None, origin, path))
        elif isinstance(type_, NamedType) and type_.nullable_underlying:
            self.supply(origin, type_.nullable_underlying, path)
        elif len(path) < _DEEPEST_NESTING and layout.holds_references(type_):
            for field, held in layout.slots(type_):
                self.supply(origin, held, (*path, field))

    def is_supplied(self, type_: Type) -> bool:
        return any(each.parameter is type_ for each in self._supplies)

    def produce(
        self, type_: Type | None, apart_from: Variable = NOTHING, depth: int = 0
    ) -> Variable:
        """A value of this type, made of what was supplied. Containers are fresh."""
        if type_ is None or not layout.holds_references(type_):
            return NOTHING
        if isinstance(type_, TypeParameter) or layout.is_object(type_):
            return self._draw(type_, apart_from)
        if isinstance(type_, NamedType) and type_.nullable_underlying:
            return self.produce(type_.nullable_underlying, apart_from, depth)
        made = self._builder.new()
        if depth < _DEEPEST_NESTING:
            self.fill(made, type_, apart_from, depth + 1)
        else:
            self._builder.link(made, ir.CONTENT, made)
        return made

    def fill(self, container: Variable, type_: Type, apart_from: Variable, depth: int = 0) -> None:
        """Lets a container hold whatever was supplied that fits it."""
        for field, held in layout.slots(type_):
            self._builder.link(container, field, self.produce(held, apart_from, depth))

    def _draw(self, type_: Type, apart_from: Variable) -> Variable:
        # A method's parameter that nothing supplies is a cast, as in `OfType<T>`.
        takes_any = not isinstance(type_, TypeParameter) or (
            type_.is_method_parameter and not self.is_supplied(type_)
        )
        return self._builder.union(
            *(
                self._load(supply.origin, supply.path)
                for supply in self._supplies
                if supply.origin != apart_from and (takes_any or supply.fits(type_))
            )
        )

    def _load(self, origin: Variable, path: tuple[str, ...]) -> Variable:
        if not path:
            return origin
        if (origin, path) not in self._loaded:
            base = self._load(origin, path[:-1])
            self._loaded[origin, path] = self._builder.load(base, path[-1])
        return self._loaded[origin, path]
