"""Fits a model. Votes on held-out folds give its calibration, its thresholds and its scores."""

from typing import NamedTuple

import numpy as np
from sklearn.isotonic import isotonic_regression

from purity._base.errors import InputError
from purity._base.vocabulary import Definition
from purity._forest.learning.evaluation import Answers, answers_from
from purity._forest.learning.examples import Examples
from purity._forest.learning.forest import Flags, Floats
from purity._forest.learning.growing import grow, held_out_votes, metrics_for
from purity._forest.learning.model import Calibration, Model, Thresholds

PURE_PRECISION = 0.98
LEAST_CONFIDENCE = 0.97
"""Many easy examples can carry a few doubtful ones to that precision. Those are not `pure`."""
IMPURE_PRECISION = 0.85
LEAST_IMPURE_CONFIDENCE = 0.7
FEWEST_OF_A_CLASS = 20
_MOST_FROM_A_REPOSITORY = 400
_BIN_SIZE = 60
_MOST_BINS = 25


class TooFewExamplesError(InputError):
    """The code gives too little to learn from."""


class Fitted(NamedTuple):
    model: Model
    """Fitted on all the examples."""
    held_out: Answers
    """Each fold's, from trees, a calibration and thresholds that the other folds gave."""


def fit(examples: Examples, definition: Definition, most_folds: int, seed: int) -> Fitted:
    require_enough(examples)
    folds, metrics = examples.folds(most_folds), metrics_for(examples)
    votes = held_out_votes(examples, folds, metrics, seed)
    held_out = Answers.unsure(votes)
    for fold in folds:
        scale = _scale(votes, examples, among=~fold)
        held_out.adopt(answers_from(votes, *scale, examples), among=fold)
    forest = grow(examples, metrics, seed)
    scale = _scale(votes, examples, among=examples.scored)
    return Fitted(Model(definition, metrics, forest, *scale), held_out)


def _scale(votes: Floats, examples: Examples, among: Flags) -> tuple[Calibration, Thresholds]:
    """Each threshold is chosen on the methods that could be given its verdict."""
    scored, pure = among & _evenly_drawn(examples), examples.pure
    calibration = calibrate(votes[scored], pure[scored])
    probabilities = calibration.probabilities(votes)
    free, familiar = scored & ~examples.barred, scored & ~examples.unfamiliar
    precise = threshold_for(PURE_PRECISION, probabilities[free], pure[free])
    damning = threshold_for(IMPURE_PRECISION, 1 - probabilities[familiar], ~pure[familiar])
    return calibration, Thresholds(
        pure=precise and max(precise, LEAST_CONFIDENCE),
        impure=damning and max(damning, LEAST_IMPURE_CONFIDENCE),
    )


def _evenly_drawn(examples: Examples) -> Flags:
    """The scored rows, thinned in large repositories, whose habits would decide for all others."""
    drawn, names = examples.scored, np.unique(examples.repositories)
    for name in names if len(names) > 1 else ():
        rows = np.flatnonzero(drawn & (examples.repositories == name))
        drawn[np.random.default_rng(0).permutation(rows)[_MOST_FROM_A_REPOSITORY:]] = False
    return drawn


def require_enough(examples: Examples) -> None:
    pure = int((examples.scored & examples.pure).sum())
    impure = int(examples.scored.sum()) - pure
    if min(pure, impure) < FEWEST_OF_A_CLASS:
        lack = "only one class" if bool(pure) != bool(impure) else "too few examples"
        raise TooFewExamplesError(
            f"{lack} to train on: masking gave {pure} pure and {impure} impure examples"
        )
    if len(examples.folds(2)) < 2:
        raise TooFewExamplesError(
            "too few examples to train on: all come from one type, so none can be held out"
        )


def calibrate(votes: Floats, pure: Flags) -> Calibration:
    """Isotonic regression over bins of equal size, which keep it from trusting a few examples."""
    count = min(_MOST_BINS, max(2, len(votes) // _BIN_SIZE))
    edges = np.quantile(votes, np.arange(1, count) / count, method="lower")
    _, bins, sizes = np.unique(np.digitize(votes, edges), return_inverse=True, return_counts=True)
    centres = np.bincount(bins, votes) / sizes
    shares = (np.bincount(bins, pure) + 0.5) / (sizes + 1)
    heights = isotonic_regression(shares, sample_weight=sizes)
    points = zip(centres.round(4).tolist(), heights.round(4).tolist(), strict=True)
    return Calibration(tuple(points))


def threshold_for(precision: float, confidences: Floats, correct: Flags) -> float | None:
    """The lowest confidence, from a half up, at which the verdicts given have this precision.

    One imaginary mistake is added, so that a few lucky examples cannot set a threshold.
    """
    for thousandths in range(500, 1000):
        given = correct[confidences >= thousandths / 1000]
        if given.sum() >= precision * (len(given) + 1):
            return thousandths / 1000
    return None
