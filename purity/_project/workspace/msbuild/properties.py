"""MSBuild's first pass: properties, imports and `Choose`, in document order.

Item elements are only collected here, because they see every property's final value.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePath
from urllib.parse import unquote
from xml.etree.ElementTree import Element, SubElement

from msgspec import Struct
from msgspec.structs import replace

from purity._base.errors import InputError, Notice
from purity._project.workspace.disk import Disk
from purity._project.workspace.msbuild.conditions import decide
from purity._project.workspace.msbuild.expansion import Budget, Scope, escape, expand
from purity._project.workspace.msbuild.machine import Machine
from purity._project.workspace.msbuild.unknowns import UNKNOWN, unknown
from purity._project.workspace.paths import ancestors, join, parent
from purity._project.workspace.questions import Inquiry
from purity._project.workspace.text import cause_of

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
    "netcoreroot",
    "roslyntargetspath",
    "vstoolspath",
]

_COMPILER_INPUTS = (
    "@compile",
    "checkforoverflowunderflow",
    "compilerresponsefile",
    "defineconstants",
    "langversion",
)
_ITEM_NAME = re.compile(r"@\(\s*([\w-]+)")


class Evaluation(Struct):
    """A project after the first pass."""

    scope: Scope
    item_groups: list[tuple[Element, Scope]] = []
    notices: set[Notice] = set()
    lacks_import: bool = False
    """Whether a file that may define symbols could not be imported."""
    ran_targets: bool = False
    """If so, it may name files that only a build makes."""

    @property
    def inquiry(self) -> Inquiry:
        return self.scope.machine.inquiry

    def get(self, name: str) -> str:
        return unquote(self.scope.lookup(name.lower())).strip()

    def is_set(self, name: str) -> bool:
        return self.get(name).lower() == "true"

    def admits(
        self, element: Element, scope: Scope, expander: Callable[[str, Scope], str] = expand
    ) -> bool:
        condition = element.get("Condition")
        return condition is None or decide(condition, scope, expander)


def evaluate(
    path: str,
    root: Element,
    fixed: Mapping[str, str],
    machine: Machine,
    disk: Disk,
    read: Callable[[str], Element],
) -> Evaluation:
    """Evaluate a project under the global properties `fixed`, which it cannot change.

    Raises `InputError` if it expands to too much.
    """
    properties = {**_reserved(path, root, disk), **fixed}
    scope = Scope(disk, parent(path), properties, path, Budget(), machine)
    run = _Pass(Evaluation(scope), fixed, read, {path})
    try:
        # A project may import the SDK's halves itself, to put properties before or after them.
        if not any(_sdk_half(element) == _SDK_PROPS for element in root):
            run.include(_SDK_PROPS)
        run.visit(root, scope)
        run.include(_SDK_TARGETS)
        run.run_targets()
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
    targets: list[tuple[Element, Scope]] = []

    def visit(self, container: Element, scope: Scope) -> None:
        for element in container:
            match element.tag:
                case "PropertyGroup":
                    self._enter(element, [element], self._assign, scope)
                case "ItemGroup":
                    self.result.item_groups.append((element, scope))
                case "Choose":
                    self._enter(element, element, self.visit, scope)
                case "ImportGroup" if self._admits_import(element, scope):
                    self.visit(element, scope)
                case "Import" if half := _sdk_half(element):
                    self.include(half)
                case "Import" if "Sdk" in element.attrib:
                    pass
                case "Import" if self._admits_import(element, scope):
                    self._import(element.get("Project", ""), scope)
                case "Target":
                    self.targets.append((element, scope))
                case "Unevaluated":
                    self._enter(element, [element], self._assign_unknown, scope)
                case _ if container.tag == "Target":
                    self._run_task(element, scope)

    def include(self, path: str) -> None:
        if path in self.imported:
            return
        self.imported.add(path)
        try:
            root = self.read(path)
        except InputError as error:
            self._lack(Notice(path, f"{cause_of(error, path)}; not imported", unread=True))
        else:
            self.visit(root, replace(self.result.scope, file=path))

    def run_targets(self) -> None:
        """Whether a target runs before the compiler is a question. Its tasks never run."""
        targets = [(target, scope, _assigned_in(target)) for target, scope in self.targets]
        for target, scope, assigned in targets:
            if assigned.isdisjoint(_COMPILER_INPUTS):
                continue
            runs = scope.machine.guess(f"the target {target.get('Name')} of {scope.file} runs")
            if runs:
                self.result.ran_targets = True
                earlier = (names for other, _, names in targets if other is not target)
                self._leave_unknown(" ".join(set().union(*earlier) - assigned), scope)
                listed = _lists_read_in(target)
                for other, its_scope, names in targets:
                    if names.isdisjoint(_COMPILER_INPUTS) and not names.isdisjoint(listed):
                        self.visit(other, its_scope)
            self._enter(target, [target] if runs else [], self.visit, scope)

    def _enter(
        self,
        element: Element,
        branches: Iterable[Element],
        visit: Callable[[Element, Scope], None],
        scope: Scope,
    ) -> None:
        """Visit the first branch admitted. What any sets depends on what the choice depended on."""
        chosen = next((branch for branch in branches if self.result.admits(branch, scope)), None)
        questions = self.result.inquiry.take()
        if chosen is not None:
            visit(chosen, scope)
        if questions:
            self.result.inquiry.influence(_assigned_in(element), questions)

    def _assign(self, group: Element, scope: Scope) -> None:
        inquiry = self.result.inquiry
        for element in group:
            name = element.tag.lower()
            if name not in self.fixed and self.result.admits(element, scope):
                scope.properties[name] = expand((element.text or "").strip(), scope)
                inquiry.assign(name)
            else:
                inquiry.influence([name], inquiry.take())

    def _assign_unknown(self, element: Element, scope: Scope) -> None:
        """`Unevaluated` is our own element. It names properties whose defaults are not modelled."""
        self._leave_unknown(element.text or "", scope)

    def _leave_unknown(self, names: str, scope: Scope) -> None:
        own = unknown(scope.folder)
        for name in names.lower().split():
            if not scope.properties.get(name):
                scope.properties[name] = own + name

    def _run_task(self, task: Element, scope: Scope) -> None:
        for name in _outputs_of(task):
            scope.properties[name] = unknown(name, scope.folder)
        for output in task.iterfind("Output[@ItemName]"):
            kind, parameter = output.get("ItemName", ""), output.get("TaskParameter", "")
            if parameter in task.attrib:  # As with `CreateItem`, it gives back what it was given.
                self.result.item_groups.append((_as_item_group(task, output), scope))
            elif kind.lower() == "compile" and task.tag != "WriteCodeFragment":
                message = f"only a build can tell which sources the task {task.tag} adds"
                self.result.notices.add(Notice(scope.file, message, unread=True))

    def _admits_import(self, element: Element, scope: Scope) -> bool:
        """An import may set anything."""
        is_admitted = self.result.admits(element, _beside(scope))
        self.result.inquiry.decide()
        return is_admitted

    def _import(self, written: str, scope: Scope) -> None:
        parts = expand(written, scope).split(";")
        self.result.inquiry.decide()
        for part in filter(str.strip, parts):
            if _TOOLSET in part:
                continue
            files = scope.disk.expand(join(parent(scope.file), unquote(part)))
            if not files and ("*" not in part or UNKNOWN in part):
                self._lack(Notice(scope.file, f"the import {written} was not found", unread=True))
            for file in files:
                self.include(file)

    def _lack(self, notice: Notice) -> None:
        self.result.notices.add(notice)
        self.result.lacks_import = True


def _assigned_in(element: Element) -> set[str]:
    """The properties that it may set, and with `@` before them the kinds of item."""
    properties = (inner for group in element.iter("PropertyGroup") for inner in group)
    items = (inner for group in element.iter("ItemGroup") for inner in group)
    return {
        *(inner.tag.lower() for inner in properties),
        *(f"@{inner.tag.lower()}" for inner in items),
        *(f"@{out.get('ItemName', '').lower()}" for out in element.iterfind(".//*[@ItemName]")),
        *_outputs_of(element),
    }


def _lists_read_in(target: Element) -> set[str]:
    """The kinds of item, spelled as `_assigned_in` spells them."""
    texts = (text for element in target.iter() for text in element.attrib.values())
    return {f"@{name.lower()}" for text in texts for name in _ITEM_NAME.findall(text)}


def _as_item_group(task: Element, output: Element) -> Element:
    group = Element("ItemGroup", Condition=task.get("Condition", "true"))
    SubElement(
        group,
        output.get("ItemName", ""),
        Include=task.get(output.get("TaskParameter", ""), ""),
        Exclude=task.get("Exclude", ""),
        Condition=output.get("Condition", "true"),
    )
    return group


def _outputs_of(element: Element) -> list[str]:
    names = (output.get("PropertyName") for output in element.iter("Output"))
    return [name.lower() for name in names if name]


def _beside(scope: Scope) -> Scope:
    """Imports, unlike items, are relative to the file that holds them."""
    return replace(scope, folder=parent(scope.file))
