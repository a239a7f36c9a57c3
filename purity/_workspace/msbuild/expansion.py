"""Expands `$(Property)` and property functions. Item lists, `@(...)`, are left to `items`."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from msgspec import Struct

from purity._workspace.disk import Disk, join
from purity._workspace.msbuild.functions import (
    MAX_LENGTH,
    STATIC_METHODS,
    STRING_METHODS,
    Function,
)

UNKNOWN = "\0"
"""Stands in a value for a part that could not be evaluated. No XML text can hold it."""

QUOTES = "'\"`"
_HEAD = re.compile(r"\s*(?:\[([\w.]+)\]::(\w+)|([\w-]+))\s*")
_MEMBER = re.compile(r"\s*\.(\w+)\s*")


class Scope(Struct, frozen=True):
    """What an expression in one file of one project can see."""

    disk: Disk
    folder: str
    """The project's, against which relative paths resolve."""
    properties: dict[str, str]
    """Keyed in lower case, and shared by all the project's files."""
    file: str

    def lookup(self, name: str) -> str:
        name = name.lower()
        if name.startswith("msbuildthisfile"):
            file = PurePath(self.file)
            return {
                "": file.name,
                "directory": f"{file.parent}/",
                "extension": file.suffix,
                "fullpath": self.file,
                "name": file.stem,
            }.get(name.removeprefix("msbuildthisfile"), "")
        return self.properties.get(name, "")

    def exists(self, path: str) -> bool:
        return bool(path.strip()) and self.disk.find(join(self.folder, path)) is not None


def expand(text: str, scope: Scope) -> str:
    result, position = "", 0
    while (start := text.find("$(", position)) >= 0:
        end = closing(text, start + 1)
        if end is None:
            break
        result += text[position:start] + _evaluate(text[start + 2 : end], scope)
        if len(result) > MAX_LENGTH:
            return UNKNOWN
        position = end + 1
    return result + text[position:]


def closing(text: str, start: int) -> int | None:
    """Find the parenthesis or quote that closes the one at `start`."""
    awaited: list[str] = []
    for index in range(start, len(text)):
        character = text[index]
        quoted = bool(awaited) and awaited[-1] != ")"
        if awaited and character == awaited[-1]:
            awaited.pop()
            if not awaited:
                return index
        elif character == "(" and (not quoted or text[index - 1] in "$@"):
            awaited.append(")")
        elif character in QUOTES and not quoted:
            awaited.append(character)
    return None


def _evaluate(expression: str, scope: Scope) -> str:
    try:
        return _chain(expression, scope)
    except (KeyError, ValueError, TypeError, RecursionError):
        return UNKNOWN


def _chain(text: str, scope: Scope) -> str:
    head = _HEAD.match(text)
    if not head:
        raise ValueError(text)
    owner, method, name = head.groups()
    if name:
        value, position = scope.lookup(name), head.end()
    else:
        key = f"{owner}::{method}".lower()
        function = STATIC_METHODS.get(key) or _path_functions(scope)[key]
        value, position = _call(function, [], text, head.end(), scope)
    while member := _MEMBER.match(text, position):
        function = STRING_METHODS[member[1].lower()]
        value, position = _call(function, [value], text, member.end(), scope)
    if text[position:].strip():
        raise ValueError(text)
    return value


def _call(
    function: Function, receiver: list[str], text: str, position: int, scope: Scope
) -> tuple[str, int]:
    """Apply a function to the arguments at `position`, if any, and say where they end."""
    arguments = list(receiver)
    if text.startswith("(", position) and (end := closing(text, position)):
        arguments += (expand(argument, scope) for argument in _split(text[position + 1 : end]))
        position = end + 1
    if any(UNKNOWN in argument for argument in arguments):
        return UNKNOWN, position
    return str(function(*arguments)), position


def _split(arguments: str) -> Iterator[str]:
    start = index = 0
    while arguments.strip() and index <= len(arguments):
        if index == len(arguments) or arguments[index] == ",":
            argument = arguments[start:index].strip()
            yield argument[1:-1] if argument.startswith(tuple(QUOTES)) else argument
            start = index + 1
        elif arguments[index] in QUOTES + "(":
            index = closing(arguments, index) or index
        index += 1


def _path_functions(scope: Scope) -> dict[str, Function]:
    def full_path(*parts: str) -> str:
        path = scope.folder
        for part in parts:
            path = join(path, part)
        return path + ("/" if parts and parts[-1].endswith(("/", "\\")) else "")

    def file_above(name: str, start: str = "") -> str:
        folder = join(scope.folder, start) if start else join(scope.file, "..")
        return scope.disk.above(folder, name) or ""

    def folder_above(start: str, name: str) -> str:
        file = file_above(name, start)
        return file and join(file, "..")

    return {
        "msbuild::getdirectorynameoffileabove": folder_above,
        "msbuild::getpathoffileabove": file_above,
        "msbuild::normalizedirectory": lambda *parts: full_path(*parts).rstrip("/") + "/",
        "msbuild::normalizepath": full_path,
        "system.io.directory::exists": scope.exists,
        "system.io.file::exists": scope.exists,
        "system.io.path::getfullpath": full_path,
    }
