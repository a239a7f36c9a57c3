"""Chooses what to remove, in the ways that code goes missing from real projects.

A mask is applied before anything is read, so what it removes is as absent as if it were deleted.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from purity._forest.learning.excerpt import has_global_usings, paths_in, type_named_by
from purity._project.workspace.model import Project, Source, Workspace

_MOST_PROJECT_MASKS = 2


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
    workspace: Workspace, packs: Mapping[str, Sequence[str]], shares: int, random: Random
) -> Iterator[Mask]:
    """`packs` are those in use, each with those that it needs."""
    masks = (*_folder_masks(workspace, shares, random), *_project_masks(workspace))
    yield from (mask for mask in masks if paths_in(mask.applied_to(workspace).projects))
    outermost = frozenset(packs).difference(*packs.values())
    for names in dict.fromkeys((outermost, frozenset(packs))):
        if names:
            yield Mask("packs", packs=names)


def _folder_masks(workspace: Workspace, shares: int, random: Random) -> Iterator[Mask]:
    """Deals the folders into equal shares, so that each is missing once."""
    files = sorted(paths_in(workspace.projects), key=Path.as_posix)
    parts = _parts(files, largest=len(files) // shares, root=workspace.root)
    random.shuffle(parts)
    dealt: list[set[Path]] = [set() for _ in range(shares)]
    sizes = [0] * shares
    for paths, size in parts:
        share = sizes.index(min(sizes))
        dealt[share].update(paths)
        sizes[share] += size
    return (Mask("folders", frozenset(paths)) for paths in dealt if paths)


def _parts(files: Sequence[Path], largest: int, root: Path) -> list[tuple[list[Path], int]]:
    """The outermost folders that are small enough, each with its number of files.

    The files that lie directly in a larger folder go missing a type at a time.
    """
    sizes = Counter(folder for file in files for folder in file.parents)
    folders: dict[Path, int] = {}
    types: defaultdict[tuple[Path, str], list[Path]] = defaultdict(list)
    for file in files:
        inside = (folder for folder in reversed(file.parents) if not root.is_relative_to(folder))
        if folder := next((folder for folder in inside if sizes[folder] <= largest), None):
            folders[folder] = sizes[folder]
        elif not has_global_usings(file):
            types[file.parent, type_named_by(file)].append(file)
    whole = (([folder], size) for folder, size in folders.items())
    return [*whole, *((paths, len(paths)) for paths in types.values())]


def _project_masks(workspace: Workspace) -> Iterator[Mask]:
    """Each leaves out one of the projects that others use most, as if it were their package."""
    users = Counter(name for project in workspace.projects for name in project.references)
    paths = {project.name: project.path for project in workspace.projects}
    for name, _ in users.most_common(_MOST_PROJECT_MASKS):
        yield Mask("project", frozenset([paths[name]]))
