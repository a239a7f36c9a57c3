"""The joblib backend that the analysis runs on.

Starting an interpreter and importing the analyser takes as long as scanning a small library does.
So where it is safe the workers are forked, and inherit both the code and their common input.
joblib's own forking backend cannot yield results as they come, and hangs if a worker is killed.
Elsewhere loky starts them, since the standard library would run a calling script again in each.
loky's executor is not used: it takes the symbols that a worker gathers for a leak, and replaces it.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Any, Final, TypeVar

from joblib import Parallel, ParallelBackendBase, cpu_count, delayed
from joblib.externals.loky.backend import get_context

from purity._base.deep_stack import run_deep
from purity._scan.running.exhaustion import worker_died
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
    workers, done = min(jobs or cpu_count(), len(pieces)), 0
    if workers > 1 and not multiprocessing.current_process().daemon:
        pool = _Pool(work)
        try:
            try:
                run = Parallel(workers, pool, return_as="generator", pre_dispatch="4*n_jobs")
                for result in run(delayed(_do)(piece) for piece in pieces):
                    done += 1
                    yield result
            except BrokenExecutor:
                if pool.is_interrupted:
                    raise
                for result in pool.one_by_one(pieces[done:], file_of):
                    done += 1
                    yield result
        except (BrokenExecutor, OSError, NotImplementedError):
            if pool.is_interrupted:
                raise
    yield from map(work, pieces[done:])


class _Pool(ParallelBackendBase):  # type: ignore[misc]
    supports_retrieve_callback = True

    def __init__(self, work: Callable[[Any], Any]) -> None:
        super().__init__()
        self.is_interrupted = False
        self._work = work
        self._executor: Executor | None = None
        self._strangers: set[BaseProcess] = set()

    def effective_n_jobs(self, n_jobs: int) -> int:
        return n_jobs

    def configure(self, n_jobs: int, **_: object) -> int:
        self._strangers = {*multiprocessing.active_children()}
        STOPPERS.add(self._interrupt)
        context = multiprocessing.get_context("fork") if _can_fork() else get_context("loky")
        self._executor = ProcessPoolExecutor(n_jobs, context, _start, (self._work, os.getpid()))
        return n_jobs

    def submit(
        self, func: Callable[[], _Result], callback: Callable[[Future[_Result]], None]
    ) -> Future[_Result]:
        assert self._executor
        with _interrupts_held():
            future = self._executor.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future[_Result]) -> _Result:
        return future.result()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        self._kill()

    def terminate(self) -> None:
        if self._executor:
            self._executor.shutdown()
        STOPPERS.discard(self._interrupt)

    def one_by_one(
        self, pieces: Sequence[_Piece], file_of: Callable[[_Piece], str] | None
    ) -> Iterator[Any]:
        """In a single new worker, so that it is known which piece kills it."""
        self.configure(1)
        try:
            self._outcome(int)  # A worker that cannot even start is no piece's fault.
            for piece in pieces:
                try:
                    yield self._outcome(partial(_do, piece))
                except BrokenExecutor:
                    if self.is_interrupted:
                        raise
                    raise worker_died(file_of(piece) if file_of else None) from None
        finally:
            self._kill()
            self.terminate()

    def _outcome(self, task: Callable[[], _Result]) -> _Result:
        return self.submit(task, lambda _future: None).result()

    def _interrupt(self) -> None:
        self.is_interrupted = True
        self._kill()

    def _kill(self) -> None:
        for process in {*multiprocessing.active_children()} - self._strangers:
            process.terminate()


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


def _do(piece: object) -> object:
    return run_deep(_work, piece)
