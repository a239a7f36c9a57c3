"""Synthetic examples, whose purity follows two of their metrics and some noise."""

import numpy as np
import pytest

from purity._base.vocabulary import Definition
from purity._forest.learning.examples import PLAIN, Examples
from purity._forest.learning.fitting import fit
from purity._forest.learning.model import Model


def synthesise(size: int, seed: int = 0, repositories: int = 4) -> Examples:
    random = np.random.default_rng(seed)
    rows = random.poisson([0.4, 0.4, 3, 50], (size, 4)).astype(np.float32)
    chance = np.array([0.997, 0.25, 0.02])[np.minimum(rows[:, 0] + rows[:, 1], 2).astype(int)]
    return Examples(
        header=np.array(["discards", "commands", "noise", "size"]),
        links=np.empty((0, 2), np.int32),
        rows=rows,
        labels=(random.random(size) < chance).astype(np.int8),
        repositories=random.integers(repositories, size=size).astype(str),
        types=random.integers(30, size=size).astype(str),
        views=random.choice([PLAIN, "namespace"], size, p=[0.1, 0.9]),
        blockers=random.integers(2000, size=size).astype(str),
        inspectors=np.zeros(size, np.bool_),
        barred=np.zeros(size, np.bool_),
        unfamiliar=np.zeros(size, np.bool_),
    )


@pytest.fixture(scope="session")
def synthetic():
    return synthesise


@pytest.fixture(scope="session")
def model() -> Model:
    return fit(synthesise(1500), Definition.SIDE_EFFECT_FREE, most_folds=3, seed=0).model
