"""Turns a file-based app's `#:` directives into the project that `dotnet run app.cs` builds."""

import os
import re
import sys
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path, PurePath
from tempfile import gettempdir
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from purity._base.errors import InputError, Notice
from purity._project.workspace.frameworks import DEFAULT_FRAMEWORK
from purity._project.workspace.msbuild.expansion import escape
from purity._project.workspace.paths import inside, name_of, parent
from purity._project.workspace.text import read_source

_TRIVIA = re.compile(r"\s+|//[^\r\n]*|/\*.*?\*/|#[^\r\n]*", re.DOTALL)
_DIRECTIVE = re.compile(r"#:\s*(\S*)\s*(.*)|#(!).*")
_PROPERTY = re.compile(r"([^\W\d][\w.-]*)\s*=\s*(.*)")
_USING = re.compile(r"(?:global\s+)?using\s+(?!var\b)[^;(]*;")
_DECLARATION = re.compile(
    r"\[|\Z|(?:\w+\s+){0,5}(?:class|delegate|enum|interface|namespace|record|struct)\b"
)
_ITEM_KINDS = {".cs": "Compile", ".dll": "Reference"}
_ROOTED = re.compile(r"[/\\]|[A-Za-z]:|\$\(MSBuild\w+(?:Directory|Path)\)", re.IGNORECASE)


class Directive(NamedTuple):
    file: str
    kind: str
    """`!` for the first line of a script."""
    text: str


def directives_in(file: str) -> list[Directive]:
    """They come before the first token."""
    text, directives, position = _text_of(file), [], 0
    while trivia := _TRIVIA.match(text, position):
        if found := _DIRECTIVE.fullmatch(trivia[0].rstrip()):
            directives.append(Directive(file, found[3] or found[1], found[2] or ""))
        position = trivia.end()
    return directives


def starts_with_statement(file: str) -> bool:
    """Whether it can be run, and so may be an app even with no directive."""
    text, position = _text_of(file), 0
    while skipped := _TRIVIA.match(text, position) or _USING.match(text, position):
        position = skipped.end()
    return not _DECLARATION.match(text, position)


def _text_of(file: str) -> str:
    """A file that cannot be read is reported later."""
    try:
        return read_source(Path(file))
    except InputError:
        return ""


def virtual_project(app: str, directives: Iterable[Directive], notices: set[Notice]) -> Element:
    """`directives` are the app's own, then those of the files that it includes."""
    root = Element("Project")
    defaults = SubElement(root, "PropertyGroup")
    for name, value in _defaults(app).items():
        SubElement(defaults, name).text = value
    SubElement(root, "Import", Project="Sdk.props", Sdk="Microsoft.NET.Sdk")
    properties, items = SubElement(root, "PropertyGroup"), SubElement(root, "ItemGroup")
    for file, kind, text in directives:
        is_rooted = _ROOTED.match(text) or parent(file) == parent(app)
        path = text if is_rooted else escape(inside(parent(file))) + text
        match kind:
            case "sdk" if text:
                SubElement(root, "Sdk", Name=text.partition("@")[0].strip())
            case "property" if setting := _PROPERTY.fullmatch(text):
                SubElement(properties, setting[1]).text = setting[2]
            case "package" if text:
                SubElement(items, "PackageReference", Include=text.partition("@")[0].strip())
            case "project" | "ref" if text:
                SubElement(items, "ProjectReference", Include=path)
            case "include" | "exclude" if text:
                tag = _ITEM_KINDS.get(PurePath(text).suffix.lower(), "None")
                SubElement(items, tag, {"Include" if kind == "include" else "Remove": path})
            case "!":
                pass
            case _:
                written = f"#:{kind} {text}".strip()
                notices.add(Notice(file, f"the directive {written} is not understood"))
                SubElement(root, "Sdk", Name="unknown")  # Which leaves the symbols unknown too.
    SubElement(items, "Compile", Include=escape(app))
    return root


def _defaults(app: str) -> dict[str, str]:
    return {
        "MSBuildProjectName": escape(name_of(app)),
        "AssemblyName": escape(PurePath(app).stem),
        "ArtifactsPath": escape(_artifacts_folder(app)),
        "IncludeProjectNameInArtifactsPaths": "false",
        "FileBasedProgram": "true",
        "EntryPointFilePath": escape(app),
        "EnableDefaultCompileItems": "false",
        "OutputType": "Exe",
        "TargetFramework": DEFAULT_FRAMEWORK,
        "ImplicitUsings": "enable",
        "Nullable": "enable",
        "PublishAot": "true",
        "PackAsTool": "true",
    }


def _artifacts_folder(app: str) -> str:
    """Where the SDK restores and builds an app, and so where its packages are listed."""
    home = os.path.expanduser("~")  # noqa: PTH111 - unlike `Path.home`, it never raises.
    data = os.environ.get("XDG_DATA_HOME") or f"{home}/.local/share"
    folders = {"win32": gettempdir(), "darwin": f"{home}/Library/Application Support"}
    top = folders.get(sys.platform, data)
    digest = sha256(app.upper().encode(errors="replace")).hexdigest()
    return f"{top}/dotnet/runfile/{PurePath(app).stem}-{digest}"
