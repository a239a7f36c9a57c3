"""Simpler ways to guess purity, each giving a vote for every row of the same examples."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed

from purity._learning.examples import Examples
from purity._learning.fitting import grow
from purity._learning.forest import Floats
from purity._learning.model import settle

_TYPE_FOLDS = 4


def always_pure(examples: Examples) -> Floats:
    return np.ones(len(examples.rows))


def name_and_void(examples: Examples) -> Floats:
    """Pure if the method returns a value and its name does not start with a verb of action."""
    returns, acts = (
        examples.rows[:, examples.metrics.index(name)] > 0
        for name in ("returns_value", "named_as_command")
    )
    votes: Floats = (returns & ~acts).astype(np.float64)
    return votes


def metpurity(examples: Examples, metrics: Sequence[str], seed: int) -> Floats:
    """The paper's recipe: forests for each repository, from its own decided methods alone.

    A masked method is also among the decided ones, so its type is held out.
    """
    columns = [examples.metrics.index(name) for name in metrics]
    narrow = replace(examples, header=np.array(metrics), rows=examples.rows[:, columns])
    votes = np.zeros(len(examples.rows))
    for repository in np.unique(examples.repositories):
        is_own = examples.repositories == repository
        own = narrow.where(is_own)
        for fold in own.folds(_TYPE_FOLDS):
            if (decided := own.plain & ~fold).any():
                forest = grow(own.where(decided), seed)
                votes[np.flatnonzero(is_own)[fold]] = forest.votes(own.rows[fold])
    return votes


def without_smote(examples: Examples, folds: int, seed: int) -> Floats:
    """Our forest on unbalanced classes. Each vote is from trees that never saw the row's fold."""
    parts = examples.folds(folds)
    forests = Parallel()(delayed(grow)(examples.where(~part), seed, smote=False) for part in parts)
    votes = np.empty(len(examples.rows))
    for part, forest in zip(parts, forests, strict=True):
        votes[part] = forest.votes(examples.rows[part])
    return settle(votes, examples.links)
