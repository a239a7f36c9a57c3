"""Runs recursive code on a stack large enough for the deepest trees that the parser accepts."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar, TypeVarTuple

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")

_STACK_BYTES = 255 * 1024 * 1024  # Windows refuses 256 MiB. Pages are committed only when used.
_RECURSION_LIMIT = 200_000
_POLL_SECONDS = 0.1

_starting = threading.Lock()


class _DeepThread(threading.Thread):
    """A thread with the large stack."""


def run_deep(function: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
    """Returns `function(*arguments)`, or raises what it raises.

    Ctrl-C interrupts the caller at once; the abandoned work does not keep the process alive.
    The recursion limit stays raised, because it is shared with any other call still running.
    """
    if isinstance(threading.current_thread(), _DeepThread):
        return function(*arguments)

    outcome: Future[_Result] = Future()

    def work() -> None:
        try:
            outcome.set_result(function(*arguments))
        except BaseException as error:
            outcome.set_exception(error)

    thread = _DeepThread(target=work, name="purity", daemon=True)
    with _starting:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        usual_size = threading.stack_size(_STACK_BYTES)
        try:
            thread.start()
        finally:
            threading.stack_size(usual_size)
    while thread.is_alive():
        # On Windows, Ctrl-C cannot interrupt a wait that has no timeout.
        thread.join(_POLL_SECONDS)
    return outcome.result()
