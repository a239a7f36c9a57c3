"""Looks for a witness against each of some methods."""

import time
from collections import Counter
from collections.abc import Collection
from typing import Final

from msgspec import Struct, field
from msgspec.structs import replace

from purity._scan.observations.records import Witness
from purity._scan.running.options import Progress
from purity._uses.testing.runner import Runner
from purity._uses.testing.session import Session
from purity._uses.testing.verification.examining import Examiner, Silence
from purity._uses.testing.verification.exploring import Explorer, Trial

_ROUNDS: Final = 24
"""Each gives a method at most one new sequence."""
_MOST_LOSSES: Final = 2
_PUBLIC_SHARE: Final = 0.6
_EXPLORING_SHARE: Final = 0.7
"""Both are shares of the time. Finding sequences that run takes longer than examining them."""
_UNLIMITED_ACCESS: Final = {"PURITY_ACCESS": "unlimited"}
_INSIDER: Final = "// These lines may need access to members that are not public."


class Results(Struct):
    """Methods are named by their IDs."""

    calls: Counter[str] = field(default_factory=Counter)
    """How many sequences called each between snapshots."""
    witnesses: dict[str, Witness] = field(default_factory=dict)
    fillers: set[str] = field(default_factory=set)
    """The methods that were seen to fill a cache."""
    finishers: set[str] = field(default_factory=set)
    """The methods that returned at least once, and did not only throw."""
    lost: int = 0
    """How many calls ended the process, or ran out of time or memory."""
    blocked: dict[str, str] = field(default_factory=dict)
    """What each member tried that confinement refused."""
    is_cut_short: bool = False
    watched_all_statics: bool = True


def search(
    session: Session,
    targets: Collection[str],
    seed: int,
    seconds: float,
    progress: Progress | None = None,
) -> Results:
    """Public members come first, since they make only objects that a real caller could have."""
    deadline = time.monotonic() + seconds
    results = Results()

    def survey(runner: Runner, wanted: Collection[str], seconds: float) -> dict[str, Witness]:
        end = time.monotonic() + seconds
        explorer = Explorer(runner, session.plan, seed, is_target=wanted.__contains__)
        trials = _in_turns(list(explorer.explore(_ROUNDS, seconds * _EXPLORING_SHARE, progress)))
        examiner = Examiner(runner, session.plan, explorer.catalogue.types)
        results.blocked |= explorer.blocked
        witnesses = _examine(examiner, trials, end, results, progress)
        results.lost += runner.lost
        results.is_cut_short |= explorer.is_cut_short
        results.watched_all_statics &= examiner.watches_all_statics
        runner.stop()
        return witnesses

    results.witnesses = survey(session.runner, targets, seconds * _PUBLIC_SHARE)
    rest = set(filter(session.plan.may_call, targets)).difference(
        results.finishers, results.witnesses, results.blocked
    )
    if rest:
        with session.new_runner(_UNLIMITED_ACCESS) as runner:
            for member, witness in survey(runner, rest, deadline - time.monotonic()).items():
                results.witnesses[member] = replace(witness, code=(_INSIDER, *witness.code))
    return results


def _examine(
    examiner: Examiner,
    trials: list[Trial],
    deadline: float,
    results: Results,
    progress: Progress | None,
) -> dict[str, Witness]:
    witnesses: dict[str, Witness] = {}
    losses = Counter[str]()
    for done, trial in enumerate(trials):
        member = trial.operation.id
        if member in witnesses or member in results.blocked or losses[member] >= _MOST_LOSSES:
            continue
        if time.monotonic() > deadline:
            results.is_cut_short = True
            break
        if progress:
            progress("Verifying", done, len(trials))
        answer = examiner.examine(trial.steps)
        if answer is Silence.LOST and examiner.attempt:
            results.blocked[member] = examiner.attempt
        losses[member] += answer is Silence.LOST
        if answer in (Silence.LOST, Silence.NOT_CALLED):
            continue
        results.calls[member] += 1
        if trial.outcome.thrown is None:
            results.finishers.add(member)
        if answer is Silence.ONLY_CACHES:
            results.fillers.add(member)
        elif isinstance(answer, Witness):
            witnesses[member] = answer
    return witnesses


def _in_turns(trials: list[Trial]) -> list[Trial]:
    """Each method's best sequence, then each one's second best, and so on.

    The best does not throw and is short: it goes deepest, and makes the clearest witness.
    """
    taken = Counter[str]()

    def turn(trial: Trial) -> int:
        taken[trial.operation.id] += 1
        return taken[trial.operation.id]

    ranked = sorted(trials, key=lambda each: (each.outcome.thrown is not None, len(each.steps)))
    return sorted(ranked, key=turn)
