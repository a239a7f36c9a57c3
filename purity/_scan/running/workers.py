"""Spreads independent pieces of work over processes."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Final, Protocol, TypeVar

_Piece = TypeVar("_Piece")
_Result = TypeVar("_Result")

_BATCH_SECONDS: Final = 0.06
_SECONDS_WORTH_WORKERS: Final = 0.5


def spread(
    work: Callable[[_Piece], _Result],
    pieces: Sequence[_Piece],
    jobs: int | None,
    file_of: Callable[[_Piece], str] | None = None,
) -> Iterator[_Result]:
    """The results in order. With one job or one piece, no process is started.

    Each worker is given `work` once, so it may carry all that the pieces have in common.
    `file_of` names the file to blame if a piece kills its worker.
    """
    if jobs == 1 or len(pieces) <= 1:
        return map(work, pieces)
    from purity._scan.running.pools import in_processes  # Small scans need not wait for it.

    return in_processes(work, pieces, jobs, file_of)


class FileWork(Protocol):
    """A piece of work on one file."""

    @property
    def file(self) -> str: ...

    @property
    def seconds(self) -> float:
        """A rough guess."""


_FileWork = TypeVar("_FileWork", bound=FileWork)


def spread_in_batches(
    work: Callable[[list[_FileWork]], list[_Result]], pieces: Iterable[_FileWork], jobs: int | None
) -> Iterator[_Result]:
    """As `spread`, for work that comes in parts too small to send one by one."""
    batches: list[list[_FileWork]] = []
    room = total = 0.0
    for piece in pieces:
        if room <= 0:
            batches.append([])
            room = _BATCH_SECONDS
        batches[-1].append(piece)
        room -= piece.seconds
        total += piece.seconds
    jobs = jobs if total > _SECONDS_WORTH_WORKERS else 1
    return chain.from_iterable(spread(work, batches, jobs, _largest_file))


def _largest_file(batch: Sequence[FileWork]) -> str:
    return max(batch, key=lambda piece: piece.seconds).file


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
