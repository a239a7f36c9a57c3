"""Fits one definition's model on a corpus, and measures it and its rivals on held-out code."""

from dataclasses import dataclass

import numpy as np

from benchmarks.training import baselines
from purity._base.vocabulary import Definition
from purity._forest.learning.evaluation import Answers, cross_validate
from purity._forest.learning.examples import Examples
from purity._forest.learning.fitting import fit
from purity._forest.learning.forest import Floats
from purity._forest.learning.model import Model

_QUICK_FOLDS = 4
_IMPORTANCE_ROWS = 1000


@dataclass(frozen=True, slots=True, eq=False)
class Study:
    examples: Examples
    model: Model
    """Fitted on all the examples."""
    folds: int
    held_out: Answers
    rivals: dict[str, Floats]
    """Held-out votes by the name of their source, ours first. Only the default definition has."""


def conduct(examples: Examples, definition: Definition, seed: int) -> Study:
    """The default definition leaves out one repository at a time, and the others a few."""
    is_default = definition is Definition.SIDE_EFFECT_FREE
    folds = _QUICK_FOLDS
    if is_default and (repositories := len(np.unique(examples.repositories[examples.scored]))) > 1:
        folds = repositories
    held_out = cross_validate(examples, definition, folds, seed)
    model = fit(examples, definition, seed)
    rivals = {}
    if is_default:
        rivals = {"This forest": held_out.votes, **_rivals(examples, model, folds, seed)}
    return Study(examples, model, len(examples.folds(folds)), held_out, rivals)


def importances(study: Study) -> Floats:
    """Each metric's share of all the movement in the votes on masked methods."""
    rows = study.examples.columns(study.model.metrics)[study.examples.scored]
    sample = rows[:: max(1, len(rows) // _IMPORTANCE_ROWS)]
    moved: Floats = np.abs([study.model.forest.contributions(row) for row in sample]).sum(axis=0)
    return moved / moved.sum() if moved.any() else moved


def _rivals(examples: Examples, model: Model, folds: int, seed: int) -> dict[str, Floats]:
    return {
        "Without SMOTE": baselines.without_smote(examples, model, folds, seed),
        "MetPurity's recipe": baselines.metpurity(examples, seed),
        "Name and void": baselines.name_and_void(examples),
        "Always pure": baselines.always_pure(examples),
    }
