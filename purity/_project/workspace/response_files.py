"""Reads response files (`.rsp`), which hold command-line options for the compiler or MSBuild."""

import re
from collections.abc import Iterator
from pathlib import Path

from purity._project.workspace.disk import Disk
from purity._project.workspace.paths import join, parent
from purity._project.workspace.text import read_source

_ARGUMENT = re.compile(r'#.*|(?:[^\s"]|"[^"\r\n]*"?)+')
_OPTION = re.compile(r"(?:--?|/)(\w+)[:=](.*)")
_PROPERTY = re.compile(r'([\w-]+)=((?:[^;,"]|"[^"]*")*)')


def defined_symbols(path: str, disk: Disk) -> frozenset[str]:
    """Those of the compiler's `-define`. Raises `InputError` if a file cannot be read."""
    values = _values(path, ("d", "define"), disk, {path})
    names = (name for value in values for name in re.split(r'[;,\s"]', value))
    return frozenset(filter(str.isidentifier, names))


def global_properties(path: str, disk: Disk) -> dict[str, str]:
    """Those of MSBuild's `-property`, keyed in lower case. Raises `InputError` likewise."""
    values = _values(path, ("p", "property"), disk, {path})
    pairs = (pair for value in values for pair in _PROPERTY.findall(value))
    return {name.lower(): text.replace('"', "") for name, text in pairs}


def _values(path: str, names: tuple[str, ...], disk: Disk, seen: set[str]) -> Iterator[str]:
    for line in read_source(Path(path)).splitlines():
        for written in _ARGUMENT.findall(line):
            argument = written.strip('"') if written.startswith('"') else written
            if argument.startswith("@"):
                nested = join(parent(path), argument[1:].strip('"'))
                if (nested := disk.find(nested) or nested) not in seen:
                    seen.add(nested)
                    yield from _values(nested, names, disk, seen)
            elif (option := _OPTION.fullmatch(argument)) and option[1].lower() in names:
                yield option[2]
