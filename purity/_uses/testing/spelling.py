"""Spells types, names and constants in C#, and keeps track of the namespaces to import."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import Final

from purity._uses.testing.operations import Shape, full_name
from purity._uses.testing.sequences import Constant

_TYPE: Final = re.compile(r"([\w.]*)::(\w+)(`\d+)?")
_NULLABLE: Final = re.compile(r"System::Nullable`1<([^<>]*)>")
_KEYWORDS: Final = frozenset(
    re.findall(
        r"\w+",
        """abstract as base bool break byte case catch char checked class const continue decimal
        default delegate do double else enum event explicit extern false finally fixed float for
        foreach goto if implicit in int interface internal is lock long namespace new null object
        operator out override params private protected public readonly ref return sbyte sealed
        short sizeof stackalloc static string struct switch this throw true try typeof uint ulong
        unchecked unsafe ushort using virtual void volatile while""",
    )
)
_ALIASES: Final = {
    "Boolean": "bool",
    "Byte": "byte",
    "Char": "char",
    "Decimal": "decimal",
    "Double": "double",
    "Int16": "short",
    "Int32": "int",
    "Int64": "long",
    "Object": "object",
    "SByte": "sbyte",
    "Single": "float",
    "String": "string",
    "UInt16": "ushort",
    "UInt32": "uint",
    "UInt64": "ulong",
}
_IMPLICIT: Final = (
    *("System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Net.Http"),
    *("System.Threading", "System.Threading.Tasks"),
)
"""What a project with `ImplicitUsings` imports into every file."""
_SUFFIXES: Final = {"int": "", "long": "L", "uint": "U", "ulong": "UL", "decimal": "m"}
_SPECIAL: Final = {"NaN": "NaN", "Infinity": "PositiveInfinity", "-Infinity": "NegativeInfinity"}


class Speller:
    """Writes a type by its simple name where that can mean nothing else."""

    def __init__(
        self,
        namespaces: Iterable[str] = (),
        exists: Callable[[str], bool] = lambda _: False,
        reserved: Collection[str] = (),
    ) -> None:
        """With no `namespaces` to import, it qualifies every name. `exists` takes a full name."""
        self._namespaces, self._exists = frozenset(namespaces), exists
        self._reserved = {*reserved, *(each.partition(".")[0] for each in self._namespaces)}
        self.mentioned: set[str] = set()
        """The namespace of each type spelled so far."""
        self.imported: set[str] = set()
        """The namespaces that the text so far relies on."""

    def type(self, name: str) -> str:
        return re.sub(r"`\d+", "", _TYPE.sub(self._named, _NULLABLE.sub(r"\1?", name)))

    def constant(self, constant: Constant) -> str:
        """An expression of exactly its type and value."""
        name, text = self.type(constant.type.name), constant.text
        if constant.type.shape is Shape.ENUM:
            if re.fullmatch(r"-?\d+", text):
                return cast(name, text)
            return " | ".join(f"{name}.{identifier(each)}" for each in text.split(", "))
        match name:
            case "bool":
                return text
            case "string":
                return f'"{text}"'
            case "char":
                return {"'": r"'\''", r"\"": "'\"'"}.get(text, f"'{text}'")
            case "double" | "float" if text in _SPECIAL:
                return f"{name}.{_SPECIAL[text]}"
            case "double":
                return text if "." in text or "E" in text else f"{text}.0"
            case "float":
                return f"{text}f"
        return text + _SUFFIXES[name] if name in _SUFFIXES else cast(name, text)

    def _named(self, match: re.Match[str]) -> str:
        namespace, name, arity = match.groups("")
        if namespace == "System" and name in _ALIASES:
            return _ALIASES[name]
        self.mentioned.add(namespace)
        # A type of the global namespace wins over any that is imported.
        others = {"", *self._namespaces, *(_IMPLICIT if namespace else ())} - {namespace}
        rivals = (f"{other}.{name}{arity}".lstrip(".") for other in others)
        is_clear = name not in self._reserved and not any(map(self._exists, rivals))
        if is_clear and namespace in self._namespaces:
            self.imported.add(namespace)
            return identifier(name)
        if not namespace and name in self._reserved:
            return f"global::{identifier(name)}"
        return qualified(f"{namespace}.{name}".lstrip("."))


def identifier(name: str) -> str:
    return f"@{name}" if name in _KEYWORDS else name


def qualified(name: str) -> str:
    return ".".join(map(identifier, name.split(".")))


def unqualified(code: str) -> str:
    """With no type's namespace, for people to read."""
    spelled = _TYPE.sub(lambda match: match[0] if match[2] in _ALIASES else f"::{match[2]}", code)
    return Speller([""]).type(spelled)


def is_keyword(name: str) -> bool:
    return name in _KEYWORDS


def simple_name(type_name: str) -> str:
    """`List` for a list of anything, and `Inner` for `Outer.Inner`."""
    return re.split(r"[`[]", full_name(type_name).rpartition(".")[2])[0]


def cast(type_text: str, expression: str) -> str:
    return f"({type_text}){operand(expression)}"


def operand(expression: str) -> str:
    """In parentheses, unless nothing binds tighter than it does."""
    if expression.startswith("new") and expression.endswith("}") and "=>" not in expression:
        return expression
    outline = re.sub(r""""(\\.|[^"\\])*"|'(\\.|[^'\\])+'""", "x", expression.removeprefix("new "))
    while (
        shorter := re.sub(r"(?<=[\w>])(\([^()]*\)|\[[^][]*\]|<[^<>]*>)", "", outline)
    ) != outline:
        outline = shorter
    return expression if re.fullmatch(r"[\w.@:]+", outline) else f"({expression})"
