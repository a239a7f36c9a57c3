"""Asks Roslyn about the projects that `load_workspace` finds.

Every project is compiled against the SDK's own base library, whichever framework it targets.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from purity._project.workspace.frameworks import newest_first
from purity._project.workspace.loader import load_workspace
from purity._project.workspace.model import Workspace
from purity._uses.testing.sdk import Sdk, run_tool

FORMAT = 1
LIBRARIES = ("Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll")


class Method(Struct, frozen=True, rename="camel"):
    id: str
    file: str
    line: int
    calls: tuple[str, ...]
    initializer_calls: tuple[str, ...] = ()
    """Calls in the arguments of `: base(...)` or `: this(...)`."""
    unbound: int = 0
    """How many written calls did not bind."""


class Answers(Struct, frozen=True):
    format: int
    framework: str | None
    methods: tuple[Method, ...]


class _Source(Struct):
    path: str
    name: str
    listed: bool


class _Project(Struct):
    name: str
    sources: list[_Source]
    symbols: list[str]
    preamble: str
    references: list[str]
    assemblies: list[str]


class _Request(Struct, rename="camel"):
    base_library: list[str]
    projects: list[_Project]


def ask_roslyn(sdk: Sdk, path: Path, framework: str | None = None) -> Answers:
    """List the methods under `path`, for `framework` or else the newest that it targets."""
    framework = framework or _newest_framework(load_workspace(path))
    with tempfile.TemporaryDirectory() as scratch:
        output = run_tool(*roslyn_command(sdk, path, framework, Path(scratch)))
    return Answers(FORMAT, framework, msgspec.json.decode(output, type=tuple[Method, ...]))


def roslyn_command(sdk: Sdk, path: Path, framework: str | None, scratch: Path) -> list[str]:
    projects = list(_describe(load_workspace(path, framework=framework)))
    program = sdk.build_tool(Path(__file__).parent, [sdk.roslyn / name for name in LIBRARIES])
    request = scratch / "request.json"
    request.write_bytes(msgspec.json.encode(_Request([*map(str, sdk.base_library)], projects)))
    return [str(sdk.dotnet), str(program), str(request)]


def _newest_framework(workspace: Workspace) -> str | None:
    listed = (p for p in workspace.projects if any(source.listed for source in p.sources))
    return newest_first(project.targets[0].framework for project in listed)[0] or None


def _describe(workspace: Workspace) -> Iterator[_Project]:
    # The workspace does not record friend assemblies; test projects are the usual ones.
    friends = [
        f'[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("{project.name}")]'
        for project in workspace.projects
        if project.is_test
    ]
    reachable: dict[str, set[str]] = {}
    for project in workspace.projects:
        target = project.targets[0]
        indirect = (reachable[name] for name in target.references)
        reachable[project.name] = set(target.references).union(*indirect)
        yield _Project(
            name=project.name,
            sources=[
                _Source(str(source.path), source.name, source.listed)
                for source in target.sources
                if not source.recipe
            ],
            symbols=sorted(target.symbols),
            preamble="\n".join((*target.usings, *friends)),
            references=sorted(reachable[project.name]),
            assemblies=[*map(str, target.assemblies)],
        )
