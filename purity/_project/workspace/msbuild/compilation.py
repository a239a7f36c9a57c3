"""Reads from an evaluated project what the compiler is given."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import filterfalse

from purity._base.errors import InputError, Notice
from purity._base.recipes import is_razor
from purity._project.workspace.builds import Build, Properties
from purity._project.workspace.frameworks import DEFAULT_FRAMEWORK, implicit_symbols
from purity._project.workspace.model import Alternative, Variation
from purity._project.workspace.msbuild.dependencies import dependencies_of
from purity._project.workspace.msbuild.generation import recipes_of
from purity._project.workspace.msbuild.items import Item, evaluate_items
from purity._project.workspace.msbuild.options import language_of, response_options
from purity._project.workspace.msbuild.properties import Evaluation
from purity._project.workspace.msbuild.unknowns import UNKNOWN
from purity._project.workspace.packages import Restored, is_assembly
from purity._project.workspace.paths import folded, is_within, join
from purity._project.workspace.response_files import CompilerOptions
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
_IMPOSING = (
    "setconfiguration",
    "setplatform",
    "settargetframework",
    "properties",
    "additionalproperties",
)
"""The metadata by which a reference sets the properties of its project. The last wins."""

_Reference = tuple[str, Item]
"""The path of a project or a DLL, and the item that asks for it."""


def build_of(
    evaluation: Evaluation, restored_for: Callable[[str, str], Restored], *, reads_symbols: bool
) -> Build:
    """Without `reads_symbols`, the project's own are left unknown, and decide nothing."""
    items = evaluate_items(evaluation, ("compile", "projectreference", "reference", "using"))
    framework = framework_of(evaluation)
    options, are_whole = response_options(evaluation)
    language = language_of(evaluation, options)
    symbols, are_known = _own_symbols(evaluation) if reads_symbols else (frozenset[str](), False)
    symbols, are_known = symbols | options.symbols, are_known and are_whole
    items["compile"] += _given_sources(options, evaluation)
    items["reference"] += _given_references(options, evaluation)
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
    projects = _projects(items["projectreference"], evaluation)
    hinted = _hinted(items["reference"], evaluation)
    packaged = _packaged(restored.assemblies, evaluation)
    return Build(
        framework=framework,
        symbols=symbols,
        usings=tuple(sorted(set(map(_using, items["using"])))),
        files=(*files, *filter(is_razor, dict(recipes))),
        generated=(*generated, *restored.sources, *filterfalse(is_razor, dict(recipes))),
        recipes=recipes,
        references=tuple(sorted(dict(projects))),
        assemblies=tuple(sorted({*dict(hinted), *restored.assemblies})),
        stubs=tuple(restored.stubs),
        runtime_assemblies=tuple(restored.runtime_assemblies),
        outputs=_outputs(evaluation),
        is_test=_is_test(evaluation, items["reference"]),
        assembly="" if UNKNOWN in assembly else assembly,
        variation=Variation(alternatives=tuple(optional), has_unknown_symbols=not are_known),
        dependencies=dependencies_of(evaluation),
        language=language,
        aliases=_aliases((*projects, *hinted, *packaged)),
        imposed=tuple((path, given) for path, item in projects if (given := _imposed(item))),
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
    return symbols, are_known


def _sources(items: Sequence[Item], evaluation: Evaluation) -> tuple[str, ...]:
    found = {item.value: evaluation.scope.disk.find(item.path) for item in items}
    return _existing(found, "source file", evaluation, unread=True)


def _generated_sources(evaluation: Evaluation) -> tuple[str, ...]:
    """The generated sources that the last Release build left, or else the last Debug one."""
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


def _given_sources(options: CompilerOptions, evaluation: Evaluation) -> Iterator[Item]:
    """The compiler runs in the project's folder, wherever the response file is."""
    scope = evaluation.scope
    for written in options.sources:
        path = join(scope.folder, written)
        yield from (Item(file, file, {}) for file in scope.disk.expand(path) or (path,))


def _given_references(options: CompilerOptions, evaluation: Evaluation) -> Iterator[Item]:
    for written in options.references:
        alias, _, path = written.rpartition("=")
        yield Item(path, join(evaluation.scope.folder, path), {"aliases": alias})


def _projects(references: Sequence[Item], evaluation: Evaluation) -> list[_Reference]:
    """Leaves out analysers, references that only order the build, and other languages."""
    disk = evaluation.scope.disk
    found = []
    for item in references:
        if item.metadata.get("referenceoutputassembly", "").lower() != "false":
            path = disk.find(item.path)
            # A file-based app may name a project by its folder.
            inner = disk.listing(path).ending(".csproj") if path else []
            found.append((join(path, inner[0]) if path and len(inner) == 1 else path, item))
    paths = {item.value: path for path, item in found}
    _existing(paths, "referenced project", evaluation, unread=True)
    return [
        (path, item) for path, item in found if path and path.lower().endswith((".csproj", ".cs"))
    ]


def _hinted(references: Sequence[Item], evaluation: Evaluation) -> list[_Reference]:
    scope = evaluation.scope
    written = [(item.metadata.get("hintpath") or item.value, item) for item in references]
    found = {
        name: scope.disk.find(join(scope.folder, name)) for name, _ in written if is_assembly(name)
    }
    _existing(found, "referenced DLL", evaluation)
    return [(path, item) for name, item in written if (path := found.get(name))]


def _packaged(assemblies: Collection[str], evaluation: Evaluation) -> Iterator[_Reference]:
    """The DLLs of the packages that have aliases. NuGet names a package's folder after it."""
    kind = "packagereference"
    for item in evaluate_items(evaluation, (kind,))[kind] if assemblies else ():
        if item.metadata.get("aliases"):
            folder = f"/{item.value.lower()}/"
            yield from ((path, item) for path in assemblies if folder in folded(path))


def _aliases(references: Iterable[_Reference]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    found: dict[str, set[str]] = {}
    for path, item in references:
        written = names_in(item.metadata.get("aliases", ""))
        found.setdefault(path, set()).update(written or ["global"])
    return tuple(
        (path, tuple(sorted(found[path]))) for path in sorted(found) if found[path] != {"global"}
    )


def _imposed(reference: Item) -> Properties:
    written = ";".join(reference.metadata.get(name, "") for name in _IMPOSING)
    pairs = (part.partition("=") for part in written.split(";") if "=" in part)
    return tuple({name.strip().lower(): value.strip() for name, _, value in pairs}.items())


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
