"""Reads from a project file what the compiler is given for each framework.

It knows nothing of what was scanned: `loader` decides which files are listed.
"""

import re
from functools import cache

from msgspec import Struct

from purity._errors import InputError, Notice
from purity._workspace.artifacts import Assets, generated_sources, read_assets
from purity._workspace.disk import Disk
from purity._workspace.frameworks import DEFAULT_FRAMEWORK, implicit_symbols, newest_first
from purity._workspace.msbuild.document import read_document
from purity._workspace.msbuild.expansion import UNKNOWN
from purity._workspace.msbuild.items import Item, Items, evaluate_items
from purity._workspace.msbuild.properties import Evaluation, evaluate
from purity._workspace.paths import join, name_of, parent
from purity._workspace.text import cause_of

_MAX_FRAMEWORKS = 100
_ITEM_KINDS = ("compile", "packagereference", "projectreference", "reference", "using")
_DEFAULT_USINGS = (
    "global using System;",
    "global using System.Collections.Generic;",
    "global using System.IO;",
    "global using System.Linq;",
    "global using System.Net.Http;",
    "global using System.Threading;",
    "global using System.Threading.Tasks;",
)
# Runners only: a library that extends a test framework references its core, and is no test.
_TEST_PACKAGE = re.compile(
    r"microsoft\.net\.test\.sdk|mstest(\.testadapter)?|nunit\d?testadapter|nunitlite|tunit"
    r"|xunit(\.v3|\.runner\..*)?|microsoft\.visualstudio\.qualitytools\.unittestframework"
)
_TEST_NAME = re.compile(r"(^|[._-])(?i:tests?|specs)([._-]|$)|[a-z](Tests|Specs)$")
_TEST_FRAMEWORK = re.compile(r"nunit|xunit|mstest|machine\.specifications")
_TEST_PROJECT_TYPE = "3ac096d0-a1c2-e12c-1390-a8335801fdab"


class Build(Struct, frozen=True):
    """One compilation. Paths are absolute, exist, and are spelled as on disk."""

    framework: str
    symbols: frozenset[str]
    usings: tuple[str, ...]
    files: tuple[str, ...]
    generated: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    assemblies: tuple[str, ...] = ()
    is_test: bool = False
    assembly: str = ""


def default_build(files: tuple[str, ...], framework: str | None) -> Build:
    """Compile files that no project describes as the SDK's console template would."""
    symbols = implicit_symbols(framework or DEFAULT_FRAMEWORK) | {"RELEASE", "TRACE"}
    return Build(framework or "", symbols, _DEFAULT_USINGS, files)


class ProjectReader:
    """Evaluates project files, parsing each shared import once."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._read = cache(lambda path: read_document(path, "Project"))
        self._assets = cache(read_assets)
        self.builds = cache(self._builds)
        self.notices: dict[str, set[Notice]] = {}
        """By project, since a project that is read may turn out not to be needed."""

    def _builds(self, path: str) -> tuple[Build, ...]:
        """One build a framework, newest first."""
        notices = self.notices[path] = set()
        try:
            outer = self._evaluate(path)
            frameworks = newest_first(_split(outer.get("TargetFrameworks")))
            if outer.get("TargetFramework") or not frameworks:
                evaluations = [outer]
            elif len(frameworks) > _MAX_FRAMEWORKS:
                raise InputError(f"it has over {_MAX_FRAMEWORKS} target frameworks")
            else:
                evaluations = [self._evaluate(path, targetframework=name) for name in frameworks]
            builds = tuple(map(self._build, evaluations))
        except InputError as error:
            message = f"{cause_of(error, path)}; its folder is scanned with default settings"
            notices.add(Notice(path, message, unread=True))
            return (default_build(self._unclaimed(parent(path)), None),)
        notices.update(*(evaluation.notices for evaluation in (outer, *evaluations)))
        return builds

    def _evaluate(self, path: str, **fixed: str) -> Evaluation:
        return evaluate(path, {"configuration": "Release", **fixed}, self._disk, self._read)

    def _unclaimed(self, top: str) -> tuple[str, ...]:
        def enters(folder: str) -> bool:
            is_output = name_of(folder).lower() in ("bin", "obj")
            return not is_output and not self._disk.listing(folder).ending(".csproj")

        return tuple(file for file in self._disk.walk(top, enters) if file.lower().endswith(".cs"))

    def _build(self, evaluation: Evaluation) -> Build:
        items = evaluate_items(evaluation, _ITEM_KINDS)
        framework = _framework(evaluation)
        is_sdk = bool(evaluation.get("ProjectSdks"))
        references = [item for item in items["projectreference"] if _is_compiled_against(item)]
        intermediate = join(evaluation.scope.folder, evaluation.get("BaseIntermediateOutputPath"))
        assembly = evaluation.get("AssemblyName")
        return Build(
            framework=framework,
            symbols=_symbols(evaluation, framework, is_sdk),
            usings=tuple(sorted(set(map(_using, items["using"])))),
            files=self._existing(items["compile"], "source file", evaluation),
            generated=tuple(
                generated_sources(intermediate, framework if is_sdk else None, self._disk)
            ),
            references=self._existing(references, "referenced project", evaluation),
            assemblies=self._assemblies(items["reference"], framework, evaluation),
            is_test=_is_test(evaluation, items),
            assembly="" if UNKNOWN in assembly else assembly,
        )

    def _existing(self, items: list[Item], role: str, evaluation: Evaluation) -> tuple[str, ...]:
        found = {item.value: self._disk.find(item.path) for item in items}
        if missing := [value for value, path in found.items() if path is None]:
            others = f" (and {len(missing) - 1} more)" if len(missing) > 1 else ""
            name = missing[0].replace("\\", "/").rpartition("/")[2]
            message = f"the {role} {name} was not found{others}"
            evaluation.notices.add(Notice(evaluation.scope.file, message, role == "source file"))
        return tuple(sorted(set(filter(None, found.values()))))

    def _assemblies(
        self, references: list[Item], framework: str, evaluation: Evaluation
    ) -> tuple[str, ...]:
        folder = evaluation.scope.folder
        written = (item.metadata.get("hintpath", item.value) for item in references)
        hinted = (self._disk.find(join(folder, path)) for path in written if _is_assembly(path))
        restored = self._restored(evaluation).assemblies(framework, self._disk)
        return tuple(sorted({*filter(None, hinted), *restored}))

    def _restored(self, evaluation: Evaluation) -> Assets:
        folder = join(evaluation.scope.folder, evaluation.get("MSBuildProjectExtensionsPath"))
        if path := self._disk.find(join(folder, "project.assets.json")):
            try:
                return self._assets(path)
            except InputError as error:
                evaluation.notices.add(Notice(path, cause_of(error, path)))
        return Assets()


def _split(text: str) -> list[str]:
    return [part for part in re.split(r"[;,\s]+", text) if part and UNKNOWN not in part]


def _is_assembly(path: str) -> bool:
    return path.lower().endswith((".dll", ".exe"))


def _framework(evaluation: Evaluation) -> str:
    if names := _split(evaluation.get("TargetFramework")):
        return names[0].lower()
    if evaluation.get("TargetPlatformIdentifier").upper() == "UAP":
        return "uap10.0"
    version = evaluation.get("TargetFrameworkVersion").lower().removeprefix("v")
    is_desktop = evaluation.get("TargetFrameworkIdentifier") in ("", ".NETFramework")
    return "net" + version.replace(".", "") if version and is_desktop else ""


def _symbols(evaluation: Evaluation, framework: str, is_sdk: bool) -> frozenset[str]:
    for name in ("DefineConstants", "TargetFramework", "TargetFrameworks"):
        if UNKNOWN in evaluation.get(name):
            message = f"cannot evaluate part of {name}; that part is left out"
            evaluation.notices.add(Notice(evaluation.scope.file, message))
    symbols = frozenset(filter(str.isidentifier, _split(evaluation.get("DefineConstants"))))
    if evaluation.is_set("DisableDiagnosticTracing"):
        symbols -= {"TRACE"}
    if is_sdk and not evaluation.is_set("DisableImplicitFrameworkDefines"):
        symbols |= implicit_symbols(framework or DEFAULT_FRAMEWORK)
    return symbols


def _using(item: Item) -> str:
    if alias := item.metadata.get("alias"):
        return f"global using {alias} = {item.value};"
    is_static = item.metadata.get("static", "").lower() == "true"
    return f"global using {'static ' if is_static else ''}{item.value};"


def _is_compiled_against(reference: Item) -> bool:
    """False for analysers, for references that only order the build, and for other languages."""
    wanted = reference.metadata.get("referenceoutputassembly", "").lower() != "false"
    return wanted and reference.value.lower().endswith(".csproj")


def _is_test(evaluation: Evaluation, items: Items) -> bool:
    if evaluation.get("IsTestProject"):
        return evaluation.is_set("IsTestProject")
    if "mstest.sdk" in evaluation.get("ProjectSdks"):
        return True
    if _TEST_PROJECT_TYPE in evaluation.get("ProjectTypeGuids").lower():
        return True
    dependencies = (*items["packagereference"], *items["reference"])
    names = [item.value.partition(",")[0].strip().lower() for item in dependencies]
    named_so = _TEST_NAME.search(evaluation.get("MSBuildProjectName"))
    return any(
        _TEST_PACKAGE.fullmatch(name) or (named_so and _TEST_FRAMEWORK.match(name))
        for name in names
    )
