"""Ctrl-C reaches the main thread, while the work belongs to the thread that it waits for."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

from purity._scan.running.options import Progress

STOPPERS: Final[set[Callable[[], None]]] = set()
"""One for each pool that is running."""


@contextmanager
def stopped_on_interrupt(progress: Progress) -> Iterator[Progress]:
    """Stops the workers at once, and the thread when it next reports to what this gives."""
    is_interrupted = False

    def report(stage: str, done: int, total: int) -> None:
        if is_interrupted:
            raise KeyboardInterrupt
        progress(stage, done, total)

    try:
        yield report
    except KeyboardInterrupt:
        is_interrupted = True
        for stop in [*STOPPERS]:
            stop()
        raise
