"""Finds the assemblies of restored packages, through NuGet's `project.assets.json`."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from purity._errors import InputError
from purity._workspace.disk import Disk
from purity._workspace.frameworks import parse_framework
from purity._workspace.paths import join
from purity._workspace.text import read_source


class Restored(Struct):
    """Paths of assemblies, sorted as the fields of `Target` are."""

    assemblies: list[str] = []
    stubs: list[str] = []
    runtime_assemblies: list[str] = []
    missing: list[str] = []
    """The packages of which some file is not on this machine."""


class _PlatformAsset(Struct, rename="camel"):
    asset_type: str = ""


class _Package(Struct, rename="camel"):
    type: str = ""
    compile: dict[str, object] = {}
    runtime: dict[str, object] = {}
    runtime_targets: dict[str, _PlatformAsset] = {}

    def running(self) -> list[str]:
        """On a platform that has its own build, that runs in place of the general one."""
        platforms = self.runtime_targets.items()
        return [*self.runtime, *(path for path, kind in platforms if kind.asset_type == "runtime")]


class _Library(Struct):
    path: str = ""


class Assets(Struct, rename="camel"):
    """The part of the file that locates assemblies."""

    targets: dict[str, dict[str, _Package]] = {}
    """By framework, or by `framework/runtime` where a project names runtimes."""
    libraries: dict[str, _Library] = {}
    package_folders: dict[str, object] = {}

    def restored(self, framework: str, disk: Disk) -> Restored:
        packages: dict[str, list[_Package]] = {}
        for target in sorted(self.targets, key=lambda name: "/" in name):
            if _names(target.partition("/")[0], framework):
                for name, package in self.targets[target].items():
                    if package.type == "package" and name in self.libraries:
                        packages.setdefault(name, []).append(package)
        restored = Restored()
        for name, entries in packages.items():
            self._add(name, entries, restored, disk)
        return restored

    def _add(self, package: str, entries: list[_Package], restored: Restored, disk: Disk) -> None:
        compiled = _assemblies_among(entries[0].compile)
        running = _assemblies_among(asset for entry in entries for asset in entry.running())
        found = {
            asset: path
            for asset in (*compiled, *running)
            if (path := self._locate(package, asset, disk))
        }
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

    def _locate(self, package: str, asset: str, disk: Disk) -> str | None:
        inner = f"{self.libraries[package].path}/{asset}"
        copies = (disk.find(join(folder, inner)) for folder in self.package_folders)
        return next(filter(None, copies), None)


def read_assets(path: str) -> Assets:
    try:
        return msgspec.json.decode(read_source(Path(path)), type=Assets)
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
