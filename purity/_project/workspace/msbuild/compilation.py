"""Reads from an evaluated project what the compiler is given."""

import re
from collections.abc import Callable, Sequence
from itertools import filterfalse

from purity._base.errors import InputError, Notice
from purity._base.recipes import is_razor
from purity._project.workspace.builds import Build
from purity._project.workspace.dependencies import dependencies_of
from purity._project.workspace.frameworks import DEFAULT_FRAMEWORK, implicit_symbols
from purity._project.workspace.model import Alternative, Variation
from purity._project.workspace.msbuild.generation import recipes_of
from purity._project.workspace.msbuild.items import Item, evaluate_items
from purity._project.workspace.msbuild.properties import Evaluation
from purity._project.workspace.msbuild.unknowns import UNKNOWN
from purity._project.workspace.packages import Restored, is_assembly
from purity._project.workspace.paths import is_within, join
from purity._project.workspace.response_files import defined_symbols
from purity._project.workspace.text import cause_of

_MOST_NAMED = 5
# These hold no code, repeat what the project file says, or are the editor's copy of a `.g.cs`.
_NOT_SOURCES = ("assemblyinfo.cs", "assemblyattributes.cs", ".globalusings.g.cs", ".g.i.cs")
_RAZOR_OUTPUT = re.compile(r"(?i)[._](?:razor|cshtml)\.g\.cs$")
_OUTPUT_FOLDERS = ("ArtifactsPath", "BaseIntermediateOutputPath", "BaseOutputPath")
_LAST_RELEASE = re.compile(r"(?i)release(?!.*release)")
# Any other SDK, such as Godot's, may define symbols of its own.
_KNOWN_SDKS = ("aspire.", "microsoft.", "msbuild.sdk.extras", "mstest.")
# Runners only: a library that extends a test framework references its core, and is no test.
_TEST_PACKAGE = re.compile(
    r"microsoft\.net\.test\.sdk|mstest(\.testadapter)?|nunit\d?testadapter|nunitlite|tunit"
    r"|xunit(\.v3|\.runner\..*)?|microsoft\.visualstudio\.qualitytools\.unittestframework"
)
_TEST_NAME = re.compile(r"(^|[._-])(?i:tests?|specs)([._-]|$)|[a-z](Tests|Specs)$")
_TEST_FRAMEWORK = re.compile(r"nunit|xunit|mstest|machine\.specifications")
_TEST_PROJECT_TYPE = "3ac096d0-a1c2-e12c-1390-a8335801fdab"


def build_of(
    evaluation: Evaluation, restored_for: Callable[[str, str], Restored], *, reads_symbols: bool
) -> Build:
    """Without `reads_symbols`, the project's own are left unknown, and decide nothing."""
    items = evaluate_items(evaluation, ("compile", "projectreference", "reference", "using"))
    framework = framework_of(evaluation)
    symbols, are_known = _own_symbols(evaluation) if reads_symbols else (frozenset[str](), False)
    if evaluation.get("ProjectSdks") and not evaluation.is_set("DisableImplicitFrameworkDefines"):
        symbols |= implicit_symbols(framework or DEFAULT_FRAMEWORK)
    restored = _restored(evaluation, framework, restored_for)
    evaluation.inquiry.decide()  # What follows is not worth another build.
    assembly = evaluation.get("AssemblyName")
    optional = (
        Alternative.of_presence(f"a package defines {symbol}", [symbol])
        for symbol in sorted(restored.symbols - symbols - {"DEBUG"})
    )
    files, generated = _sources(items["compile"], evaluation), _generated_sources(evaluation)
    recipes = recipes_of(evaluation, (*files, *generated))
    return Build(
        framework=framework,
        symbols=symbols,
        usings=tuple(sorted(set(map(_using, items["using"])))),
        files=(*files, *filter(is_razor, dict(recipes))),
        generated=(*generated, *restored.sources, *filterfalse(is_razor, dict(recipes))),
        recipes=recipes,
        references=_projects(items["projectreference"], evaluation),
        assemblies=tuple(sorted({*_hinted(items["reference"], evaluation), *restored.assemblies})),
        stubs=tuple(restored.stubs),
        runtime_assemblies=tuple(restored.runtime_assemblies),
        outputs=_outputs(evaluation),
        is_test=_is_test(evaluation, items["reference"]),
        assembly="" if UNKNOWN in assembly else assembly,
        variation=Variation(alternatives=tuple(optional), has_unknown_symbols=not are_known),
        dependencies=dependencies_of(evaluation),
    )


def names_in(text: str) -> list[str]:
    """The entries of a list that could be evaluated."""
    return [part for part in re.split(r"[;,\s]+", text) if part and UNKNOWN not in part]


def framework_of(evaluation: Evaluation) -> str:
    if evaluation.get("TargetFramework"):
        return next(iter(names_in(evaluation.get("TargetFramework"))), "").lower()
    if evaluation.get("TargetPlatformIdentifier").upper() == "UAP":
        return "uap10.0"
    version = evaluation.get("TargetFrameworkVersion").lower().removeprefix("v")
    is_desktop = evaluation.get("TargetFrameworkIdentifier") in ("", ".NETFramework")
    is_stated = version and UNKNOWN not in version
    return "net" + version.replace(".", "") if is_stated and is_desktop else ""


def _own_symbols(evaluation: Evaluation) -> tuple[frozenset[str], bool]:
    """Also says whether they are all that there are."""
    constants = evaluation.get("DefineConstants")
    symbols = frozenset(filter(str.isidentifier, names_in(constants)))
    if evaluation.is_set("DisableDiagnosticTracing"):
        symbols -= {"TRACE"}
    sdks = names_in(evaluation.get("ProjectSdks"))
    are_known = not evaluation.lacks_import and all(sdk.startswith(_KNOWN_SDKS) for sdk in sdks)
    for name in ("DefineConstants", "TargetFramework", "CompilerResponseFile"):
        if any(mark in evaluation.get(name) for mark in (UNKNOWN, "@(", "%(")):
            _note(evaluation, f"cannot evaluate part of {name}, so any symbol may be defined")
            are_known = False
    scope = evaluation.scope
    for written in evaluation.get("CompilerResponseFile").split(";"):
        if written.strip() and UNKNOWN not in written:
            path = join(scope.folder, written)
            try:
                symbols |= defined_symbols(scope.disk.find(path) or path, scope.disk)
            except InputError as error:
                evaluation.notices.add(Notice(path, cause_of(error, path)))
                are_known = False
    return symbols, are_known


def _sources(items: Sequence[Item], evaluation: Evaluation) -> tuple[str, ...]:
    found = {item.value: evaluation.scope.disk.find(item.path) for item in items}
    return _existing(found, "source file", evaluation, unread=True)


def _generated_sources(evaluation: Evaluation) -> tuple[str, ...]:
    """Those that the last Release build left, or else the last Debug one."""
    scope, release = evaluation.scope, evaluation.get("IntermediateOutputPath")
    for written in (release, _LAST_RELEASE.sub("Debug", release)):
        folder = join(scope.folder, written)
        files = (
            () if is_within(scope.folder, folder) else scope.disk.expand(join(folder, "**/*.cs"))
        )
        files = tuple(filterfalse(_RAZOR_OUTPUT.search, files))  # The Razor files are read instead.
        if sources := tuple(file for file in files if not file.lower().endswith(_NOT_SOURCES)):
            return sources
    return ()


def _outputs(evaluation: Evaluation) -> tuple[str, ...]:
    scope = evaluation.scope
    folders = (
        scope.disk.find(join(scope.folder, evaluation.get(name))) for name in _OUTPUT_FOLDERS
    )
    return tuple(folder for folder in folders if folder and not is_within(scope.folder, folder))


def _projects(references: Sequence[Item], evaluation: Evaluation) -> tuple[str, ...]:
    """Leaves out analysers, references that only order the build, and other languages."""
    disk = evaluation.scope.disk
    found = {}
    for item in references:
        if item.metadata.get("referenceoutputassembly", "").lower() != "false":
            path = disk.find(item.path)
            # A file-based app may name a project by its folder.
            inner = disk.listing(path).ending(".csproj") if path else []
            found[item.value] = join(path, inner[0]) if path and len(inner) == 1 else path
    existing = _existing(found, "referenced project", evaluation)
    return tuple(path for path in existing if path.lower().endswith((".csproj", ".cs")))


def _hinted(references: Sequence[Item], evaluation: Evaluation) -> tuple[str, ...]:
    scope = evaluation.scope
    written = (item.metadata.get("hintpath") or item.value for item in references)
    found = {
        path: scope.disk.find(join(scope.folder, path)) for path in written if is_assembly(path)
    }
    return _existing(found, "referenced DLL", evaluation)


def _restored(
    evaluation: Evaluation, framework: str, restored_for: Callable[[str, str], Restored]
) -> Restored:
    scope = evaluation.scope
    folder = join(scope.folder, evaluation.get("MSBuildProjectExtensionsPath"))
    path = scope.disk.find(join(folder, "project.assets.json"))
    if path is None:
        return Restored()
    try:
        restored = restored_for(path, framework)
    except InputError as error:
        evaluation.notices.add(Notice(path, cause_of(error, path)))
        return Restored()
    if restored.missing:
        _note(evaluation, f"restore it again: files are missing from {_listed(restored.missing)}")
    return restored


def _existing(
    found: dict[str, str | None], role: str, evaluation: Evaluation, *, unread: bool = False
) -> tuple[str, ...]:
    """`found` has the path on disk of each that is written."""
    missing = [written for written, path in found.items() if path is None]
    if missing and not evaluation.ran_targets:
        lasts = (re.split(r"[/\\]", written)[-1].replace(UNKNOWN, "?") for written in missing)
        names = list(dict.fromkeys(lasts))
        subject = f"{role}s {_listed(names)} were" if names[1:] else f"{role} {names[0]} was"
        _note(evaluation, f"the {subject} not found", unread)
    return tuple(sorted(set(filter(None, found.values()))))


def _listed(names: Sequence[str]) -> str:
    others = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {others} more" if others > 0 else "")


def _note(evaluation: Evaluation, message: str, unread: bool = False) -> None:
    evaluation.notices.add(Notice(evaluation.scope.file, message, unread))


def _using(item: Item) -> str:
    if alias := item.metadata.get("alias"):
        return f"global using {alias} = {item.value};"
    is_static = item.metadata.get("static", "").lower() == "true"
    return f"global using {'static ' if is_static else ''}{item.value};"


def _is_test(evaluation: Evaluation, references: Sequence[Item]) -> bool:
    if evaluation.get("IsTestProject"):
        return evaluation.is_set("IsTestProject")
    if "mstest.sdk" in evaluation.get("ProjectSdks"):
        return True
    if _TEST_PROJECT_TYPE in evaluation.get("ProjectTypeGuids").lower():
        return True
    packages = evaluate_items(evaluation, ("packagereference",))["packagereference"]
    names = [item.value.partition(",")[0].strip().lower() for item in (*packages, *references)]
    named_so = _TEST_NAME.search(evaluation.get("MSBuildProjectName"))
    return any(
        _TEST_PACKAGE.fullmatch(name) or (named_so and _TEST_FRAMEWORK.match(name))
        for name in names
    )
