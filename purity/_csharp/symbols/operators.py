"""The names that operators have as methods."""

from typing import Final

BINARY: Final = {
    "+": "op_Addition",
    "-": "op_Subtraction",
    "*": "op_Multiply",
    "/": "op_Division",
    "%": "op_Modulus",
    "&": "op_BitwiseAnd",
    "|": "op_BitwiseOr",
    "^": "op_ExclusiveOr",
    "<<": "op_LeftShift",
    ">>": "op_RightShift",
    ">>>": "op_UnsignedRightShift",
    "==": "op_Equality",
    "!=": "op_Inequality",
    "<": "op_LessThan",
    ">": "op_GreaterThan",
    "<=": "op_LessThanOrEqual",
    ">=": "op_GreaterThanOrEqual",
}
UNARY: Final = {
    "+": "op_UnaryPlus",
    "-": "op_UnaryNegation",
    "!": "op_LogicalNot",
    "~": "op_OnesComplement",
    "++": "op_Increment",
    "--": "op_Decrement",
    "true": "op_True",
    "false": "op_False",
    "implicit": "op_Implicit",
    "explicit": "op_Explicit",
}
IN_PLACE: Final = {
    "+=": "op_AdditionAssignment",
    "-=": "op_SubtractionAssignment",
    "*=": "op_MultiplicationAssignment",
    "/=": "op_DivisionAssignment",
    "%=": "op_ModulusAssignment",
    "&=": "op_BitwiseAndAssignment",
    "|=": "op_BitwiseOrAssignment",
    "^=": "op_ExclusiveOrAssignment",
    "<<=": "op_LeftShiftAssignment",
    ">>=": "op_RightShiftAssignment",
    ">>>=": "op_UnsignedRightShiftAssignment",
    "++": "op_IncrementAssignment",
    "--": "op_DecrementAssignment",
}
"""The instance operators of C# 14."""


def checked(name: str) -> str:
    return name.replace("op_", "op_Checked", 1)


def declared_name(token: str, parameter_count: int, *, is_checked: bool) -> str:
    preferred = {0: IN_PLACE, 1: UNARY}.get(parameter_count, BINARY)
    tables = (preferred, BINARY, UNARY, IN_PLACE)
    name = next((table[token] for table in tables if token in table), f"op_{token}")
    return checked(name) if is_checked else name
