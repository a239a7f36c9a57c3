"""Reads response files (`.rsp`), which hold command-line options for the compiler or MSBuild."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from purity._base.language import Version
from purity._project.workspace.disk import Disk
from purity._project.workspace.frameworks import parse_version
from purity._project.workspace.paths import join, parent
from purity._project.workspace.text import read_source

_ARGUMENT = re.compile(r'#.*|(?:[^\s"]|"[^"\r\n]*"?)+')
_OPTION = re.compile(r"(?:--?|/)(\w[\w+-]*)(?:[:=](.*))?")
_PROPERTY = re.compile(r'([\w-]+)=((?:[^;,"]|"[^"]*")*)')


class CompilerOptions(Struct):
    """What response files tell the compiler. Paths are as written."""

    symbols: set[str] = set()
    sources: list[str] = []
    references: list[str] = []
    """Each is a path, or `alias=path`."""
    version: str = ""
    is_checked: bool | None = None

    def read(self, path: str, disk: Disk) -> None:
        """Adds a file's. Raises `InputError` if it cannot be read."""
        for argument in _arguments(path, disk, {path}):
            option = _OPTION.fullmatch(argument)
            name, value = (option[1].lower(), option[2] or "") if option else ("", argument)
            value = value.replace('"', "")
            match name:
                case "d" | "define":
                    self.symbols.update(filter(str.isidentifier, re.split(r"[;,\s]", value)))
                case "r" | "reference":
                    self.references += re.split("[;,]", value)
                case "langversion":
                    self.version = value
                case "checked" | "checked+" | "checked-":
                    self.is_checked = name != "checked-"
                case "recurse":
                    self.sources.append(re.sub(r"[^/\\]+$", r"**/\g<0>", value))
                case "":
                    self.sources.append(value)


def version_named(name: str, newest: int) -> Version:
    """What `-langversion` means to a compiler whose own version of C# is `newest`."""
    if name.lower().startswith("iso-"):
        return Version.EARLY
    return Version.of(parse_version(name)[0] or newest)


def global_properties(path: str, disk: Disk) -> dict[str, str]:
    """The properties that `-property` sets, keyed in lower case. May raise `InputError`."""
    options = filter(None, map(_OPTION.fullmatch, _arguments(path, disk, {path})))
    values = (option[2] or "" for option in options if option[1].lower() in ("p", "property"))
    pairs = (pair for value in values for pair in _PROPERTY.findall(value))
    return {name.lower(): text.replace('"', "") for name, text in pairs}


def _arguments(path: str, disk: Disk, seen: set[str]) -> Iterator[str]:
    for line in read_source(Path(path)).splitlines():
        for written in _ARGUMENT.findall(line):
            argument = written.strip('"') if written.startswith('"') else written
            if argument.startswith("@"):
                nested = join(parent(path), argument[1:].strip('"'))
                if (nested := disk.find(nested) or nested) not in seen:
                    seen.add(nested)
                    yield from _arguments(nested, disk, seen)
            elif not written.startswith("#"):
                yield argument
