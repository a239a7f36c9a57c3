"""Says which file was being worked on when memory ran out or a worker died."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager


class ExhaustionError(MemoryError):
    """The machine could not finish the scan. The message names the file and the cause."""


class DeadWorkerError(MemoryError):
    """The message has the cause, but no file."""


@contextmanager
def blaming(file: str, activity: str) -> Iterator[None]:
    """`activity` completes "while ... it"."""
    try:
        yield
    except ExhaustionError:
        raise
    except DeadWorkerError as error:
        raise ExhaustionError(f"{file}: {error}") from None
    except MemoryError as error:
        traceback.clear_frames(error.__traceback__)  # They hold what filled the memory.
        raise ExhaustionError(f"{file}: ran out of memory while {activity} it") from None


def worker_died(file: str | None) -> MemoryError:
    """The error for a worker that died twice. Without a file, `blaming` names the whole scan."""
    cause = "a worker process died twice on it, most likely for want of memory"
    return ExhaustionError(f"{file}: {cause}") if file else DeadWorkerError(cause)
