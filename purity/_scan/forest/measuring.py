"""Measures a scan's methods, and finds which of them depend on which."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np

from purity._analysis.verdicts.records import BlindSpot, Judgement
from purity._base.deep_stack import run_deep
from purity._base.vocabulary import Verdict
from purity._csharp.library.table import load_table
from purity._csharp.symbols.source_types import SourceType
from purity._forest.learning.forest import Indices, Matrix
from purity._forest.learning.store import shipped_members
from purity._forest.members.clues import Surroundings
from purity._forest.members.risks import Guesses
from purity._forest.metrics.catalogue import Scope, Tally, metrics, row_of
from purity._forest.metrics.extraction import tally_method
from purity._forest.metrics.names import Namesakes
from purity._forest.metrics.neighbours import Neighbours
from purity._scan.analysis import Analysis
from purity._scan.forest.surveys import heirs_of, outlook_of, usages_of
from purity._scan.reading.planning import Plan

_NEIGHBOURS: WeakKeyDictionary[Plan, Neighbours] = WeakKeyDictionary()
"""By plan, which the analyses of a series of edits share."""
_GUESSES: WeakKeyDictionary[Analysis, Guesses] = WeakKeyDictionary()


def header() -> tuple[str, ...]:
    return tuple(metric.name for metric in metrics())


def measure(analysis: Analysis, judgements: Sequence[Judgement]) -> list[tuple[float, ...]]:
    """One row a method, in the order of `header`."""
    outlooks = [(judgement, outlook_of(analysis, judgement)) for judgement in judgements]
    halves = measure_directly(analysis, judgements), guesses_for(analysis).rows(outlooks)
    return [measured + guessed for measured, guessed in zip(*halves, strict=True)]


def measure_directly(
    analysis: Analysis, judgements: Sequence[Judgement]
) -> list[tuple[float, ...]]:
    """The metrics that do not rest on the model of unseen members."""
    neighbours = _NEIGHBOURS.setdefault(analysis.plan, Neighbours())
    neighbours.count(analysis.judgements, analysis.blind_spots)

    def row(judgement: Judgement) -> tuple[float, ...]:
        spots = analysis.blind_spots(judgement)
        tally: Tally = defaultdict(int)
        neighbours.tally(judgement, spots, _namesakes(), tally)
        return _own_row(analysis, judgement, spots) + row_of(tally, Scope.SCAN)

    return run_deep(lambda: [row(judgement) for judgement in judgements])


def _own_row(
    analysis: Analysis, judgement: Judgement, spots: tuple[BlindSpot, ...]
) -> tuple[float, ...]:
    """Binding a body again is the dearest part of predicting, so a resident scan keeps this."""
    remembered, has_failed = analysis.remembered_of(judgement), judgement.failure is not None
    blocked_by, row = remembered.get(judgement.id, (None, ()))
    if blocked_by != spots or has_failed:
        method = analysis.subject(judgement)
        row = row_of(tally_method(method, spots, _namesakes(), has_failed=has_failed), Scope.METHOD)
        owner = method.owner.definition
        # The fields of a type's other parts are counted, and may change while this part does not.
        if isinstance(owner, SourceType) and len(owner.parts) == 1:
            remembered[judgement.id] = spots, row
    return row


def guesses_for(analysis: Analysis) -> Guesses:
    if analysis not in _GUESSES:
        surroundings = Surroundings(analysis.judgements, usages_of(analysis), heirs_of(analysis))
        _GUESSES[analysis] = Guesses(surroundings, shipped_members())
    return _GUESSES[analysis]


def matrix(analysis: Analysis, judgements: Sequence[Judgement]) -> Matrix:
    return np.array(measure(analysis, judgements), np.float32).reshape(-1, len(metrics()))


def is_askable(judgement: Judgement) -> bool:
    return (
        judgement.verdict is Verdict.UNKNOWN
        and judgement.failure is None
        and not any(blocker.cause.bars_prediction for blocker in judgement.blockers)
    )


def links(analysis: Analysis, judgements: Sequence[Judgement]) -> Indices:
    """The (caller, callee) positions for which the caller cannot be purer than the callee."""
    positions = {judgement: position for position, judgement in enumerate(judgements)}
    pairs = [
        (position, positions[callee])
        for position, caller in enumerate(judgements)
        for callee in _binding_callees(analysis, caller)
        if callee in positions
    ]
    return np.array(pairs, np.int32).reshape(-1, 2)


def with_callees(analysis: Analysis, judgements: Sequence[Judgement]) -> list[Judgement]:
    """These methods, then all others on whose predictions theirs depend."""
    reached, seen = list(judgements), set(judgements)
    for caller in reached:
        for callee in _binding_callees(analysis, caller):
            if callee not in seen:
                seen.add(callee)
                reached.append(callee)
    return reached


def _binding_callees(analysis: Analysis, caller: Judgement) -> list[Judgement]:
    """The unknown callees that would make the caller impure if they were.

    One that may write what it is given does not, if the caller only gives it fresh objects.
    """
    callees = [callee for callee in analysis.callees(caller) if is_askable(callee)]
    if not callees or not is_askable(caller):
        return []
    if any(spot.exposes for spot in analysis.blind_spots(caller) if spot.depth):
        return callees
    return [
        callee
        for callee in callees
        if not any(spot.exposes - {"static"} for spot in analysis.blind_spots(callee))
    ]


@cache
def _namesakes() -> Namesakes:
    return Namesakes(load_table())
