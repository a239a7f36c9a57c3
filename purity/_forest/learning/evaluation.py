"""Scores models on methods that neither their trees nor their thresholds have seen."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed

from purity._base.vocabulary import Definition
from purity._forest.learning.examples import Examples
from purity._forest.learning.fitting import fit, require_enough
from purity._forest.learning.forest import Flags, Floats
from purity._forest.learning.model import Model
from purity._forest.learning.scores import Scores

_BINS = 10


@dataclass(frozen=True, slots=True, eq=False)
class Answers:
    """What was said of each row of some examples."""

    votes: Floats
    probabilities: Floats
    says_pure: Flags
    says_impure: Flags

    def scores(self, pure: Flags, among: Flags) -> Scores:
        truth, probabilities = pure[among], self.probabilities[among]
        said = self.says_pure[among]
        gaps = sum(count * abs(mean - share) for mean, share, count in bins(probabilities, truth))
        return Scores(
            methods=len(truth),
            pure=int(truth.sum()),
            precision=mean_of(truth[said]),
            recall=mean_of(said[truth]),
            coverage=mean_of(said | self.says_impure[among]),
            calibration_error=gaps / len(truth) if len(truth) else None,
            brier=mean_of((probabilities - truth) ** 2),
        )


def ask(model: Model, examples: Examples) -> Answers:
    votes = model.votes(examples.metrics, examples.rows, examples.links)
    probabilities = model.calibration.probabilities(votes)
    thresholds = model.thresholds
    return Answers(
        votes,
        probabilities,
        thresholds.says_pure(probabilities),
        thresholds.says_impure(probabilities),
    )


def cross_validate(examples: Examples, definition: Definition, folds: int, seed: int) -> Answers:
    """Answers each fold with a whole model, thresholds included, fitted on the other folds."""
    require_enough(examples)
    parts = examples.folds(folds)
    models = Parallel()(delayed(fit)(examples.where(~part), definition, seed) for part in parts)
    size = len(examples.rows)
    answers = Answers(
        np.empty(size), np.empty(size), np.empty(size, np.bool_), np.empty(size, np.bool_)
    )
    for part, model in zip(parts, models, strict=True):
        given = ask(model, examples.where(part))
        answers.votes[part] = given.votes
        answers.probabilities[part] = given.probabilities
        answers.says_pure[part] = given.says_pure
        answers.says_impure[part] = given.says_impure
    return answers


def bins(probabilities: Floats, pure: Flags) -> list[tuple[float, float, int]]:
    """For each tenth of the scale that is used: mean probability, share that is pure, count."""
    index = np.minimum((probabilities * _BINS).astype(np.int64), _BINS - 1)
    members = (index == number for number in np.unique(index))
    return [
        (float(probabilities[inside].mean()), float(pure[inside].mean()), int(inside.sum()))
        for inside in members
    ]


def mean_of(values: Flags | Floats) -> float | None:
    return float(values.mean()) if len(values) else None
