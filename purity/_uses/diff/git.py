"""Asks git how a revision differs from the working tree. No command here writes anything."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final, NamedTuple, Self

from purity._base.errors import InputError

_LINK: Final = "120000"
_SUBMODULE: Final = "160000"
_WATCHED: Final = "H"
"""The tag in `ls-files -v` of a file without `assume-unchanged` or `skip-worktree`."""
_HOOK_VARIABLES: Final = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
"""Git sets these for a hook. They would lead a submodule's commands to the outer repository."""


class Entry(NamedTuple):
    """What a commit holds at one path."""

    mode: str
    id: str

    @property
    def is_link(self) -> bool:
        return self.mode == _LINK

    @property
    def is_submodule(self) -> bool:
        return self.mode == _SUBMODULE


class Repository(NamedTuple):
    top: Path
    """The top of its working tree."""

    @classmethod
    def around(cls, folder: Path) -> Self:
        """Raises `InputError` if the folder is in none."""
        top = cls(folder)._run("rev-parse", "--show-toplevel").removesuffix(b"\n")
        return cls(Path(os.fsdecode(top)).resolve())

    def commit(self, revision: str) -> str | None:
        """The ID of a revision. `A...B` is where the two parted, and either may be left out."""
        first, dots, second = revision.partition("...")
        if not dots:
            return self._answer(
                "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"
            )
        one, other = self.commit(first or "HEAD"), self.commit(second or "HEAD")
        return one and other and self._answer("merge-base", one, other)

    @property
    def is_shallow(self) -> bool:
        return self._answer("rev-parse", "--is-shallow-repository") == "true"

    def sees_files_in(self, folder: Path) -> bool:
        """Whether any file there is tracked, or is untracked and not ignored."""
        listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return bool(self._rows("--literal-pathspecs", *listing, "--", str(folder)))

    def entries(self, commit: str) -> dict[str, Entry]:
        entries = {}
        for row in self._rows("ls-tree", "-r", "-z", commit):
            heading, _, path = row.partition("\t")
            mode, _, object_id = heading.split()
            entries[path] = Entry(mode, object_id)
        return entries

    def paths_changed_since(self, commit: str) -> set[str]:
        """Untracked files are among them, and ignored ones are not."""
        staged = self._rows("diff-index", "--cached", "--name-only", "-z", commit, "--")
        unstaged = self._rows(
            *("status", "--porcelain", "-z", "--untracked-files=all"),
            *("--no-renames", "--ignore-submodules=all"),
        )
        return {*staged, *(row[3:].removesuffix("/") for row in unstaged), *self._unwatched()}

    def _unwatched(self) -> Iterator[str]:
        """The files whose edits git is told not to look for, less those of a sparse checkout."""
        for row in self._rows("ls-files", "-v", "-z"):
            tag, _, path = row.partition(" ")
            if tag != _WATCHED and os.path.lexists(self.top / path):
                yield path

    def contents(self, ids: Sequence[str]) -> Iterator[bytes]:
        """Each of these blobs, in order."""
        request = "".join(f"{blob}\n" for blob in ids).encode()
        output, start = self._run("cat-file", "--batch", given=request), 0
        for blob in ids:
            end_of_heading = output.index(b"\n", start)
            size = output[start:end_of_heading].split()[-1]
            if not size.isdigit():
                raise InputError(f"{self.top}: git lacks the object {blob}; fetch it")
            start = end_of_heading + 1
            yield output[start : start + int(size)]
            start += int(size) + 1

    def _rows(self, *arguments: str) -> list[str]:
        return [os.fsdecode(row) for row in self._run(*arguments).split(b"\0") if row]

    def _answer(self, *arguments: str) -> str | None:
        """`None` if git has none to give."""
        try:
            return self._run(*arguments).decode().strip()
        except InputError:
            return None

    def _run(self, *arguments: str, given: bytes = b"") -> bytes:
        # Without that option, `status` would write a refreshed index.
        command = ("git", "--no-optional-locks", "-C", str(self.top), *arguments)
        variables = {name: text for name, text in os.environ.items() if name not in _HOOK_VARIABLES}
        try:
            done = subprocess.run(
                command, input=given, capture_output=True, env=variables, check=False
            )
        except OSError as error:
            raise InputError(f"git cannot be run: {error.strerror}") from error
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
            raise InputError(f"{self.top}: git says: {cause}")
        return done.stdout
