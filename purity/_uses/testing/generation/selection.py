"""Keeps, of all the trials of each member, the few that say most in fewest lines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Final

from purity._uses.testing.exploring import Trial
from purity._uses.testing.sequences import BLANK_TEXTS

_MOST_RETURNS: Final = 2
_MOST_THROWS: Final = 2


def select(trials: Iterable[Trial]) -> Iterator[Trial]:
    """No two of one member end alike."""
    best: dict[tuple[str, bool], dict[object, Trial]] = defaultdict(dict)
    for trial in trials:
        thrown = trial.outcome.thrown
        if thrown is None or (thrown.is_deliberate and thrown.is_public):
            endings = best[trial.operation.id, thrown is not None]
            ending = thrown.type if thrown else _ending(trial)
            endings[ending] = min(endings.get(ending, trial), trial, key=_cost)
    for (_, throws), endings in sorted(best.items()):
        yield from sorted(endings.values(), key=_cost)[: _MOST_THROWS if throws else _MOST_RETURNS]


def _ending(trial: Trial) -> tuple[int, ...]:
    values, last = trial.outcome.values, trial.steps[-1]
    return tuple(values[index].digest for index in ([-1] if last.type else last.uses))


def _cost(trial: Trial) -> int:
    """Its length, and more for what makes a call trivial: nulls, emptiness, one object twice."""
    last = trial.steps[-1]
    result = trial.outcome.values[-1] if last.type and not trial.outcome.thrown else None
    is_dull = result is not None and (
        result.exact is None or result.text in BLANK_TEXTS or result.items == ()
    )
    blanks = sum(each.blanks for each in trial.steps) + len(last.uses) - len(set(last.uses))
    is_untouched = not (last.type or trial.outcome.changed or trial.outcome.thrown)
    return len(trial.steps) + 2 * blanks + 4 * bool(is_dull or is_untouched)
