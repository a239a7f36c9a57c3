"""Sorts a Unity project's scripts into assemblies, by the folders that they are in."""

from collections.abc import Iterable

from msgspec import Struct

from purity._base.errors import InputError, Notice
from purity._project.workspace.disk import Disk
from purity._project.workspace.paths import (
    ancestors,
    is_within,
    join,
    name_of,
    parent,
    relative_name,
)
from purity._project.workspace.text import cause_of
from purity._project.workspace.unity.definitions import (
    Definition,
    guid_of,
    read_definition,
    read_reference,
)

_FIRST_PASS_FOLDERS = ("plugins", "pro standard assets", "standard assets")
_FIRST, _MAIN = "Assembly-CSharp-firstpass", "Assembly-CSharp"
_EDITOR_FIRST, _EDITOR_MAIN = "Assembly-CSharp-Editor-firstpass", "Assembly-CSharp-Editor"
_PREDEFINED = {
    _FIRST: (),
    _EDITOR_FIRST: (_FIRST,),
    _MAIN: (_FIRST,),
    _EDITOR_MAIN: (_FIRST, _EDITOR_FIRST, _MAIN),
}
"""The assemblies of the scripts that no `.asmdef` claims, each with the others that it sees."""


class Layout(Struct):
    """An assembly is named by the path of its `.asmdef`."""

    definitions: dict[str, Definition] = {}
    scripts: dict[str, list[str]] = {}
    paths: dict[str, str] = {}
    """The path of each assembly, by each name that a reference may use."""
    damaged: set[str] = set()
    libraries: list[str] = []


def is_unity_project(folder: str, disk: Disk) -> bool:
    folders = disk.listing(folder).folders
    return "Assets" in folders and "ProjectSettings" in folders


def read_layout(top: str, folders: Iterable[str], disk: Disk, notices: set[Notice]) -> Layout:
    """Only in a whole project, which `top` may be, do scripts need no `.asmdef`."""

    def enters(folder: str) -> bool:
        is_clutter = name_of(folder) == "node_modules" or is_unity_project(folder, disk)
        return not (_is_hidden(folder) or is_clutter)

    found = (file for folder in folders for file in disk.walk(folder, enters))
    files = [file for file in found if not _is_hidden(file)]
    layout = Layout(libraries=_ending(files, ".dll"))
    owners = {parent(file): _define(file, layout, notices) for file in _ending(files, ".asmdef")}
    for file in _ending(files, ".asmref"):
        owners[parent(file)] = _follow(file, layout, notices)
    automatic = [one.name for one in layout.definitions.values() if one.auto_referenced]
    assets = join(top, "Assets") if is_unity_project(top, disk) else None
    for file in _ending(files, ".cs"):
        owner = next((owners[above] for above in ancestors(parent(file)) if above in owners), None)
        if owner is None and assets and is_within(file, assets):
            name = _predefined_for(relative_name(file, assets))
            owner = layout.paths[name] = join(top, f"{name}.asmdef")
            platforms = ("Editor",) if "Editor" in name else ()
            if owner not in layout.definitions:
                references = (*_PREDEFINED[name], *automatic)
                layout.definitions[owner] = Definition(name, references, platforms)
        if owner:
            layout.scripts.setdefault(owner, []).append(file)
    return layout


def _define(file: str, layout: Layout, notices: set[Notice]) -> str:
    try:
        definition = read_definition(file)
    except InputError as error:
        message = f"{cause_of(error, file)}; its folder is scanned with default settings"
        notices.add(Notice(file, message, unread=True))
        definition = Definition(name_of(file).rpartition(".")[0])
        layout.damaged.add(file)
    layout.definitions[file] = definition
    layout.paths |= dict.fromkeys(filter(None, (definition.name, guid_of(file))), file)
    return file


def _follow(file: str, layout: Layout, notices: set[Notice]) -> str:
    """A folder that joins an assembly which is not here stands alone, with unknown symbols."""
    try:
        reference = read_reference(file)
        if reference in layout.paths:
            return layout.paths[reference]
        notices.add(Notice(file, f"the assembly {reference} was not found"))
    except InputError as error:
        notices.add(Notice(file, cause_of(error, file), unread=True))
    layout.definitions[file] = Definition(name_of(file).rpartition(".")[0])
    layout.paths.setdefault(layout.definitions[file].name, file)
    layout.damaged.add(file)
    return file


def _predefined_for(script: str) -> str:
    folders = script.lower().split("/")[:-1]
    is_first = bool(folders) and folders[0] in _FIRST_PASS_FOLDERS
    if "editor" in folders:
        return _EDITOR_FIRST if is_first else _EDITOR_MAIN
    return _FIRST if is_first else _MAIN


def _ending(files: list[str], suffix: str) -> list[str]:
    return [file for file in files if file.lower().endswith(suffix)]


def _is_hidden(path: str) -> bool:
    """Unity imports nothing that is named so."""
    name = name_of(path)
    return name.startswith(".") or name.endswith("~") or name.lower() == "cvs"
