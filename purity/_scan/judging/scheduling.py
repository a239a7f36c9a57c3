"""Spreads the solving of one program over the cores, without changing what comes out.

This process goes through the roots from the first, while forked ones go through them from the last.
Where they meet, it takes what they have solved as a memory, and goes on. The solver checks all that
it takes over, so a worker that is slow, dies or enters a recursion elsewhere only costs time.
"""

import mmap
from collections.abc import Callable, Sequence
from functools import partial
from typing import Final

from msgspec import msgpack

from purity._analysis.effects.solution import in_order
from purity._analysis.solver.encoding import Memo
from purity._analysis.solver.fixpoint import Solver
from purity._analysis.solver.reuse import Memory

_ROOTS_IN_A_BATCH: Final = 32
_BATCHES_WORTH_WORKERS: Final = 100
_SHARE_ALONE: Final = 0.1
"""Most of what all roots call is met within the first few, and each worker would solve it again."""
_MOST_WORKERS: Final = 4
"""Beyond this, reading their results takes longer than they save."""
_FREE, _OURS, _THEIRS = range(3)


def solve_roots(
    progress: Callable[[int, int], None], jobs: int | None, solver: Solver, roots: Sequence[str]
) -> None:
    roots = [*dict.fromkeys(roots)]
    batches = [roots[at : at + _ROOTS_IN_A_BATCH] for at in range(0, len(roots), _ROOTS_IN_A_BATCH)]

    def solve_batch(number: int) -> None:
        in_order(solver, batches[number])
        progress(min((number + 1) * _ROOTS_IN_A_BATCH, len(roots)), len(roots))

    is_shared = jobs != 1 and not solver.memories and len(batches) >= _BATCHES_WORTH_WORKERS
    done = int(len(batches) * _SHARE_ALONE) if is_shared else 0
    for number in range(done):
        solve_batch(number)
    if is_shared:
        done = _solve_until_met(solver, batches, done, solve_batch, jobs)
    for number in range(done, len(batches)):
        solve_batch(number)


def _solve_until_met(
    solver: Solver,
    batches: Sequence[Sequence[str]],
    done: int,
    solve_batch: Callable[[int], None],
    jobs: int | None,
) -> int:
    """Gives the number of the first batch that it has left. A race for one only repeats work."""
    from purity._scan.running.pools import in_forks  # It is slow to import.

    shared, environment = {**solver.units}, solver.solved().environment
    with mmap.mmap(-1, len(batches)) as claims:
        claims[:done] = bytes([_OURS]) * done
        work = partial(_solve_from_last, solver, batches, claims)
        with in_forks(work, jobs, _MOST_WORKERS) as results:
            while done < len(batches) and claims[done] == _FREE:
                claims[done] = _OURS
                solve_batch(done)
                done += 1
            for result in results:
                if memory := Memory.of(msgpack.decode(result, type=Memo), environment, shared):
                    solver.memories.append(memory)
    return done


def _solve_from_last(solver: Solver, batches: Sequence[Sequence[str]], claims: mmap.mmap) -> bytes:
    inherited = len(solver.components)
    for number in reversed(range(len(batches))):
        if claims[number] == _OURS:
            break
        if claims[number] == _FREE:
            claims[number] = _THEIRS
            in_order(solver, batches[number])
    return msgpack.encode(solver.solved().memo(inherited))
