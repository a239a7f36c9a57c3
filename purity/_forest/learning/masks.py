"""Chooses what to remove, in the ways that code goes missing from real projects.

A mask is applied before anything is read, so what it removes is as absent as if it were deleted.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from purity._forest.learning.excerpt import (
    has_global_usings,
    paths_in,
    type_named_by,
    users_of_types,
)
from purity._project.workspace.model import Project, Source, Workspace

_MISSING_SHARE = 0.2
"""The most of the files that one mask of folders removes."""


class Mask(Struct, frozen=True):
    kind: str
    """`folders`, `project` or `packs`."""
    paths: frozenset[Path] = frozenset()
    """The files and folders that are gone, with any projects in them."""
    packs: frozenset[str] = frozenset()

    def applied_to(self, workspace: Workspace) -> Workspace:
        def is_gone(path: Path) -> bool:
            return path in self.paths or not self.paths.isdisjoint(path.parents)

        def present(sources: Sequence[Source]) -> tuple[Source, ...]:
            return tuple(source for source in sources if not is_gone(source.path))

        kept = {project.name for project in workspace.projects if not is_gone(project.path)}

        def reduced(project: Project) -> Project:
            targets = tuple(
                replace(
                    target,
                    sources=present(target.sources),
                    references=tuple(filter(kept.__contains__, target.references)),
                )
                for target in project.targets
            )
            references = tuple(filter(kept.__contains__, project.references))
            return replace(
                project, sources=present(project.sources), references=references, targets=targets
            )

        projects = (reduced(project) for project in workspace.projects if project.name in kept)
        return replace(workspace, projects=tuple(projects))


def draw_masks(
    workspace: Workspace, packs: Mapping[str, Sequence[str]], count: int, random: Random
) -> Iterator[Mask]:
    """So many masks of folders, one of a project, and two of packs, as far as there are any.

    `packs` are those in use, each with those that it needs.
    """
    files = sorted(paths_in(workspace.projects), key=Path.as_posix)
    uses = partial(_uses, users=users_of_types(files))
    parts = _parts(files, largest=int(len(files) * _MISSING_SHARE), root=workspace.root)
    dealt = [*_dealt([(part, uses(part.files)) for part in parts], count, len(files), random)]
    yield from dealt
    referenced = {name for project in workspace.projects for name in project.references}
    libraries = [project for project in workspace.projects if project.name in referenced]
    if libraries:
        library = max(libraries, key=lambda project: uses(paths_in([project])))
        if Mask("folders", frozenset([library.path.parent])) not in dealt:
            yield Mask("project", frozenset([library.path]))
    outermost = frozenset(packs).difference(*packs.values())
    for names in dict.fromkeys((outermost, frozenset(packs))):
        if names:
            yield Mask("packs", packs=names)


class _Part(NamedTuple):
    """What goes missing as one."""

    paths: list[Path]
    files: list[Path]


def _parts(files: Sequence[Path], largest: int, root: Path) -> list[_Part]:
    """The outermost folders that are small enough.

    The files that lie directly in a larger folder go missing a type at a time.
    """
    sizes = Counter(folder for file in files for folder in file.parents)
    folders: defaultdict[Path, list[Path]] = defaultdict(list)
    types: defaultdict[tuple[Path, str], list[Path]] = defaultdict(list)
    for file in files:
        inside = (folder for folder in reversed(file.parents) if not root.is_relative_to(folder))
        if folder := next((folder for folder in inside if sizes[folder] <= largest), None):
            folders[folder].append(file)
        elif not has_global_usings(file):
            types[file.parent, type_named_by(file)].append(file)
    whole = (_Part([folder], inside) for folder, inside in folders.items())
    return [*whole, *(_Part(paths, paths) for paths in types.values())]


def _uses(files: Collection[Path], users: Mapping[str, set[Path]]) -> int:
    """How often other files name the types of these."""
    own = set(files)
    return sum(len(users[name] - own) for name in set(map(type_named_by, files)))


def _dealt(
    parts: Sequence[tuple[_Part, int]], count: int, files: int, random: Random
) -> Iterator[Mask]:
    """Deals parts to masks until they are full. The more that one is used, the sooner it comes."""
    turns = (
        (random.expovariate(uses / len(part.files)), part, uses) for part, uses in parts if uses
    )
    dealt: list[set[Path]] = [set() for _ in range(count)]
    sizes, loads = [0] * count, [0] * count
    for _, part, uses in sorted(turns):
        room = max(1, files * _MISSING_SHARE) - len(part.files)
        if with_room := [mask for mask in range(count) if sizes[mask] <= room]:
            mask = min(with_room, key=loads.__getitem__)
            dealt[mask].update(part.paths)
            sizes[mask] += len(part.files)
            loads[mask] += uses
    return (Mask("folders", frozenset(paths)) for paths in dealt if paths)
