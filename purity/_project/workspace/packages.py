"""Finds what restored packages add to a compilation, through NuGet's `project.assets.json`."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from purity._base.errors import InputError
from purity._project.workspace.disk import Disk
from purity._project.workspace.frameworks import parse_framework
from purity._project.workspace.paths import join, parent
from purity._project.workspace.text import read_source

_DEFINITION = re.compile(r"<DefineConstants\b[^<]*>([^<]*)</", re.IGNORECASE)
_REFERENCE = re.compile(r"[$@%]\([^)]*\)")


class Restored(Struct):
    """The assemblies are divided as those of a `Target` are."""

    assemblies: list[str] = []
    stubs: list[str] = []
    runtime_assemblies: list[str] = []
    sources: list[str] = []
    symbols: set[str] = set()
    """The symbols that the packages' own MSBuild files may define."""
    missing: list[str] = []
    """The packages of which some file is not on this machine."""


class _PlatformAsset(Struct, rename="camel"):
    asset_type: str = ""


class _Content(Struct, rename="camel"):
    build_action: str = ""


class _Package(Struct, rename="camel"):
    type: str = ""
    compile: dict[str, object] = {}
    runtime: dict[str, object] = {}
    runtime_targets: dict[str, _PlatformAsset] = {}
    content_files: dict[str, _Content] = {}
    build: dict[str, object] = {}

    def running(self) -> list[str]:
        """On a platform that has its own build, that runs in place of the general one."""
        platforms = self.runtime_targets.items()
        return [*self.runtime, *(path for path, kind in platforms if kind.asset_type == "runtime")]


class _Library(Struct):
    path: str = ""


class _Assets(Struct, rename="camel"):
    targets: dict[str, dict[str, _Package]] = {}
    """By framework, or by `framework/runtime` where a project names runtimes."""
    libraries: dict[str, _Library] = {}
    package_folders: dict[str, object] = {}

    def packages(self, framework: str) -> dict[str, list[_Package]]:
        """Each package's entries, the one for any runtime first."""
        packages: dict[str, list[_Package]] = {}
        for target in sorted(self.targets, key=lambda name: "/" in name):
            if _names(target.partition("/")[0], framework):
                for name, package in self.targets[target].items():
                    if package.type == "package" and name in self.libraries:
                        packages.setdefault(name, []).append(package)
        return packages

    def locate(self, package: str, assets: Iterable[str], disk: Disk) -> dict[str, str]:
        """The path of each that is on this machine."""
        homes = [join(folder, self.libraries[package].path) for folder in self.package_folders]
        copies = ((asset, disk.find(join(home, asset))) for asset in assets for home in homes[::-1])
        return {asset: path for asset, path in copies if path}


class PackageReader:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._assets = cache(_read_assets)
        self._symbols = cache(self._symbols_under)
        self.restored = cache(self._restored)

    def _restored(self, path: str, framework: str) -> Restored:
        """Raises `InputError` if the assets file at `path` is damaged."""
        assets, restored = self._assets(path), Restored()
        for name, entries in assets.packages(framework).items():
            self._add_assemblies(assets, name, entries, restored)
            contents = entries[0].content_files.items()
            sources = (
                asset
                for asset, content in contents
                if content.build_action == "Compile" and asset.lower().endswith(".cs")
            )
            restored.sources += assets.locate(name, sources, self._disk).values()
            for script in assets.locate(name, entries[0].build, self._disk).values():
                restored.symbols |= self._symbols(parent(script))
        return restored

    def _add_assemblies(
        self, assets: _Assets, package: str, entries: list[_Package], restored: Restored
    ) -> None:
        compiled = _assemblies_among(entries[0].compile)
        running = _assemblies_among(asset for entry in entries for asset in entry.running())
        found = assets.locate(package, (*compiled, *running), self._disk)
        if found.keys() != {*compiled, *running}:
            restored.missing.append(package)
        if not found.keys() >= set(running):
            running = []  # The build that is missing may do anything.
        firsts = {_file_name(asset): asset for asset in reversed(running)}
        for asset in running:
            is_named = compiled and asset in firsts.values()
            (restored.assemblies if is_named else restored.runtime_assemblies).append(found[asset])
        for asset in compiled:
            if asset in found and _file_name(asset) not in firsts:
                restored.assemblies.append(found[asset])
                restored.stubs.append(found[asset])

    def _symbols_under(self, folder: str) -> set[str]:
        """The files are not evaluated: they lean on targets and tasks that are never run."""
        symbols: set[str] = set()
        for file in self._disk.walk(folder, lambda _: True):
            with suppress(InputError):
                text = read_source(Path(file)) if file.endswith((".props", ".targets")) else ""
                for value in _DEFINITION.findall(text):
                    symbols.update(re.findall(r"[^\W\d]\w*", _REFERENCE.sub(";", value)))
        return symbols


def _read_assets(path: str) -> _Assets:
    try:
        return msgspec.json.decode(read_source(Path(path)), type=_Assets)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: not a NuGet assets file: {error}") from error


def is_assembly(path: str) -> bool:
    return path.lower().endswith((".dll", ".exe"))


def _assemblies_among(assets: Iterable[str]) -> list[str]:
    """A file named `_._` says that there is none."""
    return list(filter(is_assembly, dict.fromkeys(assets)))


def _file_name(asset: str) -> str:
    return asset.rpartition("/")[2].lower()


def _names(target: str, framework: str) -> bool:
    """Targets are named `net8.0`, `net8.0-windows7.0` or `.NETStandard,Version=v2.0`."""
    identifier, _, version = target.lower().partition(",version=v")
    prefix = "net" if identifier == ".netframework" else identifier.removeprefix(".")
    ours, theirs = parse_framework(framework), parse_framework(prefix + version)
    same_platform = ours.platform == theirs.platform
    return same_platform and (ours.family, ours.version) == (theirs.family, theirs.version)
