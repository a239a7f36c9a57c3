"""Runs recursive code on a stack large enough for the deepest trees that the parser accepts."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")

_STACK_BYTES = 255 * 1024 * 1024  # Windows refuses 256 MiB. Pages are committed only when used.
_RECURSION_LIMIT = 200_000
_POLL_SECONDS = 0.1

_lock = threading.Lock()
_limits_replaced: list[int] = []
"""One for each call under way. The limit belongs to the process, so the last to end restores it."""


class _DeepThread(threading.Thread):
    """A thread with the large stack."""


def run_deep(function: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
    """Returns `function(*arguments)`, or raises what it raises.

    Ctrl-C interrupts the caller at once; the abandoned work does not keep the process alive.
    """
    if isinstance(threading.current_thread(), _DeepThread):
        return function(*arguments)

    outcome: Future[_Result] = Future()

    def work() -> None:
        try:
            with _deep_recursion():
                result = function(*arguments)
            outcome.set_result(result)
        except BaseException as error:
            outcome.set_exception(error)

    thread = _DeepThread(target=work, name="purity", daemon=True)
    with _lock:
        usual_size = threading.stack_size(_STACK_BYTES)
        try:
            thread.start()
        except RuntimeError as error:
            raise MemoryError("there is no room for a thread's stack") from error
        finally:
            threading.stack_size(usual_size)
    while thread.is_alive():
        # On Windows, Ctrl-C cannot interrupt a wait that has no timeout.
        thread.join(_POLL_SECONDS)
    return outcome.result()


@contextmanager
def _deep_recursion() -> Iterator[None]:
    with _lock:
        _limits_replaced.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_limits_replaced[-1], _RECURSION_LIMIT))
    try:
        yield
    finally:
        with _lock:
            sys.setrecursionlimit(_limits_replaced.pop())
