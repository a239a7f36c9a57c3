"""Raises the instructions that compute, convert and steer. The table here lists every opcode."""

from collections.abc import Callable
from typing import Final, TypeAlias

from purity._base.spans import NOWHERE
from purity._csharp.binding import bound
from purity._csharp.il import calls, storage, values
from purity._csharp.il.bodies import Instruction
from purity._csharp.il.frames import Frame
from purity._csharp.symbols import core
from purity._csharp.symbols.types import ArrayType, NamedType, PointerType

Rule: TypeAlias = Callable[[Frame, Instruction], None]


def _consuming(count: int, *, yields: bool) -> Rule:
    """The rule of an instruction through which no reference passes."""

    def rule(frame: Frame, _instruction: Instruction) -> None:
        frame.discard(frame.take(count))
        if yields:
            frame.push(values.number())

    return rule


def _constant(frame: Frame, instruction: Instruction) -> None:
    frame.push(values.number(instruction.operand))


def _null(frame: Frame, _instruction: Instruction) -> None:
    frame.push(values.null())


def _string(frame: Frame, _instruction: Instruction) -> None:
    """Its text is not read, so it has no value."""
    frame.push(bound.Constant(NOWHERE, core.keyword_type("string")))


def _duplicate(frame: Frame, _instruction: Instruction) -> None:
    frame.stack += frame.take(1) * 2


def _offset(frame: Frame, instruction: Instruction) -> None:
    """Arithmetic that keeps a pointer within its storage. A difference of two is a number."""
    operands = frame.take(2)
    pointers = list(filter(values.is_pointer, operands))
    if len(pointers) == 1 or (pointers and instruction.name != "sub"):
        frame.push(frame.keep(bound.Operation(NOWHERE, pointers[0].type, "+", tuple(operands))))
    else:
        frame.discard(operands)
        frame.push(values.number())


def _convert_number(frame: Frame, instruction: Instruction) -> None:
    operand = frame.pop()
    is_native = instruction.variant.removeprefix("ovf.").removesuffix(".un") in ("i", "u")
    if values.is_pointer(operand) and is_native:
        frame.push(values.convert(operand, operand.type))
    else:
        frame.discard([operand])
        frame.push(values.number(not values.is_blank(operand)))


def _test(frame: Frame, _instruction: Instruction) -> None:
    frame.test(frame.pop())


def _compare(frame: Frame, instruction: Instruction) -> None:
    """Unoptimised code compares with `null` or zero, where optimised code branches at once."""
    left, right = frame.take(2)
    if values.is_blank(right) and (instruction.name == "ceq" or right.type is None):
        frame.test(left)
    else:
        frame.discard([left, right])
    frame.push(values.number())


def _cast(frame: Frame, instruction: Instruction) -> None:
    type_ = frame.tokens.type(instruction.operand)
    if instruction.name == "isinst" and not type_.is_reference_type:
        return  # The value stays boxed.
    value = values.convert(frame.pop(), type_)
    is_address = instruction.name == "unbox" and not instruction.variant
    frame.push(values.address_of(value) if is_address else value)


def _box(frame: Frame, instruction: Instruction) -> None:
    type_ = frame.tokens.type(instruction.operand)
    value = values.convert(frame.pop(), type_)
    if isinstance(type_, NamedType) and type_.is_value_type:
        value = frame.keep(values.convert(value, core.keyword_type("object")))
    frame.push(value)


def _new_array(frame: Frame, instruction: Instruction) -> None:
    is_array = instruction.name == "newarr"
    type_ = ArrayType(frame.tokens.type(instruction.operand)) if is_array else PointerType(None)
    frame.push(frame.keep(bound.NewArray(NOWHERE, type_, (), (frame.pop(),))))


def _return(frame: Frame, _instruction: Instruction) -> None:
    method = frame.method
    if method.return_type is None:
        return
    value = frame.pop()
    if method.returns_ref:
        frame.emit(bound.Return(NOWHERE, None, values.address_of(values.place_at(value))))
    elif frame.machine.type is None:
        frame.emit(bound.Return(NOWHERE, None, values.convert(value, method.return_type)))


def _throw(frame: Frame, instruction: Instruction) -> None:
    frame.emit(bound.Throw(NOWHERE, None, frame.pop() if instruction.name == "throw" else None))


def _leave(frame: Frame, _instruction: Instruction) -> None:
    frame.discard(frame.take(len(frame.stack)))


_RULES: Final[dict[str, Rule]] = {
    "nop break br unaligned volatile tail readonly no": _consuming(0, yields=False),
    "pop switch endfilter": _consuming(1, yields=False),
    "beq bne bge bgt ble blt": _consuming(2, yields=False),
    "sizeof ldtoken": _consuming(0, yields=True),
    "neg not ckfinite ldlen": _consuming(1, yields=True),
    "mul div rem xor shl shr clt": _consuming(2, yields=True),
    "add sub and or": _offset,
    "conv": _convert_number,
    "ldc": _constant,
    "ldnull": _null,
    "ldstr": _string,
    "dup": _duplicate,
    "brtrue brfalse": _test,
    "ceq cgt": _compare,
    "leave endfinally": _leave,
    "ret": _return,
    "throw rethrow": _throw,
    "castclass isinst unbox": _cast,
    "box": _box,
    "newarr localloc": _new_array,
    "ldarg ldloc": storage.load_variable,
    "ldarga ldloca": storage.address_variable,
    "starg stloc": storage.store_variable,
    "ldfld ldsfld": storage.load_field,
    "ldflda ldsflda": storage.address_field,
    "stfld stsfld": storage.store_field,
    "ldelem": storage.load_element,
    "ldelema": storage.address_element,
    "stelem": storage.store_element,
    "ldind ldobj": storage.load_indirect,
    "stind stobj": storage.store_indirect,
    "initobj": storage.clear,
    "cpblk initblk": storage.fill_block,
    "call callvirt": calls.call,
    "calli": calls.call_indirect,
    "newobj": calls.new,
    "ldftn ldvirtftn": calls.function,
    "constrained": calls.constrain,
}
RULES: Final = {name: rule for names, rule in _RULES.items() for name in names.split()}
"""By `Instruction.name`. A body with any other instruction is unknown."""
