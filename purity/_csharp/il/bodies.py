"""Decodes one method's IL (ECMA-335, III) with dncil, into instructions with plain operands."""

from enum import Enum, auto
from typing import Any, Final, NamedTuple

from dncil.cil.body import CilMethodBody
from dncil.cil.body.reader import CilMethodBodyReaderBytes
from dncil.cil.enums import FlowControl, OperandType
from dncil.cil.error import MethodBodyFormatError

_VARIABLES: Final = ("ldarg", "ldarga", "starg", "ldloc", "ldloca", "stloc")
_JUMPS: Final = (OperandType.InlineBrTarget, OperandType.ShortInlineBrTarget)
_ENDS: Final = (FlowControl.Branch, FlowControl.Return, FlowControl.Throw)
_MAX_SWITCH_TARGETS: Final = 1 << 16


class UnreadableError(Exception):
    """The code is not valid, or not of a form that compilers produce."""


class Instruction(NamedTuple):
    offset: int
    name: str
    """The opcode's name without its variant: `ldelem` for `ldelem.ref`, `ldarg` for `ldarg.0`."""
    variant: str
    operand: int
    """A token, a variable's number or a constant."""
    targets: tuple[int, ...]
    falls_through: bool


class Handling(Enum):
    CATCH = auto()
    FILTER = auto()
    FINALLY = auto()


class Region(NamedTuple):
    """A protected block, with one of its handlers."""

    protects: range
    handling: Handling
    entries: tuple[int, ...]
    """Where control arrives with the exception on the stack."""
    caught: int
    """The token of the type that is caught."""


class Body(NamedTuple):
    instructions: tuple[Instruction, ...]
    regions: tuple[Region, ...]
    """The innermost come first."""
    locals: int
    """The token of their signature, or 0."""


class _Reader(CilMethodBodyReaderBytes):  # type: ignore[misc]
    def read_inline_switch(self, insn: Any) -> Any:
        # dncil takes quadratic time over the targets, and a damaged count may mean the whole file.
        start = self.tell()
        if self.read_uint32()[0] > _MAX_SWITCH_TARGETS:
            raise UnreadableError("damaged code")
        self.seek(start)
        return super().read_inline_switch(insn)


def read_body(file: bytes, offset: int) -> Body:
    reader = _Reader(file)
    reader.seek(offset)
    try:
        decoded = CilMethodBody(reader)
    except MethodBodyFormatError as error:
        raise UnreadableError("damaged code") from error
    start = offset + decoded.header_size
    body = Body(
        tuple(_instruction(each, start) for each in decoded.instructions),
        tuple(map(_region, decoded.exception_handlers)),
        decoded.local_var_sig_tok.value if decoded.local_var_sig_tok else 0,
    )
    if _leaves_its_code(body):
        raise UnreadableError("damaged code")
    return body


def _leaves_its_code(body: Body) -> bool:
    """Whether control can reach anything but an instruction. What is there might do anything."""
    offsets = {each.offset for each in body.instructions}
    return any(each.falls_through for each in body.instructions[-1:]) or not (
        all(offsets.issuperset(each.targets) for each in body.instructions)
        and all(offsets.issuperset(each.entries) for each in body.regions)
    )


def _instruction(decoded: Any, start: int) -> Instruction:
    opcode, operand = decoded.opcode, decoded.operand
    name, _, variant = opcode.name.partition(".")
    targets: tuple[int, ...] = ()
    if opcode.operand_type is OperandType.InlineSwitch:
        targets, operand = tuple(each - start for each in operand), 0
    elif opcode.operand_type in _JUMPS:
        targets, operand = (operand - start,), 0
    elif name in _VARIABLES:
        operand = int(variant) if operand is None else operand.index
    elif name == "ldc":
        operand = _integer(variant, operand)
    else:
        operand = getattr(operand, "value", 0)
    falls_through = opcode.flow_control not in _ENDS
    return Instruction(decoded.offset - start, name, variant, operand, targets, falls_through)


def _region(handler: Any) -> Region:
    protects = range(handler.try_start, handler.try_end)
    if handler.is_catch():
        return Region(protects, Handling.CATCH, (handler.handler_start,), handler.catch_type.value)
    if handler.is_filter():
        return Region(protects, Handling.FILTER, (handler.filter_start, handler.handler_start), 0)
    return Region(protects, Handling.FINALLY, (), 0)


def _integer(variant: str, operand: object) -> int:
    """The constant of an `ldc`. Only an integer's value matters, so any other is given as 1."""
    if variant.removeprefix("i4.").isdecimal():
        return int(variant.removeprefix("i4."))
    return operand if isinstance(operand, int) and operand else 1
