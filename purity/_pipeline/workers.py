"""Spreads independent pieces of work over processes."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TypeVar

from purity._pipeline.options import Progress

_Piece = TypeVar("_Piece")
_Result = TypeVar("_Result")


def spread(
    work: Callable[[_Piece], _Result], pieces: Sequence[_Piece], jobs: int | None
) -> Iterator[_Result]:
    """The results in order. With one job or one piece, no process is started."""
    if jobs == 1 or len(pieces) <= 1:
        return map(work, pieces)
    from joblib import Parallel, delayed

    run = Parallel(n_jobs=jobs or -1, return_as="generator")
    results: Iterator[_Result] = run(delayed(_uncollected)(work, piece) for piece in pieces)
    return results


def _uncollected(work: Callable[[_Piece], _Result], piece: _Piece) -> _Result:
    with collector_paused():
        return work(piece)


def ticker(progress: Progress, stage: str, total: int) -> Callable[[], None]:
    """Reports one more piece of a stage as done, each time it is called."""
    done = count(1)
    return lambda: progress(stage, next(done), total)


@contextmanager
def collector_paused() -> Iterator[None]:
    """The stages make millions of objects and free few, so collecting halves their speed."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
