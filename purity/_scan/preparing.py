"""Loads what is at a path, and gives each project and file the settings that govern it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from os.path import isfile, realpath
from pathlib import Path

from purity._base.vocabulary import Declaration, Definition
from purity._project.settings.discovery import FILE_NAME, SettingsTree
from purity._project.settings.model import CheckSettings, Settings
from purity._project.workspace.loader import load_workspace
from purity._project.workspace.model import Workspace
from purity._project.workspace.paths import parent, readable, relative_name
from purity._project.workspace.solution_files import SOLUTION_SUFFIXES
from purity._scan.reading.inputs import read_packs, with_references
from purity._scan.running.options import Options, PackFile, Policy, Region


def folder_of(path: Path) -> Path:
    # Unlike `Path.is_file`, this never raises; the loader says what is wrong with a bad path.
    return path.parent if isfile(path) else path  # noqa: PTH113


def settings_around(
    path: Path, overrides: Settings, rule_codes: Collection[str] = ()
) -> SettingsTree:
    folder = folder_of(path)
    is_solution = folder != path and path.suffix.lower() in SOLUTION_SUFFIXES
    return SettingsTree(folder, overrides, is_solution=is_solution, rule_codes=rule_codes)


def prepare(
    path: Path, overrides: Settings, rule_codes: Collection[str] = ()
) -> tuple[Workspace, Options]:
    """Loads the workspace at a path, and makes its options from the settings.

    With `rule_codes`, a file of settings that names any other rule is refused.
    """
    tree = settings_around(path, overrides, rule_codes)
    top = tree.top
    workspace = load_workspace(
        path, excludes=top.exclude or (), framework=top.framework, choices=tree
    )
    own = {project.name: tree.of_project(str(project.path)) for project in workspace.projects}
    policy = _policy(top, {})
    options = Options(
        definition=policy.definition,
        allowed=policy.allowed,
        declarations=policy.declarations,
        jobs=top.jobs,
        calls=bool(top.calls),
        uses_cache=top.cache is not False,
        packs=_packs(own),
        regions=tuple(_regions(workspace, tree)),
    )
    references = {name: settings.reference or () for name, settings in own.items()}
    return with_references(workspace, references), options


def _policy(settings: Settings, declarers: Mapping[str, str]) -> Policy:
    return Policy(
        settings.definition or Definition.SIDE_EFFECT_FREE,
        frozenset(settings.allow or ()),
        tuple(
            Declaration(pattern, effects, declarers.get(pattern, FILE_NAME))
            for pattern, effects in settings.declare or ()
        ),
    )


def _regions(workspace: Workspace, tree: SettingsTree) -> Iterator[Region]:
    files: dict[tuple[Policy, CheckSettings], set[tuple[str, str]]] = defaultdict(set)
    for project in workspace.projects:
        home = str(project.path)
        names = {str(source.path): source.name for source in project.sources}
        if project.path != workspace.root:
            # A finding may be about the project file itself.
            names[home] = readable(relative_name(home, str(workspace.root)))
        siblings: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for file in names:
            siblings[parent(file), tree.is_excluded(file)].append(file)
        for group in siblings.values():
            settings = tree.of_file(home, group[0])
            policy = _policy(settings, tree.declarers(home, group[0]))
            files[policy, settings.check].update((project.name, names[file]) for file in group)
    files.pop((_policy(tree.top, {}), tree.top.check), None)
    return (Region(policy, check, frozenset(own)) for (policy, check), own in files.items())


def _packs(settings: Mapping[str, Settings]) -> tuple[PackFile, ...]:
    """`settings` are each project's, by its name."""
    users: dict[Path, set[str]] = defaultdict(set)
    spellings: dict[str, Path] = {}
    for project, own in settings.items():
        for path in own.packs or ():
            # Two projects may reach one file by different ways.
            users[spellings.setdefault(realpath(path), path)].add(project)
    return tuple(
        pack if len(projects) == len(settings) else pack._replace(projects=frozenset(projects))
        for pack, projects in zip(read_packs([*users]), users.values(), strict=True)
    )
