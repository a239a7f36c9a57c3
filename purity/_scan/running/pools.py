"""The worker processes that the analysis runs on.

Starting an interpreter and importing the analyser takes as long as scanning a small library does.
So where it is safe the workers are forked, and inherit both the code and their common input.
Elsewhere each is a new interpreter.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Final, TypeVar

from purity._base.deep_stack import run_deep
from purity._scan.running.cores import usable_cores
from purity._scan.running.exhaustion import worker_died
from purity._scan.running.interpreters import Interpreters
from purity._scan.running.interrupts import STOPPERS

_Piece = TypeVar("_Piece")
_Result = TypeVar("_Result")

_WATCH_SECONDS: Final = 0.2

_work: Callable[[Any], Any]
"""Set in workers only."""


def in_processes(
    work: Callable[[_Piece], _Result],
    pieces: Sequence[_Piece],
    jobs: int | None,
    file_of: Callable[[_Piece], str] | None,
) -> Iterator[_Result]:
    """If a worker is killed, as for its memory, one more does the rest on its own.

    If workers cannot start, this process does the work.
    """
    workers, done = min(jobs or usable_cores(), len(pieces)), 0
    if workers > 1 and not multiprocessing.current_process().daemon:
        try:
            try:
                with _pool(work, workers) as executor:
                    with _interrupts_held():
                        futures = deque(executor.submit(_do, piece) for piece in pieces)
                    while futures:
                        yield futures.popleft().result()
                        done += 1
            except BrokenExecutor:
                # One piece at a time, so that it is known which kills the worker.
                with _pool(work, 1) as executor:
                    with _interrupts_held():
                        started = executor.submit(int)
                    started.result()  # A worker that cannot even start is no piece's fault.
                    for piece in pieces[done:]:
                        try:
                            result = executor.submit(_do, piece).result()
                        except BrokenExecutor:
                            raise worker_died(file_of(piece) if file_of else None) from None
                        done += 1
                        yield result
        except (BrokenExecutor, OSError, NotImplementedError):
            pass
    yield from map(work, pieces[done:])


@contextmanager
def in_forks(
    work: Callable[[], _Result], jobs: int | None, most: int
) -> Iterator[Iterator[_Result]]:
    """Has forked processes each do some optional work while this one goes on, if they can.

    Gives the results of those that live to finish it.
    """
    workers = min((jobs or usable_cores()) - 1, most)
    if workers < 1 or multiprocessing.current_process().daemon or not _can_fork():
        yield iter(())
        return
    with _pool(lambda _: work(), workers) as executor:
        futures = []
        with suppress(BrokenExecutor, OSError), _interrupts_held():
            futures += [executor.submit(_do, None) for _ in range(workers)]
        yield (future.result() for future in futures if not future.exception())


@contextmanager
def _pool(work: Callable[[Any], Any], workers: int) -> Iterator[Executor]:
    """Ctrl-C ends its workers at once, and is raised in place of whatever that causes."""
    strangers, interrupted = {*multiprocessing.active_children()}, threading.Event()

    start = partial(_start, work, os.getpid())
    executor = (
        ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), start)
        if _can_fork()
        else Interpreters(workers, start)
    )

    def kill() -> None:
        if isinstance(executor, Interpreters):
            executor.kill()
            return
        for process in {*multiprocessing.active_children()} - strangers:
            process.terminate()

    def interrupt() -> None:
        interrupted.set()
        kill()

    with executor:
        STOPPERS.add(interrupt)
        try:
            yield executor
        except BaseException:
            kill()
            if interrupted.is_set():
                raise KeyboardInterrupt from None
            raise
        finally:
            STOPPERS.discard(interrupt)


def _can_fork() -> bool:
    """A lock that another thread holds would stay held in the child. The main one only waits."""
    ours = {threading.main_thread(), threading.current_thread()}
    return sys.platform == "linux" and ours.issuperset(threading.enumerate())


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that starts meanwhile inherits this, and so prints nothing on an early Ctrl-C."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(work: Callable[[Any], Any], parent: int) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()


def _die_with(parent: int) -> None:
    # Windows never gives an orphan another parent, and a launcher may stand between the two.
    while os.name == "nt" or os.getppid() == parent:
        time.sleep(_WATCH_SECONDS)
    os._exit(1)


def _do(piece: object) -> Any:
    return run_deep(_work, piece)
