"""Simpler ways to guess purity, each giving a vote for every row of the same examples."""

import numpy as np

from purity._forest.learning.examples import Examples
from purity._forest.learning.forest import Floats
from purity._forest.learning.growing import Recipe, grow, held_out_votes, recipes
from purity._forest.learning.model import Model
from purity._forest.metrics.catalogue import paper_metrics

_TYPE_FOLDS = 4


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
    recipe = Recipe(paper_metrics())
    votes = np.zeros(len(examples.rows))
    for repository in np.unique(examples.repositories):
        is_own = examples.repositories == repository
        own = examples.where(is_own)
        for fold in own.folds(_TYPE_FOLDS):
            if (decided := own.plain & ~fold).any():
                forest = grow(own.where(decided), recipe, seed)
                rows = own.columns(recipe.metrics)[fold]
                votes[np.flatnonzero(is_own)[fold]] = forest.votes(rows)
    return votes


def without_smote(examples: Examples, like: Model, folds: int, seed: int) -> Floats:
    """Held-out votes of forests that differ from a model's only in their unbalanced classes."""
    recipe = next(each for each in recipes(examples) if each.metrics == like.metrics)
    return held_out_votes(examples, examples.folds(folds), recipe, seed, smote=False)
