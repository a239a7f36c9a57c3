"""Says what a model would of some examples, and scores that."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from purity._forest.learning.examples import Examples
from purity._forest.learning.forest import Flags, Floats
from purity._forest.learning.model import Calibration, Model, Thresholds, tempered
from purity._forest.learning.scores import Scores

_BINS = 10


@dataclass(frozen=True, slots=True, eq=False)
class Answers:
    """What was said of each row of some examples."""

    votes: Floats
    probabilities: Floats
    says_pure: Flags
    says_impure: Flags

    @classmethod
    def unsure(cls, votes: Floats) -> Answers:
        nothing = np.zeros(len(votes), np.bool_)
        return cls(votes, np.full(len(votes), 0.5), nothing, nothing.copy())

    def adopt(self, other: Answers, among: Flags) -> None:
        self.probabilities[among] = other.probabilities[among]
        self.says_pure[among] = other.says_pure[among]
        self.says_impure[among] = other.says_impure[among]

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
    return answers_from(votes, model.calibration, model.thresholds, examples)


def answers_from(
    votes: Floats, calibration: Calibration, thresholds: Thresholds, examples: Examples
) -> Answers:
    probabilities = calibration.probabilities(votes)
    probabilities = np.where(examples.unfamiliar, tempered(probabilities), probabilities)
    return Answers(
        votes,
        probabilities,
        thresholds.says_pure(probabilities) & ~examples.barred,
        thresholds.says_impure(probabilities) & ~examples.unfamiliar,
    )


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
