"""Finds, reads and links the compiled assemblies that a scan depends on.

A scan has one assembly of each name: the newest, and one with code before one without.
"""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from purity._errors import InputError, Notice
from purity._il.assemblies import Assembly, AssemblyFile, link_assemblies
from purity._metadata import cache
from purity._metadata.images import Image
from purity._pipeline.options import Options, Progress
from purity._pipeline.workers import spread
from purity._symbols.library import base_library
from purity._workspace.frameworks import nearest
from purity._workspace.model import Target, Workspace


class _Found(NamedTuple):
    path: Path
    data: bytes
    cached_as: Path | None


def with_references(workspace: Workspace, paths: Sequence[Path]) -> Workspace:
    """Lets every project use these assemblies, and those in these folders."""
    given = tuple(dll for path in paths for dll in assemblies_at(path))
    projects = (
        replace(
            project,
            assemblies=project.assemblies + given,
            targets=tuple(replace(t, assemblies=t.assemblies + given) for t in project.targets),
        )
        for project in workspace.projects
    )
    return replace(workspace, projects=tuple(projects))


class References:
    def __init__(self, workspace: Workspace, options: Options, progress: Progress) -> None:
        named = (path for project in workspace.projects for path in project.assemblies)
        sources = {path: _implementation_of(path) for path in dict.fromkeys(named)}
        files, self.notices = read_assemblies([*dict.fromkeys(sources.values())], options, progress)
        scanned = {name for each in workspace.projects for name in (each.name, each.path.stem)}
        best: dict[str, AssemblyFile] = {}
        for file in sorted(files.values(), key=lambda each: _merit(each.image), reverse=True):
            if file.image.name not in scanned and not _is_base_library(file.image):
                best.setdefault(file.image.name, file)
        self.assemblies = link_assemblies(best[name] for name in sorted(best))
        by_name = {each.assembly: each for each in self.assemblies}
        self._by_path = {
            path: by_name.get(files[source].image.name)
            for path, source in sources.items()
            if source in files
        }

    def of(self, target: Target) -> list[Assembly]:
        """Those that a compilation can name."""
        return [*filter(None, map(self._by_path.get, target.assemblies))]


def read_assemblies(
    paths: Sequence[Path], options: Options, progress: Progress
) -> tuple[dict[Path, AssemblyFile], list[Notice]]:
    """Those that can be read, and a notice for each of the others."""
    folder = cache.cache_folder() if options.caches else None
    opened = [_open(path, folder) for path in paths]
    notices = [each for each in opened if isinstance(each, Notice)]
    found = [each for each in opened if isinstance(each, _Found)]
    images = {each.path: cache.load(each.cached_as) if each.cached_as else None for each in found}
    missing = [each for each in found if images[each.path] is None]
    results = spread(_read_image, missing, options.jobs)
    for done, (each, result) in enumerate(zip(missing, results, strict=True), 1):
        progress("Reading assemblies", done, len(missing))
        if isinstance(result, Notice):
            notices.append(result)
        else:
            images[each.path] = result
    files = {path: AssemblyFile(image, data) for path, data, _ in found if (image := images[path])}
    return files, notices


def _open(path: Path, folder: Path | None) -> _Found | Notice:
    try:
        data = path.read_bytes()
    except OSError as error:
        return Notice(str(path), f"cannot be read: {error.strerror}")
    return _Found(path, data, folder and folder / hashlib.sha256(data).hexdigest())


def _read_image(found: _Found) -> Image | Notice:
    from purity._metadata.imaging import read_image  # dnfile is slow to import.

    try:
        image = read_image(found.path, found.data)
    except InputError as error:
        return Notice(str(found.path), str(error).removeprefix(f"{found.path}: "))
    if found.cached_as:
        cache.save(found.cached_as, image)
    return image


def assemblies_at(path: Path) -> list[Path]:
    try:
        if not path.is_dir():
            path.stat()
            return [path]
        found = [each for each in path.iterdir() if each.suffix.lower() == ".dll"]
    except OSError as error:
        raise InputError(f"{path}: cannot be referenced: {error.strerror}") from error
    if not found:
        raise InputError(f"{path}: cannot be referenced: no .dll file is directly inside it")
    return sorted(found, key=lambda each: each.name)


def _implementation_of(path: Path) -> Path:
    """A package may keep stubs in `ref/<framework>/`, and the code in `lib/<framework>/`."""
    if path.parent.parent.name == "ref":
        folders = path.parents[2].glob("lib/*")
        twins = {each.name: each / path.name for each in folders if (each / path.name).is_file()}
        if twins:
            return twins[nearest(path.parent.name, sorted(twins))]
    return path


def _merit(image: Image) -> tuple[object, ...]:
    return image.version, not image.is_reference


def _is_base_library(image: Image) -> bool:
    """Whether it is a part of the base library, or a package that backports one."""
    public = image.public_types
    return "System.Object" in public or all(each in base_library().type_names for each in public)
