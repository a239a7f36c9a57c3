"""Target framework names: their order, their compatibility and the symbols that each defines."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cache

from msgspec import Struct

Version = tuple[int, ...]

DEFAULT_FRAMEWORK = "net10.0"
"""Assumed for files that no project describes."""


class Family(StrEnum):
    """MSBuild's `TargetFrameworkIdentifier`, most preferred first."""

    CORE = ".NETCoreApp"
    STANDARD = ".NETStandard"
    FRAMEWORK = ".NETFramework"
    OTHER = ""


class Framework(Struct, frozen=True):
    family: Family
    version: Version
    platform: str = ""
    """`windows` in `net8.0-windows10.0`; for other families, their own name, such as `uap`."""
    platform_version: Version = ()


def parse_version(text: str) -> Version:
    """Read the leading numbers of `v4.7.2-beta`, padded or trimmed so that equals compare equal."""
    found = re.match(r"\d{1,9}(\.\d{1,9})*", text.strip().lstrip("vV"))
    parts = [int(part) for part in found[0].split(".")] if found else []
    while parts and parts[-1] == 0:
        parts.pop()
    return (*parts, *[0] * (2 - len(parts)))


def _versions(text: str) -> tuple[Version, ...]:
    return tuple(map(parse_version, text.split()))


_RELEASES = {
    Family.CORE: _versions("1.0 1.1 2.0 2.1 2.2 3.0 3.1"),
    Family.STANDARD: _versions("1.0 1.1 1.2 1.3 1.4 1.5 1.6 2.0 2.1"),
    Family.FRAMEWORK: _versions(
        "2.0 3.0 3.5 4.0 4.5 4.5.1 4.5.2 4.6 4.6.1 4.6.2 4.7 4.7.1 4.7.2 4.8 4.8.1"
    ),
}
_FIRST_UNIFIED = 5
"""From this major version on, .NET Core is plain .NET."""

# From each version on, the newest .NET Standard that the family implements.
_STANDARDS: dict[Family, tuple[tuple[Version, Version], ...]] = {
    Family.CORE: (((3, 0), (2, 1)), ((2, 0), (2, 0)), ((1, 0), (1, 6))),
    Family.FRAMEWORK: (
        ((4, 6, 1), (2, 0)),
        ((4, 6), (1, 3)),
        ((4, 5, 1), (1, 2)),
        ((4, 5), (1, 1)),
    ),
    Family.OTHER: (((0, 0), (2, 0)),),
}
_NAME = re.compile(r"([a-z]+)(\d[\d.]{0,15})?(?:-([a-z]+)([\d.]*))?")


@cache
def parse_framework(name: str) -> Framework:
    found = _NAME.fullmatch(name.strip().lower())
    if not found:
        return Framework(Family.OTHER, ())
    prefix, digits, platform, platform_digits = found.groups("")
    version = parse_version(digits if "." in digits else ".".join(digits))
    match prefix:
        case "net" if _FIRST_UNIFIED <= version[0] < 100:
            platform_version = parse_version(platform_digits) if platform_digits else ()
            return Framework(Family.CORE, version, platform, platform_version)
        case "net":
            return Framework(Family.FRAMEWORK, version)
        case "netcoreapp":
            return Framework(Family.CORE, version)
        case "netstandard":
            return Framework(Family.STANDARD, version)
    return Framework(Family.OTHER, version, prefix)


def newest_first(names: Iterable[str]) -> list[str]:
    def rank(name: str) -> tuple[int, Version, str]:
        framework = parse_framework(name)
        descending = tuple(-part for part in (*framework.version, 0, 0, 0, 0)[:4])
        return list(Family).index(framework.family), descending, name

    return sorted(set(names), key=rank)


def is_compatible(consumer: str, library: str) -> bool:
    """Whether a project built for `consumer` may reference one built for `library`."""
    ours, theirs = parse_framework(consumer), parse_framework(library)
    if not consumer or not library or theirs.platform not in ("", ours.platform):
        return False
    if ours.family == theirs.family:
        return ours.version >= theirs.version
    return theirs.family == Family.STANDARD and any(
        ours.version >= since and standard >= theirs.version
        for since, standard in _STANDARDS[ours.family]
    )


def nearest(wanted: str, offered: Iterable[str]) -> str:
    """Pick the build of a library that `wanted` would reference, or else its newest."""
    names = newest_first(offered)
    if wanted in names:
        return wanted
    ours = parse_framework(wanted)
    usable = [name for name in names if is_compatible(wanted, name)]
    kin = [name for name in usable if parse_framework(name).family == ours.family]
    return (kin or usable or names)[0]


@cache
def implicit_symbols(name: str) -> frozenset[str]:
    """The preprocessor symbols that the SDK defines for a framework."""
    framework = parse_framework(name)
    if framework.family == Family.OTHER:
        is_uwp = framework.platform == "uap"
        return frozenset(("NETFX_CORE", "WINDOWS_UWP") if is_uwp else ())
    family, version = framework.family, framework.version
    releases = [release for release in _RELEASES[family] if release <= version]
    symbols = {family.removeprefix(".").upper(), _symbol(family, version)}
    if family == Family.CORE and version[0] >= _FIRST_UNIFIED:
        symbols.add("NET")
        releases += [(major, 0) for major in range(_FIRST_UNIFIED, version[0] + 1)]
    symbols.update(f"{_symbol(family, release)}_OR_GREATER" for release in releases)
    if platform := framework.platform.upper():
        symbols.add(platform)
        symbols.update(_platform_symbols(platform, framework.platform_version))
    return frozenset(symbols)


def _symbol(family: Family, version: Version) -> str:
    if family == Family.FRAMEWORK:
        return "NET" + "".join(map(str, version))
    unified = family == Family.CORE and version[0] >= _FIRST_UNIFIED
    prefix = "NET" if unified else family.removeprefix(".").upper()
    return prefix + "_".join(map(str, version))


_WINDOWS_RELEASES = _versions(
    "7.0 8.0 10.0.17763 10.0.18362 10.0.19041 10.0.20348 10.0.22000 10.0.22621 10.0.26100"
)


def _platform_symbols(platform: str, version: Version) -> list[str]:
    def symbol(release: Version) -> str:
        build = "_0" if platform == "WINDOWS" and len(release) == 3 else ""
        return platform + "_".join(map(str, release)) + build

    known = _WINDOWS_RELEASES if platform == "WINDOWS" else ()
    version = version or min(known, default=())
    if not version:
        return []
    reached = [release for release in (*known, version) if release <= version]
    return [symbol(version), *(f"{symbol(release)}_OR_GREATER" for release in reached)]
