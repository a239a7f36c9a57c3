"""MSBuild's property functions: those that depend on nothing but their arguments.

Arguments and results are text, as in MSBuild. A function that is not here cannot be evaluated.
"""

import posixpath
from collections.abc import Callable

from purity._project.workspace.frameworks import is_compatible, parse_framework, parse_version

Function = Callable[..., str | int | bool]

MAX_EXPANSION = 10_000_000
"""The characters that a project's properties and items may expand to, for one framework."""


def _substring(text: str, start: str, length: str | None = None) -> str:
    return text[int(start) :][: None if length is None else int(length)]


def _remove(text: str, start: str, length: str | None = None) -> str:
    return text[: int(start)] + ("" if length is None else text[int(start) + int(length) :])


def _replace(text: str, old: str, new: str) -> str:
    if not old or text.count(old) * len(new) > MAX_EXPANSION:
        raise ValueError(old)
    return text.replace(old, new)


def _comparing(test: Callable[[str, str], int | bool]) -> Function:
    def compare(text: str, other: str, comparison: str = "") -> int | bool:
        if comparison.lower().endswith("ignorecase"):
            return test(text.lower(), other.lower())
        return test(text, other)

    return compare


def _slashed(path: str) -> str:
    return path.replace("\\", "/")


def _framework_version(name: str, parts: str = "2") -> str:
    version = parse_framework(name).version
    return ".".join(map(str, version + (0,) * (min(int(parts), 4) - len(version))))


STRING_METHODS: dict[str, Function] = {
    "contains": _comparing(str.__contains__),
    "endswith": _comparing(str.endswith),
    "equals": _comparing(str.__eq__),
    "indexof": _comparing(str.find),
    "lastindexof": _comparing(str.rfind),
    "length": len,
    "remove": _remove,
    "replace": _replace,
    "startswith": _comparing(str.startswith),
    "substring": _substring,
    "tolower": str.lower,
    "tolowerinvariant": str.lower,
    "tostring": str,
    "toupper": str.upper,
    "toupperinvariant": str.upper,
    "trim": lambda text, *characters: text.strip("".join(characters) or None),
    "trimend": lambda text, *characters: text.rstrip("".join(characters) or None),
    "trimstart": lambda text, *characters: text.lstrip("".join(characters) or None),
}

VERSION_ORDERINGS: dict[str, Function] = {
    "msbuild::versiongreaterthan": lambda a, b: parse_version(a) > parse_version(b),
    "msbuild::versiongreaterthanorequals": lambda a, b: parse_version(a) >= parse_version(b),
    "msbuild::versionlessthan": lambda a, b: parse_version(a) < parse_version(b),
    "msbuild::versionlessthanorequals": lambda a, b: parse_version(a) <= parse_version(b),
}

STATIC_METHODS: dict[str, Function] = {
    "msbuild::add": lambda a, b: int(a) + int(b),
    "msbuild::subtract": lambda a, b: int(a) - int(b),
    "msbuild::ensuretrailingslash": lambda path: path and path.rstrip("/\\") + "/",
    "msbuild::escape": str,
    "msbuild::unescape": str,
    "msbuild::valueordefault": lambda value, default: value or default,
    "msbuild::gettargetframeworkidentifier": lambda name: parse_framework(name).family.value,
    "msbuild::gettargetframeworkversion": _framework_version,
    "msbuild::gettargetplatformidentifier": lambda name: parse_framework(name).platform,
    "msbuild::istargetframeworkcompatible": is_compatible,
    "msbuild::versionequals": lambda a, b: parse_version(a) == parse_version(b),
    "msbuild::versionnotequals": lambda a, b: parse_version(a) != parse_version(b),
    **VERSION_ORDERINGS,
    "system.runtime.interopservices.osplatform::linux": lambda: "Linux",
    "system.runtime.interopservices.osplatform::osx": lambda: "OSX",
    "system.runtime.interopservices.osplatform::windows": lambda: "Windows",
    "system.io.path::combine": lambda *parts: posixpath.join(*map(_slashed, parts)),
    "system.io.path::getdirectoryname": lambda path: posixpath.dirname(_slashed(path)),
    "system.io.path::getextension": lambda path: posixpath.splitext(_slashed(path))[1],
    "system.io.path::getfilename": lambda path: posixpath.basename(_slashed(path)),
    "system.io.path::getfilenamewithoutextension": (
        lambda path: posixpath.splitext(posixpath.basename(_slashed(path)))[0]
    ),
    "system.string::concat": lambda *parts: "".join(parts),
    "system.string::copy": str,
    "system.string::new": str,
    "system.string::equals": _comparing(str.__eq__),
    "system.string::isnullorempty": lambda text="": not text,
    "system.string::isnullorwhitespace": lambda text="": not text.strip(),
}
