"""The constants that arguments are drawn from: mostly ordinary ones, now and then an edge."""

from random import Random
from typing import Final

from purity._uses.testing.operations import Shape, Type
from purity._uses.testing.sequences import Constant

_EDGE_SHARE: Final = 0.12

_COUNTS: Final = ("1", "2", "3", "4", "5", "7", "10", "12")
_REALS: Final = ("0.25", "0.5", "0.75", "1", "1.5", "2", "3", "4.5", "10")
_UNSIGNED: Final = (_COUNTS, ("0", "100"))
_SIGNED: Final = (_COUNTS, ("0", "0", "-1", "-1", "-5", "31", "100"))
_FLOATING: Final = (_REALS, ("0", "0", "-1", "-1", "-2.5", "100", "NaN", "Infinity"))

# No integer is huge, since so many of them are sizes. No string names a path outside the
# scratch folder, or a host.
_TEXTS: Final = {
    "Boolean": (("true", "false"), ("true", "false")),
    "Char": (("a", "Z", "7"), (" ", "-", r"\n", r"\u00E9")),
    "String": (("a", "abc", "Hello World", "42", "1.5", "G"), ("", " ", r"a\"b\n", r"\u00E9")),
    "SByte": _SIGNED,
    "Int16": _SIGNED,
    "Int32": (_COUNTS, (*_SIGNED[1], "2024")),
    "Int64": ((*_COUNTS, "1000", "86400"), (*_SIGNED[1], "-1000")),
    "Byte": _UNSIGNED,
    "UInt16": _UNSIGNED,
    "UInt32": _UNSIGNED,
    "UInt64": _UNSIGNED,
    "Single": _FLOATING,
    "Double": _FLOATING,
    "Decimal": ((*_REALS, "19.99"), ("0", "-1", "0.001", "100")),
}


def draw_constant(type_: Type, random: Random, parameter: str = "") -> Constant:
    if type_.shape is Shape.ENUM:
        return Constant(type_, random.choice(type_.constants or ("0",)))
    ordinary, edges = _TEXTS[type_.name.removeprefix("System::")]
    if parameter.lower().endswith("year") and type_.name == "System::Int32":
        ordinary = ("1970", "1999", "2000", "2024")
    return Constant(type_, random.choice(edges if random.random() < _EDGE_SHARE else ordinary))
