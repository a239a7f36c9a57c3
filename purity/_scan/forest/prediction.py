"""Measures methods, and asks the forest about those that the analysis left unknown."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from purity._analysis.verdicts.records import Judgement
from purity._base.deep_stack import run_deep
from purity._base.errors import InputError
from purity._base.vocabulary import Cause, Definition, Verdict
from purity._csharp.library.table import load_table
from purity._forest.learning.forest import Floats, Indices, Matrix
from purity._forest.learning.model import Model, Thresholds, tempered
from purity._forest.learning.store import shipped_model
from purity._forest.metrics.catalogue import Metric, metrics
from purity._forest.metrics.extraction import row_of, tally_method
from purity._forest.metrics.names import Namesakes
from purity._forest.metrics.neighbours import Neighbours
from purity._scan.analysis import Analysis

_IMITATED = (Cause.UNRESOLVED, Cause.UNCATALOGUED, Cause.UNIMPLEMENTED, Cause.AMBIGUOUS)
"""The causes of unknown that masking produces, and that the calibration therefore covers."""
_REASONS = 5
_NEIGHBOURS: WeakKeyDictionary[Analysis, Neighbours] = WeakKeyDictionary()


class Prediction(Struct, frozen=True):
    verdict: Verdict
    """`unknown` where the forest is unsure."""
    confidence: float | None
    pure_probability: float
    extrapolated: bool = False
    """Whether training never imitated what blocks this method, so that its odds were lowered."""


class Reason(Struct, frozen=True):
    """Something that moved one prediction."""

    subject: str
    """A metric's name, or a callee's ID."""
    shift: float
    """The change in the forest's vote for pure, from -1 to 1."""
    text: str


def header() -> tuple[str, ...]:
    return tuple(metric.name for metric in metrics())


def measure(analysis: Analysis, judgements: Sequence[Judgement]) -> list[tuple[float, ...]]:
    """One row a method, in the order of `header`."""
    namesakes = _namesakes()
    neighbours = _neighbours(analysis)

    def row(judgement: Judgement) -> tuple[float, ...]:
        method, spots = analysis.subject(judgement), analysis.blind_spots(judgement)
        has_failed = judgement.failure is not None
        tally = tally_method(method, spots, namesakes, has_failed=has_failed)
        neighbours.tally(judgement, spots, namesakes, tally)
        return row_of(tally)

    return run_deep(lambda: [row(judgement) for judgement in judgements])


def predict(
    analysis: Analysis, model: Model | None = None, threshold: float | None = None
) -> Mapping[Judgement, Prediction]:
    """Asks `model`, or else the forest shipped for the analysis's definition if there is one.

    `threshold` replaces the model's own for `pure`.
    """
    if threshold is not None and not 0.5 <= threshold <= 1:
        raise InputError(f"the threshold must be from 0.5 to 1, not {threshold}")
    asked = [judgement for judgement in analysis.judgements if is_askable(judgement)]
    if not asked:
        return {}
    rows, pairs = matrix(analysis, asked), links(analysis, asked)
    extrapolated = np.array([_is_extrapolated(judgement) for judgement in asked])
    positions: dict[tuple[Definition, bool], list[int]] = defaultdict(list)
    for position, policy in enumerate(map(analysis.policy_for, asked)):
        positions[policy.definition, bool(policy.allowed)].append(position)
    predictions: dict[Judgement, Prediction] = {}
    for (definition, allows_more), own in positions.items():
        if (forest := _model_for(analysis, model, definition)) is None:
            continue
        probabilities = forest.probabilities(header(), rows, pairs)
        probabilities = np.where(extrapolated, tempered(probabilities), probabilities)
        thresholds = forest.thresholds
        if threshold is not None:
            thresholds = replace(thresholds, pure=threshold)
        if allows_more:
            # The forest counts the effects that this project allows against a method.
            thresholds = replace(thresholds, impure=None)
        shown = probabilities[own].round(3).clip(0.001, 0.999)
        predictions |= _decide([asked[position] for position in own], shown, thresholds)
    return predictions


def reasons(
    analysis: Analysis, judgement: Judgement, model: Model | None = None
) -> tuple[Reason, ...]:
    """What moved the forest's vote most, greatest first. Empty if it is not asked."""
    definition = analysis.policy_for(judgement).definition
    if not is_askable(judgement) or (model := _model_for(analysis, model, definition)) is None:
        return ()
    reached = with_callees(analysis, [judgement])
    rows = matrix(analysis, reached)[:, model.columns(header())]
    catalogue = {metric.name: metric for metric in metrics()}
    shifts = model.forest.contributions(rows[0])
    found = [
        _metric_reason(catalogue[name], float(value), float(shift))
        for name, value, shift in zip(model.metrics, rows[0], shifts, strict=True)
    ]
    votes = model.forest.votes(rows)
    callee, shift = reached[votes.argmin()].id, float(votes.min() - votes[0])
    found.append(Reason(callee, shift, f"it depends on {callee}, which is less likely to be pure"))
    found.sort(key=lambda reason: -abs(reason.shift))
    return tuple(reason for reason in found[:_REASONS] if reason.shift)


def is_askable(judgement: Judgement) -> bool:
    return (
        judgement.verdict is Verdict.UNKNOWN
        and judgement.failure is None
        and not any(blocker.cause.bars_prediction for blocker in judgement.blockers)
    )


def matrix(analysis: Analysis, judgements: Sequence[Judgement]) -> Matrix:
    return np.array(measure(analysis, judgements), np.float32).reshape(-1, len(metrics()))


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


def _model_for(analysis: Analysis, model: Model | None, definition: Definition) -> Model | None:
    """`model` is for the scanned folder's definition. Any other has its shipped forest."""
    if definition is not analysis.options.definition:
        return shipped_model(definition)
    if model is not None and model.definition is not definition:
        raise InputError(
            f"the model was trained for the definition {model.definition}, not {definition}"
        )
    return model or shipped_model(definition)


def _is_extrapolated(judgement: Judgement) -> bool:
    return any(blocker.cause not in _IMITATED for blocker in judgement.blockers)


def _decide(
    asked: Sequence[Judgement], probabilities: Floats, thresholds: Thresholds
) -> dict[Judgement, Prediction]:
    says_pure = thresholds.says_pure(probabilities)
    says_impure = thresholds.says_impure(probabilities)
    predictions = {}
    for index, judgement in enumerate(asked):
        probability = float(probabilities[index])
        verdict, confidence = Verdict.UNKNOWN, None
        # A forbidden effect was seen in code that may run, and the metrics do not show it.
        is_suspect = any(blocker.cause is Cause.AMBIGUOUS for blocker in judgement.blockers)
        if says_pure[index] and not is_suspect:
            verdict = Verdict.CONDITIONAL if judgement.conditions else Verdict.PURE
            confidence = probability
        elif says_impure[index]:
            verdict, confidence = Verdict.IMPURE, round(1 - probability, 3)
        extrapolated = _is_extrapolated(judgement)
        predictions[judgement] = Prediction(verdict, confidence, probability, extrapolated)
    return predictions


def _metric_reason(metric: Metric, value: float, shift: float) -> Reason:
    shown = ("yes" if value else "no") if metric.meaning.startswith("whether") else f"{value:g}"
    leaning = "pure" if shift > 0 else "impure"
    return Reason(metric.name, shift, f"{metric.meaning}: {shown}, which suggests {leaning}")


def _neighbours(analysis: Analysis) -> Neighbours:
    if analysis not in _NEIGHBOURS:
        _NEIGHBOURS[analysis] = Neighbours(analysis.judgements, analysis.blind_spots)
    return _NEIGHBOURS[analysis]


@cache
def _namesakes() -> Namesakes:
    return Namesakes(load_table())
