"""MSBuild's first pass: properties, imports and `Choose`, in document order.

Item elements are only collected here, because they see every property's final value.
"""

from collections.abc import Callable, Mapping
from pathlib import Path, PurePath
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

from purity._errors import InputError, Notice
from purity._workspace.disk import Disk
from purity._workspace.msbuild.conditions import decide
from purity._workspace.msbuild.expansion import UNKNOWN, Budget, Scope, escape, expand
from purity._workspace.paths import ancestors, join, parent
from purity._workspace.text import cause_of

_SDK_PROPS = str(Path(__file__).with_name("Sdk.props"))
_SDK_TARGETS = str(Path(__file__).with_name("Sdk.targets"))

_TOOLSET = "<toolset>"
"""Stands for wherever MSBuild is installed. Files imported from there are not looked for."""
_TOOLSET_PROPERTIES = [
    "msbuildbinpath",
    "msbuildextensionspath",
    "msbuildextensionspath32",
    "msbuildextensionspath64",
    "msbuildsdkspath",
    "msbuildtoolspath",
    "vstoolspath",
]

_DECISIVE = frozenset(
    [
        "compile",
        "defineconstants",
        "import",
        "projectreference",
        "targetframework",
        "targetframeworks",
    ]
)
"""Elements that change what is analysed, so that the user is told when one is skipped."""


class Evaluation(Struct, frozen=True):
    """A project after the first pass."""

    scope: Scope
    item_groups: list[tuple[Element, Scope]]
    notices: set[Notice]

    def get(self, name: str) -> str:
        return unquote(self.scope.lookup(name.lower())).strip()

    def is_set(self, name: str) -> bool:
        return self.get(name).lower() == "true"

    def admits(
        self, element: Element, scope: Scope, expander: Callable[[str, Scope], str] = expand
    ) -> bool:
        """Decide an element's condition. One that cannot be decided is taken as false."""
        condition = element.get("Condition")
        if condition is None:
            return True
        verdict = decide(condition, lambda text: expander(text, scope), scope.exists)
        if verdict is None and any(inner.tag.lower() in _DECISIVE for inner in element.iter()):
            message = f"cannot evaluate the condition {condition.strip()}; taken as false"
            self.notices.add(Notice(scope.file, message))
        return bool(verdict)


def evaluate(
    path: str, fixed: Mapping[str, str], disk: Disk, read: Callable[[str], Element]
) -> Evaluation:
    """Evaluate a project under the global properties `fixed`, which it cannot change.

    Raises `InputError` if the project file itself is damaged, or expands to too much.
    """
    root = read(path)
    scope = Scope(disk, parent(path), {**_reserved(path, root, disk), **fixed}, path, Budget())
    run = _Pass(Evaluation(scope, [], set()), fixed, read, {path})
    try:
        # A project may import the SDK's halves itself, to put properties before or after them.
        if not any(_sdk_half(element) == _SDK_PROPS for element in root):
            run.include(_SDK_PROPS)
        run.visit(root, scope)
        run.include(_SDK_TARGETS)
    except RecursionError as error:
        raise InputError(f"{path}: elements or imports are nested too deeply") from error
    return run.result


def _reserved(path: str, root: Element, disk: Disk) -> dict[str, str]:
    file = PurePath(escape(path))
    sdks = [
        root.get("Sdk"),
        *(child.get("Name" if child.tag == "Sdk" else "Sdk") for child in root),
    ]
    solutions = (
        f"{escape(folder)}/"
        for folder in ancestors(parent(path))
        if disk.listing(folder).ending(".sln", ".slnx")
    )
    return dict.fromkeys(_TOOLSET_PROPERTIES, _TOOLSET) | {
        "msbuildprojectdirectory": str(file.parent),
        "msbuildprojectextension": file.suffix,
        "msbuildprojectfile": file.name,
        "msbuildprojectfullpath": str(file),
        "msbuildprojectname": file.stem,
        "projectsdks": ";".join(filter(None, sdks)).lower(),
        "solutiondir": next(solutions, ""),
    }


def _sdk_half(element: Element) -> str | None:
    """Our stand-in for the file that an `Import` takes from the SDK or the toolset."""
    project = element.get("Project", "").lower()
    if project.endswith(("sdk.props", "microsoft.common.props")):
        half = _SDK_PROPS
    elif project.endswith(("sdk.targets", "microsoft.csharp.targets")):
        half = _SDK_TARGETS
    else:
        return None
    from_toolset = any(f"$({name})" in project for name in _TOOLSET_PROPERTIES)
    return half if from_toolset or "Sdk" in element.attrib else None


class _Pass(Struct, frozen=True):
    result: Evaluation
    fixed: Mapping[str, str]
    read: Callable[[str], Element]
    imported: set[str]

    def visit(self, container: Element, scope: Scope) -> None:
        admits = self.result.admits
        for element in container:
            match element.tag:
                case "PropertyGroup" if admits(element, scope):
                    self._assign(element, scope)
                case "ItemGroup":
                    self.result.item_groups.append((element, scope))
                case "ImportGroup" if admits(element, _beside(scope)):
                    self.visit(element, scope)
                case "Import" if half := _sdk_half(element):
                    self.include(half)
                case "Import" if "Sdk" not in element.attrib and admits(element, _beside(scope)):
                    self._import(element.get("Project", ""), scope)
                case "Choose":
                    chosen = next((branch for branch in element if admits(branch, scope)), None)
                    if chosen is not None:
                        self.visit(chosen, scope)

    def include(self, path: str) -> None:
        if path in self.imported:
            return
        self.imported.add(path)
        try:
            root = self.read(path)
        except InputError as error:
            message = f"{cause_of(error, path)}; not imported"
            self.result.notices.add(Notice(path, message, unread=True))
        else:
            self.visit(root, replace(self.result.scope, file=path))

    def _assign(self, group: Element, scope: Scope) -> None:
        for element in group:
            name = element.tag.lower()
            if name not in self.fixed and self.result.admits(element, scope):
                scope.properties[name] = expand((element.text or "").strip(), scope)

    def _import(self, written: str, scope: Scope) -> None:
        for part in filter(str.strip, expand(written, scope).split(";")):
            if _TOOLSET in part:
                continue
            files = scope.disk.expand(join(parent(scope.file), unquote(part)))
            if not files and ("*" not in part or UNKNOWN in part):
                self.result.notices.add(Notice(scope.file, f"the import {written} was not found"))
            for file in files:
                self.include(file)


def _beside(scope: Scope) -> Scope:
    """Imports, unlike items, are relative to the file that holds them."""
    return replace(scope, folder=parent(scope.file))
