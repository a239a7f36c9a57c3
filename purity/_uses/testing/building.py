"""Gets the assemblies to run: the user's own, or else those that the user's `dotnet` builds."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Final

from msgspec import Struct

from purity._base.errors import InputError
from purity._project.workspace.frameworks import Family, parse_framework
from purity._project.workspace.model import Project, Target
from purity._scan.running.options import Progress
from purity._uses.testing.sdk import Sdk, ToolError, run_tool

# Without this word a line is no diagnostic to MSBuild or to a CI system, and needs no escape.
_SEVERITY: Final = re.compile(r"(^|: )\s*(?:fatal )?(?:error|warning) (?:: |(?=\w+: ))")
_AMBIGUOUS: Final = "error CS0104"


class Assembly(Struct, frozen=True):
    path: Path
    project: Path | None = None
    """The project file that it was built from here."""
    sources: tuple[Path, ...] = ()
    """The files of no project that it was compiled from here."""
    usings: tuple[str, ...] = ()
    """The namespaces that those files were given."""


def given_assemblies(paths: Sequence[Path]) -> list[Assembly]:
    for path in paths:
        try:
            with path.open("rb") as file:
                if file.read(2) != b"MZ":
                    raise InputError(f"{path}: is not a .NET assembly")
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    return [Assembly(path.resolve()) for path in paths]


def buildable(projects: Sequence[Project]) -> list[Project]:
    """The listed ones that have a project file. Tests count only if they are all."""
    listed = [each for each in projects if any(source.listed for source in each.sources)]
    subjects = [each for each in listed if not each.is_test] or listed
    return [each for each in subjects if each.path.suffix.lower() == ".csproj"]


def build_projects(
    sdk: Sdk, projects: Sequence[Project], progress: Progress | None
) -> list[Assembly]:
    built: list[Assembly] = []
    for project in projects:
        if progress:
            progress("Building", len(built), len(projects))
        built.append(_build(sdk, project))
    return built


def _is_foreign(target: Target) -> bool:
    framework = parse_framework(target.framework)
    return framework.family not in (Family.CORE, Family.STANDARD) or bool(framework.platform)


def _build(sdk: Sdk, project: Project) -> Assembly:
    """For its newest framework that the runner can load."""
    path, framework = project.path, min(project.targets, key=_is_foreign).framework
    try:
        printed = run_tool(
            *(sdk.dotnet, "build", path, "--configuration", "Release", "--disable-build-servers"),
            *(("--framework", framework) if framework else ()),
            # A library's packages are otherwise left where the runner would not find them.
            *("-property:CopyLocalLockFileAssemblies=true", "-target:Build"),
            "-getProperty:TargetPath",
        )
    except ToolError as error:
        raise _failure(path, error) from error
    built = Path(printed.decode(errors="replace").strip().rpartition("\n")[2])
    if not built.is_file():
        raise InputError(f"{path}: the build left no assembly at {built}; pass --assembly DLL")
    return Assembly(built, project=path)


def compile_files(sdk: Sdk, project: Project, scratch: Path) -> Assembly:
    """For the files that belong to no project. Nothing says whether they have implicit usings."""
    target = project.targets[0]
    try:
        return _compile_with(sdk, target, target.usings, scratch)
    except ToolError as error:
        if _AMBIGUOUS in error.printed:
            with suppress(ToolError):
                return _compile_with(sdk, target, (), scratch)
        raise _failure(project.path, error) from error


def _compile_with(sdk: Sdk, target: Target, usings: Sequence[str], scratch: Path) -> Assembly:
    preamble = scratch / "Usings.cs"
    preamble.write_text("\n".join(usings), encoding="utf-8")
    sources = tuple(source.path for source in target.sources)
    options = ("-optimize", "-unsafe", "-warn:0", "-debug:embedded")
    built = sdk.compile_library(
        (preamble, *sources),
        scratch / "Code.dll",
        references=target.assemblies,
        options=(*options, *(f"-define:{symbol}" for symbol in target.symbols)),
    )
    namespaces = tuple(re.findall(r"using ([\w.]+);", "".join(usings)))
    return Assembly(built, sources=sources, usings=namespaces)


def _failure(path: Path, error: ToolError) -> InputError:
    lines = (error.printed or str(error)).splitlines()
    errors = [line for line in dict.fromkeys(lines) if re.search(r"\berror\b", line)] or lines
    errors = [_SEVERITY.sub(r"\1", line, count=1) for line in errors]
    more = [f"... and {len(errors) - 20} more"] if errors[20:] else []
    advice = "Fix it, or build it yourself and pass --assembly DLL."
    return InputError("\n".join((f"{path}: the build failed:", *errors[:20], *more, advice)))
