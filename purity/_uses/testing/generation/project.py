"""Writes the project file of the generated tests, so that it builds wherever it is put.

It inherits `Directory.Build.props`, for the likes of signing and output folders, and overrides
whatever there could change how the tests compile.
"""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Final
from urllib.parse import unquote
from xml.sax.saxutils import quoteattr, unescape

from purity._base.files import TEST_PROJECT
from purity._uses.testing.building import Assembly
from purity._uses.testing.generation.styles import Style
from purity._uses.testing.generation.surroundings import Surroundings

_REFERENCE: Final = re.compile(
    r"""<(ProjectReference|Reference|Compile) Include=(["'])(.*?)\2.*/>"""
)
_USING: Final = re.compile(r"<Using Include=.*/>")
_FIXED: Final = {
    "TargetFrameworks": "",
    "AssemblyName": Path(TEST_PROJECT).stem,
    "IsTestProject": "true",
    "IsPackable": "false",
    "LangVersion": "latest",
    "Nullable": "annotations",
    "ImplicitUsings": "disable",
    "CheckForOverflowUnderflow": "false",
    "InvariantGlobalization": "false",
    "GenerateDocumentationFile": "false",
    "RunAnalyzers": "false",
    "TreatWarningsAsErrors": "false",
    "WarningsAsErrors": "",
    "ManagePackageVersionsCentrally": "false",
    # It is read after the project, so nothing here could override it.
    "ImportDirectoryBuildTargets": "false",
}
_UNINHERITED: Final = (
    '<Using Remove="@(Using)" />',
    '<PackageReference Remove="@(PackageReference)" />',
)


def project_file(
    styles: Collection[Style],
    surroundings: Surroundings,
    references: Sequence[str],
    folder: Path,
    earlier: str = "",
) -> str:
    """It keeps what the `earlier` text of the file refers to, for the tests that stay."""
    references = [*references, *left_out(earlier, references, folder)]
    properties = {"TargetFramework": surroundings.framework, **_FIXED}
    if any(item.startswith("<Compile ") for item in references):
        properties["AllowUnsafeBlocks"] = "true"
        references += (item for item in _USING.findall(earlier) if item not in references)
    packages: dict[str, str] = {}
    for style in sorted(styles, key=lambda style: style.name):
        if surroundings.has_testing_platform:
            properties |= {"OutputType": "Exe", style.platform_switch: "true"}
        packages.update(style.platform_packages if "OutputType" in properties else style.packages)
    if surroundings.has_testing_platform:
        properties["TestingPlatformDotnetTestSupport"] = "true"
    items = [
        f'<PackageReference Include="{name}" Version="{packages[name]}" />' for name in packages
    ]
    groups = (
        _group(
            "PropertyGroup", [f"<{name}>{value}</{name}>" for name, value in properties.items()]
        ),
        _group("ItemGroup", [*_UNINHERITED, *items, *sorted(references)]),
    )
    return "\n\n".join(('<Project Sdk="Microsoft.NET.Sdk">', *groups, "</Project>\n"))


def references_to(built: Sequence[Assembly], loaded: Sequence[Path], folder: Path) -> list[str]:
    """As items. A project brings its own dependencies, but an assembly does not."""
    items = [item for assembly in built for item in _items_of(assembly, folder)]
    return items or [f"<Reference Include={_path(path, folder)} />" for path in loaded]


def _items_of(assembly: Assembly, folder: Path) -> Iterator[str]:
    if assembly.project:
        yield f"<ProjectReference Include={_path(assembly.project, folder)} />"
    yield from (f"<Compile Include={_path(source, folder)} />" for source in assembly.sources)
    yield from (f'<Using Include="{namespace}" />' for namespace in assembly.usings)


def left_out(project: str, references: Sequence[str], folder: Path) -> list[str]:
    """The items of a project's text that name code which exists, and which `references` lack."""
    current = {_identity(item) for item in _REFERENCE.finditer("\n".join(references))}
    return [
        item[0]
        for item in _REFERENCE.finditer(project)
        if _identity(item) not in current and (folder.resolve() / _included(item)).exists()
    ]


def lacks_any(project: str, references: Sequence[str]) -> bool:
    present = set(map(_identity, _REFERENCE.finditer(project)))
    return not present.issuperset(map(_identity, _REFERENCE.finditer("\n".join(references))))


def _identity(item: re.Match[str]) -> str:
    """A project and its assembly are one, since a compilation takes only one of a name."""
    return _included(item) if item[1] == "Compile" else Path(_included(item)).stem


def _included(item: re.Match[str]) -> str:
    return unquote(unescape(item[3], {"&quot;": '"'})).replace("\\", "/")


def _group(name: str, elements: Sequence[str]) -> str:
    return "\n".join((f"  <{name}>", *(f"    {element}" for element in elements), f"  </{name}>"))


def relative_path(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder.resolve())).as_posix()
    except ValueError:  # On another drive.
        return path.as_posix()


def _path(path: Path, folder: Path) -> str:
    """As an attribute's value, in which MSBuild will expand nothing."""
    text = relative_path(path, folder)
    return quoteattr(re.sub(r"[%$@';?*]", lambda special: f"%{ord(special[0]):02X}", text))
