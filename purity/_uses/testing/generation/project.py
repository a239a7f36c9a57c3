"""Writes the project file of the generated tests."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final
from urllib.parse import unquote
from xml.sax.saxutils import quoteattr, unescape

from purity._uses.testing.building import Assembly
from purity._uses.testing.generation.writing import Writer

_ITEM: Final = re.compile(r"""<(\w+) Include=(["'])(.*?)\2.*/>""")


def project_file(
    writer: Writer, framework: str, assemblies: Sequence[Assembly], folder: Path, earlier: str = ""
) -> str:
    """It keeps what the `earlier` text of the file refers to, for the tests that stay."""
    packages = (
        f'<PackageReference Include="{name}" Version="{version}" />'
        for name, version in writer.style.packages
    )
    items = [*packages, *_references(assemblies, writer.references, folder)]
    items += _still_needed(earlier, items, folder)
    has_sources = any(item.startswith("<Compile ") for item in items)
    properties = (
        f"<TargetFramework>{framework}</TargetFramework>",
        "<IsPackable>false</IsPackable>",
        "<Nullable>annotations</Nullable>",
        "<TreatWarningsAsErrors>false</TreatWarningsAsErrors>",
        f"<ImplicitUsings>{'enable' if has_sources else 'disable'}</ImplicitUsings>",
        *(["<AllowUnsafeBlocks>true</AllowUnsafeBlocks>"] if has_sources else []),
        "<ManagePackageVersionsCentrally>false</ManagePackageVersionsCentrally>",
    )
    groups = (_group("PropertyGroup", properties), _group("ItemGroup", items))
    return "\n\n".join(('<Project Sdk="Microsoft.NET.Sdk">', *groups, "</Project>\n"))


def _references(built: Sequence[Assembly], loaded: Sequence[Path], folder: Path) -> Iterator[str]:
    """A project brings its own dependencies, but an assembly does not."""
    projects = [each.project for each in built if each.project]
    sources = [source for each in built for source in each.sources]
    yield from (f"<ProjectReference Include={_path(each, folder)} />" for each in projects)
    yield from (f"<Compile Include={_path(each, folder)} />" for each in sources)
    if not (projects or sources):
        yield from (f"<Reference Include={_path(each, folder)} />" for each in loaded)


def _still_needed(earlier: str, items: Sequence[str], folder: Path) -> list[str]:
    current = {_identity(item) for item in _ITEM.finditer("\n".join(items))}
    return [
        item[0]
        for item in _ITEM.finditer(earlier)
        if _identity(item) not in current
        and (item[1] == "PackageReference" or (folder.resolve() / _included(item)).exists())
    ]


def _identity(item: re.Match[str]) -> str:
    """A project and its assembly are one, since a compilation takes only one of a name."""
    is_assembly = item[1] in ("ProjectReference", "Reference")
    return Path(_included(item)).stem if is_assembly else _included(item)


def _included(item: re.Match[str]) -> str:
    return unquote(unescape(item[3], {"&quot;": '"'}))


def _group(name: str, elements: Sequence[str]) -> str:
    return "\n".join((f"  <{name}>", *(f"    {each}" for each in elements), f"  </{name}>"))


def relative_path(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder.resolve())).as_posix()
    except ValueError:  # On another drive.
        return path.as_posix()


def _path(path: Path, folder: Path) -> str:
    """As an attribute's value, in which MSBuild will expand nothing."""
    text = relative_path(path, folder)
    return quoteattr("".join(f"%{ord(each):02X}" if each in "%$@';?*" else each for each in text))
