"""Reads every file of a workspace once, so that what is analysed is what was digested.

A scan that the cache can answer stops here, so this imports nothing that analyses.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from purity._base.cache.keys import Digest, digest_of, key_of
from purity._base.cache.store import NO_CACHE, Cache
from purity._base.errors import InputError, Notice
from purity._project.workspace.model import Project, Workspace
from purity._project.workspace.paths import readable
from purity._project.workspace.text import CODE_PAGE, cause_of, read_decoded, read_source
from purity._scan.running.options import PackFile


class Content(NamedTuple):
    data: bytes
    digest: Digest
    is_guessed: bool = False
    """Whether it is a source file that was not in Unicode, and so may have been misread."""

    @classmethod
    def of(cls, data: bytes, *, is_guessed: bool = False) -> "Content":
        return cls(data, digest_of(data), is_guessed)


class Inputs(NamedTuple):
    workspace: Workspace
    sources: dict[Path, Content]
    """In UTF-8, however they were saved."""
    assemblies: dict[Path, Content]
    notices: list[Notice]

    @property
    def digest(self) -> Digest:
        files = [(path, each.digest) for path, each in (self.sources | self.assemblies).items()]
        guessed = [path for path, source in self.sources.items() if source.is_guessed]
        return key_of("inputs", self.workspace, files, guessed, self.notices)


def read_inputs(
    workspace: Workspace, cache: Cache = NO_CACHE, known: Mapping[Path, Content] | None = None
) -> Inputs:
    """The sources that are `known` are not read."""
    targets = (target for project in workspace.projects for target in project.targets)
    named = (
        path for target in targets for path in (*target.assemblies, *target.runtime_assemblies)
    )
    assemblies, notices = read_binaries([*dict.fromkeys(named)])
    sources = {}
    names = {each.path: each.name for project in workspace.projects for each in project.sources}
    listed = {s.path for project in workspace.projects for s in project.listed_sources}
    for path, name in names.items():
        content = (known and known.get(path)) or read_content(path, cache)
        if isinstance(content, str):
            notices.append(Notice(name, content, unread=path in listed))
        else:
            sources[path] = content
    return Inputs(workspace, sources, assemblies, notices)


def read_content(path: Path, cache: Cache) -> Content | str:
    """A source file, or else why it cannot be read."""
    try:
        text, encoding = read_decoded(path, cache)
    except InputError as error:
        return cause_of(error, str(path))
    return Content.of(text.encode(), is_guessed=encoding == CODE_PAGE)


def read_binaries(paths: Sequence[Path]) -> tuple[dict[Path, Content], list[Notice]]:
    contents, notices = {}, []
    for path in paths:
        try:
            contents[path] = Content.of(path.read_bytes())
        except OSError as error:
            notices.append(Notice(str(path), f"cannot be read: {error.strerror}"))
    return contents, notices


def read_packs(paths: Sequence[Path]) -> tuple[PackFile, ...]:
    """Reads the user's packs. Each is named after its file's stem."""
    packs: dict[str, PackFile] = {}
    for path in dict.fromkeys(paths):
        if not re.fullmatch(r"[\w.-]+", path.stem):
            raise InputError(f"{path}: a pack's name may have only letters, digits, '.', '_', '-'")
        if path.stem in packs:
            raise InputError(f"{path}: {packs[path.stem].file} has the same name; rename one")
        text = "\n".join(read_source(path).splitlines())
        packs[path.stem] = PackFile(path.stem, readable(str(path)), text)
    return tuple(packs.values())


def with_references(workspace: Workspace, paths: Mapping[str, Sequence[Path]]) -> Workspace:
    """Lets each project, by name, use these assemblies and those in these folders."""
    found = cache(assemblies_at)

    def extended(project: Project) -> Project:
        given = tuple(dll for path in paths[project.name] for dll in found(path))
        targets = (replace(one, assemblies=one.assemblies + given) for one in project.targets)
        return replace(project, assemblies=project.assemblies + given, targets=tuple(targets))

    return replace(workspace, projects=tuple(map(extended, workspace.projects)))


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
