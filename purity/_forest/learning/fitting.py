"""Fits a model. Held-out folds choose its recipe, its calibration and its thresholds."""

import numpy as np
from sklearn.isotonic import isotonic_regression
from sklearn.metrics import average_precision_score

from purity._base.errors import InputError
from purity._base.vocabulary import Definition
from purity._forest.learning.examples import Examples
from purity._forest.learning.forest import Flags, Floats
from purity._forest.learning.growing import grow, held_out_votes, recipes
from purity._forest.learning.model import Calibration, Model, Thresholds

PURE_PRECISION = 0.98
LEAST_CONFIDENCE = 0.9
"""Many easy examples can carry a few doubtful ones to that precision. Those are not `pure`."""
IMPURE_PRECISION = 0.85
FEWEST_OF_A_CLASS = 20
_CALIBRATION_FOLDS = 3
_BIN_SIZE = 60
_MOST_BINS = 25


class TooFewExamplesError(InputError):
    """The code gives too little to learn from."""


def fit(examples: Examples, definition: Definition, seed: int) -> Model:
    require_enough(examples)
    folds, pure = examples.folds(_CALIBRATION_FOLDS), examples.pure[examples.scored]
    trials = {
        recipe: held_out_votes(examples, folds, recipe._replace(is_trial=True), seed)[
            examples.scored
        ]
        for recipe in recipes(examples)
    }
    recipe, votes = max(trials.items(), key=lambda trial: average_precision_score(pure, trial[1]))
    calibration = calibrate(votes, pure)
    probabilities = calibration.probabilities(votes)
    precise = threshold_for(PURE_PRECISION, probabilities, pure)
    thresholds = Thresholds(
        pure=precise and max(precise, LEAST_CONFIDENCE),
        impure=threshold_for(IMPURE_PRECISION, 1 - probabilities, ~pure),
    )
    return Model(definition, recipe.metrics, grow(examples, recipe, seed), calibration, thresholds)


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
