"""Raises the instructions that read, write and address variables, fields and elements."""

import re
from typing import Final

from purity._base.spans import NOWHERE
from purity._base.vocabulary import Cause
from purity._csharp.binding import bound
from purity._csharp.binding.bound import Node
from purity._csharp.il import machines, values
from purity._csharp.il.bodies import Instruction, UnreadableError
from purity._csharp.il.frames import Frame
from purity._csharp.il.tokens import FieldUse, describe
from purity._csharp.library import layout
from purity._csharp.symbols import core
from purity._csharp.symbols.members import Field, RefKind
from purity._csharp.symbols.types import ArrayType, NamedType, PointerType, Type

COMPILER_DATA: Final = "<PrivateImplementationDetails>"
_CACHED_DELEGATE: Final = re.compile(r"<>9__\w+|<\d+>__.+")
_LAMBDA_HOLDER: Final = "<>9"
_DYNAMIC_SITE: Final = "<>p__"


def variable_of(frame: Frame, instruction: Instruction) -> bound.Local | Node:
    variables = frame.arguments if "arg" in instruction.name else frame.locals
    if instruction.operand >= len(variables):
        raise UnreadableError("invalid code")
    return variables[instruction.operand]


def _local_of(frame: Frame, instruction: Instruction) -> bound.Local:
    if not isinstance(local := variable_of(frame, instruction), bound.Local):
        raise UnreadableError("code that replaces `this`")
    return local


def load_variable(frame: Frame, instruction: Instruction) -> None:
    found = variable_of(frame, instruction)
    if isinstance(found, bound.Local):
        found = frame.latest.get(found) or values.value_of(found)
    frame.push(found)


def store_variable(frame: Frame, instruction: Instruction) -> None:
    local, value = _local_of(frame, instruction), frame.pop()
    frame.store(local, value)
    if local.ref_kind is RefKind.VALUE and local not in frame.addressed:
        frame.latest[local] = values.convert(value, local.type)


def address_variable(frame: Frame, instruction: Instruction) -> None:
    frame.push(values.address_of(values.variable(_local_of(frame, instruction))))


def load_field(frame: Frame, instruction: Instruction) -> None:
    use = frame.tokens.field(instruction.operand)
    receiver = None if instruction.name == "ldsfld" else frame.pop()
    if _is_compilers_cache(use):
        # The code that fills it follows, so every use sees what it would hold.
        frame.push(values.null())
    elif use.name == _LAMBDA_HOLDER:
        frame.push(frame.keep(bound.New(NOWHERE, use.owner, None)))
    else:
        place = _field(frame, use, receiver)
        frame.push(values.address_of(place) if use.field and use.field.is_ref else place)


def address_field(frame: Frame, instruction: Instruction) -> None:
    use = frame.tokens.field(instruction.operand)
    receiver = None if instruction.name == "ldsflda" else frame.pop()
    if _is_compilers_cache(use):
        frame.push(frame.keep(bound.NewArray(NOWHERE, PointerType(None), ())))
    else:
        frame.push(values.address_of(_field(frame, use, receiver)))


def store_field(frame: Frame, instruction: Instruction) -> None:
    use, value = frame.tokens.field(instruction.operand), frame.pop()
    receiver = None if instruction.name == "stsfld" else frame.pop()
    if _is_compilers_cache(use):
        return
    if use.name == machines.CURRENT and use.field and frame.machine.claims(use.owner):
        frame.emit(
            bound.Return(NOWHERE, None, values.convert(value, use.field.type), is_yield=True)
        )
    elif use.field and use.field.is_ref:
        frame.emit(values.rebinding(_field(frame, use, receiver), value))
    else:
        frame.emit(values.assignment(_field(frame, use, receiver), value))


def _is_compilers_cache(use: FieldUse) -> bool:
    is_data = isinstance(use.owner, NamedType) and use.owner.definition.name == COMPILER_DATA
    return is_data or _CACHED_DELEGATE.fullmatch(use.name) is not None


def _field(frame: Frame, use: FieldUse, receiver: Node | None) -> Node:
    field, anything = use.field, core.keyword_type("object")
    if field is None:
        return bound.Unresolved(NOWHERE, anything, Cause.UNRESOLVED, describe(use), receiver)
    if field.name.startswith(_DYNAMIC_SITE):
        return bound.Unresolved(NOWHERE, field.type, Cause.DYNAMIC, "a dynamic operation")
    if frame.machine.claims(use.owner):
        return values.variable(frame.machine.local(field))
    if receiver and field.owner.is_value_type and not _is_struct(receiver, field):
        is_symbolic = isinstance(receiver, bound.AddressOf)
        receiver = values.place_at(receiver, None if is_symbolic else field.owner)
    return bound.FieldAccess(NOWHERE, field.type, receiver, field)


def _is_struct(node: Node, field: Field) -> bool:
    return layout.is_named(node.type, field.owner.definition.full_name)


def element(frame: Frame, array: Node, indices: list[Node]) -> Node:
    frame.discard(indices)
    known = array.type.element if isinstance(array.type, ArrayType) else None
    return bound.Element(NOWHERE, known or core.keyword_type("object"), array)


def _element(frame: Frame, instruction: Instruction) -> Node:
    array, index = frame.take(2)
    if not isinstance(array.type, ArrayType) and (type_ := _stated_type(frame, instruction)):
        array = values.convert(array, ArrayType(type_))
    return element(frame, array, [index])


def _stated_type(frame: Frame, instruction: Instruction) -> Type | None:
    """A reference, or a native integer, which may be a pointer, has the type of its storage."""
    if instruction.operand:
        return frame.tokens.type(instruction.operand)
    return None if instruction.variant in ("ref", "i") else core.keyword_type("int")


def load_element(frame: Frame, instruction: Instruction) -> None:
    frame.push(_element(frame, instruction))


def address_element(frame: Frame, instruction: Instruction) -> None:
    frame.push(values.address_of(_element(frame, instruction)))


def store_element(frame: Frame, instruction: Instruction) -> None:
    value = frame.pop()
    frame.emit(values.assignment(_element(frame, instruction), value))


def _indirect(frame: Frame, instruction: Instruction) -> Node:
    address = frame.pop()
    if isinstance(address, bound.AddressOf) and not instruction.operand:
        return address.place
    if instruction.variant == "ref" and not isinstance(address, bound.AddressOf):
        return values.place_at(address, core.keyword_type("object"))
    return values.place_at(address, _stated_type(frame, instruction))


def load_indirect(frame: Frame, instruction: Instruction) -> None:
    frame.push(_indirect(frame, instruction))


def store_indirect(frame: Frame, instruction: Instruction) -> None:
    value = frame.pop()
    frame.emit(values.assignment(_indirect(frame, instruction), value))


def clear(frame: Frame, instruction: Instruction) -> None:
    place = _indirect(frame, instruction)
    frame.emit(values.assignment(place, bound.Constant(NOWHERE, place.type)))


def fill_block(frame: Frame, instruction: Instruction) -> None:
    destination, source, size = frame.take(3)
    frame.discard([size])
    value = values.place_at(source) if instruction.name == "cpblk" else source
    frame.emit(values.assignment(values.place_at(destination), value))
