"""Applies a `calls` clause: the virtual members through which a library reaches scanned code."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.builder import Builder
from purity._analysis.ir.instructions import NOTHING, Variable
from purity._base.wildcards import matches
from purity._csharp.binding.shapes import lineage
from purity._csharp.library import layout
from purity._csharp.library.conventions import formals_of
from purity._csharp.library.packs.symbols import PackSet
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import NamedType, Type

Operand = tuple[Variable, Type]


def virtuals_named(packs: PackSet, *names: str) -> Iterator[Method]:
    """`Type.Member` has a type's simple name, and either half may have wildcards."""
    for name, library in product(names, packs.libraries(packs.packs)):
        type_pattern, _, member_pattern = name.partition(".")
        for full_name in library.type_names:
            is_meant = matches(type_pattern, full_name.rpartition(".")[2].partition("`")[0])
            definition = library.find_type(full_name) if is_meant else None
            for member in definition.all_members if definition else ():
                is_named = member.is_overridable and matches(member_pattern, member.name)
                if is_named and isinstance(member, Method):
                    yield member


def call_virtuals(builder: Builder, callees: Iterable[Method], operands: Sequence[Operand]) -> None:
    """Each is called on the operand that has it, or else on whatever the first one holds."""
    for callee in callees:
        receiver = _of_type(builder, operands, callee.owner)
        if receiver == NOTHING:
            parts = builder.load(operands[0][0], ir.REACHABLE) if operands else NOTHING
            receiver = builder.union(parts, builder.new(ir.ANY_OBJECT))
        arguments = (
            builder.new() if formal.is_address else _argument(builder, operands, parameter.type)
            for formal, parameter in zip(formals_of(callee)[1:], callee.parameters, strict=True)
        )
        builder.emit(
            ir.Call(
                NOTHING,
                callee.key,
                (receiver, *arguments),
                0,
                dispatch=ir.Dispatch.VIRTUAL,
                receiver_type=ir.TypeRef(callee.owner.definition.key),
            )
        )


def _argument(builder: Builder, operands: Sequence[Operand], wanted: Type) -> Variable:
    """The member passes on what fits. The rest, delegates included, is the library's own."""
    if layout.is_delegate(wanted) or not layout.holds_references(wanted):
        return NOTHING
    if isinstance(wanted, NamedType) and not layout.is_object(wanted):
        return builder.union(builder.new(), _of_type(builder, operands, wanted))
    untyped = (value for value, type_ in operands[1:] if type_.is_open or layout.is_object(type_))
    return builder.union(builder.new(), *untyped)


def _of_type(builder: Builder, operands: Sequence[Operand], wanted: NamedType) -> Variable:
    return builder.union(
        *(
            value
            for value, type_ in operands
            if any(base.definition is wanted.definition for base in lineage(type_))
        )
    )
