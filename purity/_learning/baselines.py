"""Simpler ways to guess purity, each giving a vote for every row of the same examples."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed

from purity._learning.examples import Examples
from purity._learning.fitting import grow
from purity._learning.forest import Floats
from purity._learning.model import settle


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
    """The paper's recipe: a forest for each repository, from its own decided methods alone."""
    columns = [examples.metrics.index(name) for name in metrics]
    narrow = replace(examples, header=np.array(metrics), rows=examples.rows[:, columns])
    votes = np.zeros(len(examples.rows))
    for repository in np.unique(examples.repositories):
        own = examples.repositories == repository
        decided = own & examples.plain
        if decided.any():
            votes[own] = grow(narrow.where(decided), seed).votes(narrow.rows[own])
    return votes


def without_smote(examples: Examples, folds: int, seed: int) -> Floats:
    """Our forest on unbalanced classes. Each vote is from trees that never saw the row's fold."""
    parts = examples.folds(folds)
    forests = Parallel()(delayed(grow)(examples.where(~part), seed, smote=False) for part in parts)
    votes = np.empty(len(examples.rows))
    for part, forest in zip(parts, forests, strict=True):
        votes[part] = forest.votes(examples.rows[part])
    return settle(votes, examples.links)
