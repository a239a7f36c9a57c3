"""Answers the system calls that the filter holds, and notes those that it refuses."""

import ctypes
import errno
import os
import select
import socket
import struct
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Final

from purity._uses.testing.confinement import launcher
from purity._uses.testing.confinement.policy import Policy, Ruling, only_reads

if sys.platform == "linux":
    from fcntl import ioctl

# From linux/seccomp.h.
_NOTIFICATION: Final = struct.Struct("=QI4xiI8x6Q")
_RESPONSE: Final = struct.Struct("=QqiI")
_RECEIVE: Final = 0xC0502100
_SEND: Final = 0xC0182101
_CONTINUE: Final = 1
_LONGEST_PATH: Final = 4096


class Supervisor:
    """Serves one process. If it stops, the kernel fails every call that the filter holds."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._ours, self._theirs = socket.socketpair()
        self._has_launched = False
        self.is_starting = True
        """Until the runtime is up it may read anything. No code under test has run by then."""
        self.attempts: list[str] = []
        self.on_attempt: Callable[[], None] = lambda: None
        """Is called while the process is still held at the call that is refused."""

    @property
    def descriptor(self) -> int:
        """The one that the process must inherit."""
        return self._theirs.fileno()

    def command(self, program: Sequence[str | Path]) -> list[str | Path]:
        return [sys.executable, "-I", "-S", launcher.__file__, str(self.descriptor), *program]

    def attach(self) -> None:
        """Call it once the process has been started. One that gets no filter exits."""
        self._theirs.close()
        with self._ours:
            _, listeners, _, _ = socket.recv_fds(self._ours, 1, 1)
        for listener in listeners:
            threading.Thread(target=self._serve, args=(listener,), daemon=True).start()

    def _serve(self, listener: int) -> None:
        waiting = select.poll()
        waiting.register(listener, select.POLLIN)
        try:
            while waiting.poll()[0][1] != select.POLLHUP:
                # The caller may be interrupted or killed at any point.
                with suppress(FileNotFoundError, InterruptedError):
                    self._answer(listener)
        finally:
            os.close(listener)

    def _answer(self, listener: int) -> None:
        notification = bytearray(_NOTIFICATION.size)
        ioctl(listener, _RECEIVE, notification)
        cookie, thread, number, architecture, *arguments = _NOTIFICATION.unpack(notification)
        is_allowed, attempt = self._rule(_name_of(architecture, number), arguments, thread)
        if attempt:
            self.attempts.append(attempt)
            self.on_attempt()
        error, flags = (0, _CONTINUE) if is_allowed else (-errno.EACCES, 0)
        ioctl(listener, _SEND, bytearray(_RESPONSE.pack(cookie, 0, error, flags)))

    def _rule(self, call: str, arguments: Sequence[int], thread: int) -> Ruling:
        if call == "execve" and not self._has_launched:
            self._has_launched = True
            return Ruling(True)
        if self.is_starting:
            return Ruling(only_reads(call, arguments))
        return self._policy.rule(call, arguments, partial(_text_at, thread))


@cache
def _name_of(architecture: int, number: int) -> str:
    resolve = ctypes.CDLL(launcher.LIBSECCOMP).seccomp_syscall_resolve_num_arch
    resolve.restype = ctypes.c_char_p
    name: bytes | None = resolve(ctypes.c_uint32(architecture), number)
    return name.decode() if name else str(number)


def _text_at(thread: int, address: int) -> str:
    try:
        with Path(f"/proc/{thread}/mem").open("rb", buffering=0) as memory:
            text = os.pread(memory.fileno(), _LONGEST_PATH, address)
    except (OSError, OverflowError):
        return "a file"
    return text.partition(b"\0")[0].decode(errors="replace")
