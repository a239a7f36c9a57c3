"""Simpler ways to guess purity, each giving a vote for every row of the same examples."""

import numpy as np

from purity._forest.learning.examples import Examples
from purity._forest.learning.forest import Floats
from purity._forest.learning.growing import grow, held_out_votes, metrics_for
from purity._forest.metrics.catalogue import Scope, metrics_of, paper_metrics

_TYPE_FOLDS = 4


def rivals(examples: Examples, most_folds: int, seed: int) -> dict[str, Floats]:
    folds, guessed = (
        examples.folds(most_folds),
        {metric.name for metric in metrics_of(Scope.MEMBERS)},
    )
    measured = [name for name in examples.metrics if name not in guessed]
    return {
        "Without SMOTE": held_out_votes(examples, folds, metrics_for(examples), seed, smote=False),
        "Without the model of members": held_out_votes(examples, folds, measured, seed),
        "MetPurity's recipe": metpurity(examples, seed),
        "Name and void": name_and_void(examples),
        "Always pure": always_pure(examples),
    }


def always_pure(examples: Examples) -> Floats:
    return np.ones(len(examples.rows))


def name_and_void(examples: Examples) -> Floats:
    """Pure if the method returns a value and its name does not start with a verb of action."""
    returns, acts = examples.columns(("returns_value", "named_as_command")).T > 0
    votes: Floats = (returns & ~acts).astype(np.float64)
    return votes


def metpurity(examples: Examples, seed: int) -> Floats:
    """The paper's recipe: forests for each repository, from its own decided methods alone.

    A masked method is also among the decided ones, so its type is held out.
    """
    votes = np.zeros(len(examples.rows))
    for repository in np.unique(examples.repositories):
        is_own = examples.repositories == repository
        own = examples.where(is_own)
        for fold in own.folds(_TYPE_FOLDS):
            if (decided := own.plain & ~fold).any():
                forest = grow(own.where(decided), paper_metrics(), seed)
                rows = own.columns(paper_metrics())[fold]
                votes[np.flatnonzero(is_own)[fold]] = forest.votes(rows)
    return votes
