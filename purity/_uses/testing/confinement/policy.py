"""Tells the runtime's own use of files from the input and output of the code under test.

Whatever would change something is refused on the call's number and flags, which the process
cannot alter while it waits. A path decides only whether a read goes on, and what is reported.
"""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Final, NamedTuple

_READS: Final = {
    **dict.fromkeys(("access", "lstat", "lstat64", "readlink", "stat", "stat64"), 0),
    **dict.fromkeys(("statfs", "statfs64"), 0),
    **dict.fromkeys(("faccessat", "faccessat2", "fstatat64", "newfstatat", "readlinkat"), 1),
    "statx": 1,
}
"""The position of each call's path."""
_OPENS: Final = {"open": 0, "openat": 1}
"""The flags follow the path."""
_WRITING: Final = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_CHANGES: Final = {
    **dict.fromkeys(("chmod", "link", "mkdir", "rename", "rmdir", "truncate", "unlink"), 0),
    **dict.fromkeys(("fchmodat", "linkat", "mkdirat", "renameat", "renameat2", "symlink"), 1),
    **dict.fromkeys(("unlinkat", "utimensat"), 1),
}
_OTHERS: Final = {
    **dict.fromkeys(("clone", "execve", "fork", "vfork"), "start a process"),
    **dict.fromkeys(("kill", "tgkill"), "signal a process"),
    **dict.fromkeys(("socket", "socketpair"), "open a socket"),
}
_SYSTEM: Final = re.compile(
    r"""^$  # The call is about a descriptor.
    | ^/(proc|sys|lib\w*|usr/lib\w*|usr/share|nix/store)(/|$)
    | ^/(etc|usr)$ | ^/dev/u?random$ | ^/etc/(ld[.-]|localtime|timezone|crypto-policies|pki/|ssl/)
    | /(zoneinfo|icudt|glibc-hwcaps|openssl\.cnf) | \.(dll|exe|pdb|so[.\d]*)$""",
    re.VERBOSE,
)
"""What the runtime loads on demand: code, time zones, cultures, and facts about the machine."""
_THREAD_NAME: Final = re.compile(r"/proc/self/task/\d+/comm")


class Ruling(NamedTuple):
    is_allowed: bool
    attempt: str | None = None
    """What the code under test tried, in words that follow "tried to"."""


class Policy:
    def __init__(self, runtime: Path, assemblies: Sequence[Path]) -> None:
        """`runtime` is the folder that .NET is installed in."""
        libraries = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
        self._installed = [runtime, *map(Path, filter(None, libraries))]
        self._folders = {path.parent for given in assemblies for path in (given, given.resolve())}
        self._ancestors = {
            ancestor for folder in (*self._installed, *self._folders) for ancestor in folder.parents
        }

    def rule(self, call: str, arguments: Sequence[int], text_at: Callable[[int], str]) -> Ruling:
        """`text_at` reads a string from the process's memory."""
        position = (_READS | _OPENS | _CHANGES).get(call)
        if position is None:
            return Ruling(False, _OTHERS.get(call, f"make the system call {call}"))
        path = text_at(arguments[position])
        if call in _CHANGES or (call in _OPENS and arguments[position + 1] & _WRITING):
            return Ruling(False, None if _THREAD_NAME.fullmatch(path) else f"change {path}")
        return Ruling(True) if self._is_runtimes(path) else Ruling(False, f"read {path}")

    def _is_runtimes(self, text: str) -> bool:
        path = Path(text)
        # It resolves each folder on the way to an assembly, and seeks a culture's folder beside it.
        is_folder = path in self._ancestors or path in self._folders
        return (
            bool(_SYSTEM.search(text))
            or is_folder
            or (path.parent in self._folders and not path.suffix and not path.is_file())
            or any(map(path.is_relative_to, self._installed))
        )


def only_reads(call: str, arguments: Sequence[int]) -> bool:
    return call in _READS or (call in _OPENS and not arguments[_OPENS[call] + 1] & _WRITING)
