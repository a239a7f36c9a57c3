"""Puts itself under the filter, and becomes the given program: `launcher.py SOCKET PROGRAM ...`.

The filter lets through only system calls that stay within the process. The kernel holds any other
until the supervisor answers, over a descriptor that is sent to it through the socket.

It is run as a script, and imports none of purity, so that it starts quickly.
"""

import ctypes
import errno
import os
import socket
import sys
from collections.abc import Iterator
from typing import Final

LIBSECCOMP: Final = "libseccomp.so.2"

_HARMLESS: Final = """
    brk get_mempolicy madvise mbind membarrier memfd_create mincore mlock mlock2 mmap mmap2 mprotect
    mremap msync munlock munmap cacheflush

    arch_prctl exit exit_group futex futex_time64 prctl restart_syscall rseq sched_get_priority_max
    sched_get_priority_min sched_getaffinity sched_getparam sched_getscheduler sched_setaffinity
    sched_setscheduler sched_yield set_robust_list set_tid_address set_tls

    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack sigreturn

    clock_getres clock_gettime clock_gettime64 clock_nanosleep clock_nanosleep_time64 gettimeofday
    nanosleep time times

    getcpu getcwd getegid geteuid getgid getgroups getpgrp getpid getppid getpriority getrandom
    getrlimit getrusage getsid gettid getuid sysinfo ugetrlimit uname

    _llseek close dup dup2 dup3 epoll_create1 epoll_ctl epoll_pwait epoll_wait eventfd2 fadvise64
    fcntl fcntl64 flock fstat fstat64 fstatfs fstatfs64 ftruncate ftruncate64 getdents64 lseek pipe
    pipe2 poll ppoll pread64 preadv pwrite64 read readv write writev
"""
"""The last group needs a descriptor, and no file can be opened for writing."""

_ALLOW: Final = 0x7FFF0000
_ASK: Final = 0x7FC00000
_FAIL: Final = 0x00050000
_MASKED_EQUAL: Final = 7
_ALL_BITS: Final = 0xFFFFFFFF
_CLONE_THREAD: Final = 0x10000


class _Condition(ctypes.Structure):
    """libseccomp's `scmp_arg_cmp`."""

    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("mask", ctypes.c_uint64),
        ("value", ctypes.c_uint64),
    )


def _rules(channel: int) -> Iterator[tuple[str, int, _Condition | None]]:
    def first_is(value: int, mask: int = _ALL_BITS) -> _Condition:
        return _Condition(0, _MASKED_EQUAL, mask, value)

    yield from ((call, _ALLOW, None) for call in _HARMLESS.split())
    yield "clone", _ALLOW, first_is(_CLONE_THREAD, mask=_CLONE_THREAD)
    # A filter cannot see its flags. The C library falls back on `clone`.
    yield "clone3", _FAIL | errno.ENOSYS, None
    # The runtime asks whether its streams are terminals.
    yield "ioctl", _FAIL | errno.ENOTTY, None
    yield "kill", _ALLOW, first_is(os.getpid())
    yield "tgkill", _ALLOW, first_is(os.getpid())
    yield "prlimit64", _ALLOW, first_is(0)
    yield "sendmsg", _ALLOW, first_is(channel)


def _load_filter(channel: int) -> int:
    """Returns the descriptor on which the held calls arrive."""
    library = ctypes.CDLL(LIBSECCOMP)
    library.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.seccomp_init(ctypes.c_uint32(_ASK)))
    if not context:
        raise OSError("the kernel or libseccomp is too old")
    for call, action, condition in _rules(channel):
        # A negative number stands for a call that this architecture lacks.
        if (number := library.seccomp_syscall_resolve_name(call.encode())) >= 0:
            conditions = (1, ctypes.byref(condition)) if condition else (0, None)
            _checked(library.seccomp_rule_add_array(context, action, number, *conditions))
    _checked(library.seccomp_load(context))
    return _checked(library.seccomp_notify_fd(context))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(f"seccomp failed: {os.strerror(-result)}")
    return result


def _main(descriptor: str, *command: str) -> None:
    channel = socket.socket(fileno=int(descriptor))
    channel.set_inheritable(False)
    try:
        socket.send_fds(channel, [b"\0"], [_load_filter(channel.fileno())])
        os.execv(command[0], command)
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _main(*sys.argv[1:])
