"""Expands `$(Property)` and property functions. Item lists, `@(...)`, are left to `items`.

As in MSBuild, values stay escaped (`%3B` for `;`) until they are used.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from itertools import product
from pathlib import PurePath
from urllib.parse import unquote

from msgspec import Struct

from purity._base.errors import InputError
from purity._project.workspace.disk import Disk
from purity._project.workspace.msbuild.expressions import Call, Expression, Malformed, parse_text
from purity._project.workspace.msbuild.functions import (
    MAX_EXPANSION,
    STATIC_METHODS,
    STRING_METHODS,
    VERSION_ORDERINGS,
)
from purity._project.workspace.msbuild.machine import MACHINE_FUNCTIONS, Machine, is_system_path
from purity._project.workspace.msbuild.unknowns import UNKNOWN, extremes, unknown
from purity._project.workspace.paths import join, parent


class Budget(Struct):
    """Bounds one evaluation, in which each property or item might double the one before."""

    characters: int = MAX_EXPANSION

    def spend(self, text: str) -> str:
        self.characters -= len(text)
        if self.characters < 0:
            raise InputError(f"properties and items expand to over {MAX_EXPANSION:,} characters")
        return text


class Scope(Struct, frozen=True):
    """What an expression in one file of one project can see."""

    disk: Disk
    folder: str
    """The project's, against which relative paths resolve."""
    properties: dict[str, str]
    """Keyed in lower case, and shared by all the project's files."""
    file: str
    budget: Budget
    machine: Machine

    def lookup(self, name: str) -> str:
        """`name` is in lower case."""
        self.machine.inquiry.consult(name)
        own = name.startswith("msbuildthisfile")
        return (_this_file(self.file) if own else self.properties).get(name, "")

    def exists(self, path: str) -> bool:
        if UNKNOWN in path or is_system_path(path, self.folder):
            return self.machine.guess(f"{path} exists")
        return bool(path.strip()) and self.disk.find(join(self.folder, path)) is not None


def escape(path: str) -> str:
    """Keeps a folder such as `My%20App` or `a;b` from being read as MSBuild's own syntax."""
    return path.replace("%", "%25").replace(";", "%3B").replace("@", "%40")


def expand(text: str, scope: Scope) -> str:
    """Raises `InputError` once the scope's budget is spent."""
    if "$(" not in text:
        return text
    parts = parse_text(text)
    return "".join([part if isinstance(part, str) else _value(part, scope) for part in parts])


def _value(expression: Expression | Malformed, scope: Scope) -> str:
    if isinstance(expression, Malformed):
        return _unparsed(expression.text, scope)
    start, methods = expression
    if isinstance(start, str):
        value = scope.budget.spend(scope.lookup(start))
    else:
        value = _apply(_static_function(start.function, scope), start, scope)
    for method in methods:
        value = _apply(STRING_METHODS.get(method.function), method, scope, value)
    return value


def _unparsed(text: str, scope: Scope) -> str:
    """Its value depends on whichever of its words are properties."""
    words = dict.fromkeys(re.findall(r"[\w-]+", text.lower()))
    return unknown(text, [scope.budget.spend(scope.lookup(word)) for word in words], scope.folder)


def _static_function(name: str, scope: Scope) -> Callable[..., object] | None:
    if name in _DISK_FUNCTIONS:
        return _on_disk(name, scope)
    if name in MACHINE_FUNCTIONS:
        return partial(MACHINE_FUNCTIONS[name], scope.machine)
    return STATIC_METHODS.get(name)


def _apply(function: Callable[..., object] | None, call: Call, scope: Scope, *receiver: str) -> str:
    arguments = [*receiver, *(expand(argument, scope) for argument in call.arguments)]
    is_ordering = call.function in VERSION_ORDERINGS and len(arguments) == 2
    cases = list(product(*map(extremes, arguments))) if is_ordering else [tuple(arguments)]
    if function and not any(UNKNOWN in argument for argument in cases[0]):
        with suppress(ValueError, TypeError, OverflowError):  # No such overload.
            (result,) = {str(function(*case)) for case in cases}
            return scope.budget.spend(result)
    # A relative path names another file in each project.
    folder = scope.folder if call.function.startswith("system.io.") else ""
    return unknown(call.function, arguments, folder)


@lru_cache(1024)
def _this_file(path: str) -> dict[str, str]:
    file = PurePath(escape(path))
    return {
        "msbuildthisfile": file.name,
        "msbuildthisfiledirectory": f"{file.parent}/",
        "msbuildthisfileextension": file.suffix,
        "msbuildthisfilefullpath": str(file),
        "msbuildthisfilename": file.stem,
    }


def _on_disk(name: str, scope: Scope) -> Callable[..., str]:
    return lambda *paths: escape(str(_DISK_FUNCTIONS[name](scope, *map(unquote, paths))))


def _full_path(scope: Scope, *parts: str) -> str:
    path = scope.folder
    for part in parts:
        path = join(path, part)
    return path + ("/" if parts and parts[-1].endswith(("/", "\\")) else "")


def _full_folder(scope: Scope, *parts: str) -> str:
    return _full_path(scope, *parts).rstrip("/") + "/"


def _file_above(scope: Scope, name: str, start: str = "") -> str:
    folder = join(scope.folder, start) if start else parent(scope.file)
    return scope.disk.above(folder, name) or ""


def _folder_above(scope: Scope, start: str, name: str) -> str:
    return parent(_file_above(scope, name, start))


_DISK_FUNCTIONS: dict[str, Callable[..., str | bool]] = {
    "msbuild::getdirectorynameoffileabove": _folder_above,
    "msbuild::getpathoffileabove": _file_above,
    "msbuild::normalizedirectory": _full_folder,
    "msbuild::normalizepath": _full_path,
    "system.io.directory::exists": Scope.exists,
    "system.io.file::exists": Scope.exists,
    "system.io.path::getfullpath": _full_path,
}
