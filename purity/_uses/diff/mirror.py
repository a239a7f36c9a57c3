"""Lays a revision out in a temporary folder, as the working tree would be with its edits undone.

Only what differs is written, and the rest is links to the working tree. So the revision has the
same restored packages, generated files and large assets, at no cost. The mirror repeats the whole
path from the top of the disk, so what lies above the repository or beside it is found as well.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

from purity._base.errors import InputError, Notice
from purity._project.workspace.paths import readable, relative_name
from purity._uses.diff.git import Repository


class _Link(NamedTuple):
    target: str


_Replacement: TypeAlias = bytes | _Link | None
"""What a revision has in place of the working tree's file. `None` is nothing."""


class Mirror:
    def __init__(self, home: Path, repository: Repository, commit: str, folder: Path) -> None:
        """Fills `home`, which is empty. `folder` is the one that will be scanned, resolved."""
        self.home = home
        self.notices: list[Notice] = []
        """The submodules whose part of the revision is not at hand."""
        self._top, self._scanned = repository.top, folder
        self._replacements = dict(self._differences(repository, commit))
        self._entries: dict[Path, set[str]] = {}
        """The folders that cannot be links, each with the names that the revision may add."""
        self._open(folder)
        for path, replacement in self._replacements.items():
            self._open(path.parent).add(path.name)
            # A scan passes over a link to what it has seen, so that must be told in the mirror too.
            if isinstance(replacement, _Link) and path.is_dir():
                self._open(path.resolve())
        try:
            self._fill(Path(folder.anchor), is_new=False)
        except OSError as error:
            raise InputError(f"{error.filename}: cannot be written: {error.strerror}") from error

    def image_of(self, path: Path) -> Path:
        return self.home / path.relative_to(path.anchor)

    def _differences(
        self, repository: Repository, commit: str
    ) -> Iterator[tuple[Path, _Replacement]]:
        entries, changed = repository.entries(commit), repository.paths_changed_since(commit)
        yield from ((repository.top / name, None) for name in changed - entries.keys())
        # The working tree's own link would lead to the working tree's version of its target.
        files = {
            name: entry
            for name, entry in entries.items()
            if entry.is_link or (name in changed and not entry.is_submodule)
        }
        contents = repository.contents([entry.id for entry in files.values()])
        for (name, entry), data in zip(files.items(), contents, strict=True):
            yield repository.top / name, _Link(os.fsdecode(data)) if entry.is_link else data
        for name, entry in entries.items():
            if entry.is_submodule and os.path.lexists(repository.top / name / ".git"):
                yield from self._in_submodule(Repository(repository.top / name), entry.id)

    def _in_submodule(
        self, submodule: Repository, commit: str
    ) -> Iterator[tuple[Path, _Replacement]]:
        if submodule.commit(commit):
            yield from self._differences(submodule, commit)
        else:
            name = readable(relative_name(str(submodule.top), str(self._scanned)))
            message = (
                f"the submodule was not compared, since it lacks the commit {commit}; fetch it"
            )
            self.notices.append(Notice(name, message, unread=True))

    def _open(self, folder: Path) -> set[str]:
        if folder not in self._entries:
            self._entries[folder] = set()
            if folder.parent != folder:
                self._open(folder.parent).add(folder.name)
        return self._entries[folder]

    def _fill(self, folder: Path, *, is_new: bool) -> None:
        """`is_new` says that the working tree has the folder and the revision does not."""
        names = self._entries.get(folder, set()) - {os.pardir}
        if not is_new:
            with suppress(OSError):  # Only the revision has it, or it can only be passed through.
                names |= {path.name for path in folder.iterdir()}
        for name in sorted(names):
            path = folder / name
            image, replacement = self.image_of(path), self._replacements.get(path)
            if isinstance(replacement, _Link):
                self._link(image, replacement.target, path)
            elif replacement is not None:
                with image.open("xb") as file:  # Never through a link.
                    file.write(replacement)
            elif path in self._entries:
                # Where case is ignored, two spellings of a name are one folder.
                image.mkdir(exist_ok=not image.is_symlink())
                self._fill(path, is_new=is_new or path in self._replacements)
            elif path not in self._replacements:
                self._link(image, str(path), path)

    def _link(self, image: Path, target: str, path: Path) -> None:
        """Windows lets few users make links. There, what is in the repository is copied."""
        try:
            image.symlink_to(target, target_is_directory=os.path.isdir(path))  # noqa: PTH112
        except OSError:
            if os.path.lexists(image) or not path.is_relative_to(self._top):
                return
            if path.is_file():
                shutil.copyfile(path, image)
            elif path.is_dir() and not path.is_symlink():
                image.mkdir()
                if path.name not in (".git", "node_modules"):
                    self._fill(path, is_new=False)
