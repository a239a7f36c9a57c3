"""Runs calls in new interpreters, for where workers cannot be forked.

The standard library's `spawn` would run a calling script again in each, which a script without a
`__main__` guard does not survive. loky's executor takes the symbols that a worker gathers for a
leak, and replaces it.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, Any


class Interpreters(ThreadPoolExecutor):
    """Each thread waits on one interpreter. Calls and results are pickled."""

    def __init__(self, count: int, initializer: Callable[[], None]) -> None:
        super().__init__(count)
        self._greeting = pickle.dumps(initializer)
        self._unclaimed = SimpleQueue[subprocess.Popen[bytes]]()
        self._claimed = threading.local()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._count = count

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if len(self._processes) < self._count:
            self._processes.append(_start())
            self._unclaimed.put(self._processes[-1])
        return super().submit(self._call, partial(fn, *args, **kwargs))

    def kill(self) -> None:
        for process in self._processes:
            process.terminate()

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait, cancel_futures=cancel_futures)
        self.kill()
        for process in self._processes:
            # Leaving it closes its pipes, which fails if a request was cut short.
            with suppress(OSError), process:
                pass

    def _call(self, call: Callable[[], Any]) -> Any:
        if not hasattr(self._claimed, "process"):
            self._claimed.process = self._unclaimed.get()
            self._ask(self._greeting)
        return self._ask(pickle.dumps(call))

    def _ask(self, request: bytes) -> Any:
        process = self._claimed.process
        try:
            process.stdin.write(request)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as cause:
            raise BrokenExecutor("a worker has died") from cause
        if error is not None:
            raise error
        return result


def _start() -> subprocess.Popen[bytes]:
    """In a group of its own, since Ctrl-C is for the parent to act on."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _serve(requests: IO[bytes], replies: IO[bytes]) -> None:
    with suppress(EOFError, BrokenPipeError):
        while True:
            call = pickle.load(requests)
            try:
                reply = pickle.dumps((call(), None))
            except BaseException as error:
                error.add_note(traceback.format_exc())
                reply = pickle.dumps((None, error))
            replies.write(reply)
            replies.flush()


if __name__ == "__main__":
    pipe, sys.stdout = sys.stdout, sys.stderr
    _serve(sys.stdin.buffer, pipe.buffer)
