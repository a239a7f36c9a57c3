"""Reads a `.proto` file, and gives its declarations the names that they have in C#."""

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from purity._base.spans import Lines
from purity._csharp.syntax.declarations import Problem

_TOKEN: Final = re.compile(
    r"""//.* | /\*[\s\S]*?\*/
    | (?P<token> "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' | [\w.]+ | \S )""",
    re.VERBOSE,
)
_WELL_KNOWN: Final = "google.protobuf."
_SCALARS: Final = {
    "bool": "bool",
    "bytes": "global::Google.Protobuf.ByteString",
    "double": "double",
    "float": "float",
    "string": "string",
    **dict.fromkeys(("int32", "sint32", "sfixed32"), "int"),
    **dict.fromkeys(("int64", "sint64", "sfixed64"), "long"),
    **dict.fromkeys(("uint32", "fixed32"), "uint"),
    **dict.fromkeys(("uint64", "fixed64"), "ulong"),
}


class Statement(NamedTuple):
    """Anything that ends in `;` or in a block. Options in square brackets are left out."""

    line: int
    words: tuple[str, ...]
    block: "list[Statement] | None" = None

    def declares(self, *kinds: str) -> bool:
        return self.block is not None and len(self.words) == 2 and self.words[0] in kinds


class Type(NamedTuple):
    name: str
    """In C#."""
    is_message: bool = False
    rejects_null: bool = False


class Schema:
    def __init__(self, text: str) -> None:
        self.problems: Final[list[Problem]] = []
        self.statements: Final = self._read(text)
        self.package: Final = self._setting("package")
        stated = self._setting("option", "csharp_namespace", "=")
        self.namespace: Final = stated or ".".join(map(pascal_case, self.package.split(".")))

    def types(self) -> Iterator[tuple[str, Type]]:
        """Its messages and enums, by their full names."""
        prefix = f"global::{self.namespace}." if self.namespace else "global::"
        return _types(self.statements, f".{self.package}" if self.package else "", prefix)

    def _setting(self, *opening: str) -> str:
        found = (one.words[-1] for one in self.statements if one.words[:-1] == opening)
        return next(found, "").strip("\"'")

    def _read(self, text: str) -> list[Statement]:
        lines, blocks, words = Lines(text), [list[Statement]()], list[str]()
        line = brackets = 0
        for found in _TOKEN.finditer(text):
            token = found["token"]
            line = line if words else lines.at(found.start())
            brackets += (token == "[") - (token == "]")
            if not token or brackets or token == "]":
                continue
            if token not in "{};":
                words.append(token)
                continue
            block = list[Statement]() if token == "{" else None
            if words:
                blocks[-1].append(Statement(line, tuple(words), block))
            words = []
            if block is not None:
                blocks.append(block)
            elif token == "}" and blocks[1:]:
                blocks.pop()
            elif token == "}":
                self.problems.append(Problem(line, "syntax error: the } closes nothing"))
        if words or brackets or blocks[1:]:
            self.problems.append(Problem(line, "syntax error: the file ends within a declaration"))
        return blocks[0]


def _types(statements: Sequence[Statement], scope: str, prefix: str) -> Iterator[tuple[str, Type]]:
    for statement in statements:
        if statement.declares("message", "enum"):
            kind, name = statement.words
            yield f"{scope}.{name}", Type(f"{prefix}@{name}", is_message=kind == "message")
            yield from _types(statement.block or (), f"{scope}.{name}", f"{prefix}@{name}.Types.")


class Names:
    def __init__(self, schemas: Sequence[Schema]) -> None:
        self._types = {name: type_ for schema in schemas for name, type_ in schema.types()}

    def of_field(self, name: str, scope: str) -> Type:
        """A wrapper such as `Int32Value` is a nullable value there."""
        if name in _SCALARS:
            return Type(_SCALARS[name], rejects_null=name in ("bytes", "string"))
        wrapper = re.fullmatch(rf"\.?{re.escape(_WELL_KNOWN)}(\w+)Value", name)
        if wrapper and wrapper[1].lower() in _SCALARS:
            return Type(f"{_SCALARS[wrapper[1].lower()]}?")
        return self.of_message(name, scope)

    def of_message(self, name: str, scope: str) -> Type:
        """The innermost scope is searched first. Of an absent import, the package is assumed."""
        scopes = [""] if name.startswith(".") else scope.split(".")
        name = name.lstrip(".")
        for depth in range(len(scopes), 0, -1):
            if found := self._types.get(".".join((*scopes[:depth], name))):
                return found
        name = name.replace(_WELL_KNOWN, "Google.Protobuf.WellKnownTypes.")
        return Type(f"global::{'.'.join(map(pascal_case, name.split('.')))}", is_message=True)


def pascal_case(name: str) -> str:
    """`md5sum_value` is `Md5SumValue`."""
    joined = re.sub(r"(?<![A-Za-z])[a-z]", lambda first: first[0].upper(), name).replace("_", "")
    return f"_{joined}" if joined[:1].isdigit() else joined
