"""Running on a large stack."""

import _thread
import threading

import pytest

from purity._base.deep_stack import run_deep


def test_a_nested_call_reuses_the_thread():
    assert run_deep(lambda: run_deep(threading.current_thread) is threading.current_thread())


def test_deep_recursion():
    def depth(remaining):
        return 1 + depth(remaining - 1) if remaining else 0

    assert run_deep(depth, 100_000) == 100_000


def test_exceptions_reach_the_caller():
    with pytest.raises(ZeroDivisionError):
        run_deep(divmod, 1, 0)


def test_ctrl_c_interrupts_the_wait():
    release = threading.Event()

    def work():
        _thread.interrupt_main()
        release.wait()

    with pytest.raises(KeyboardInterrupt):
        run_deep(work)
    release.set()
