"""Fits the models on a corpus, and measures them and their rivals on held-out code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from benchmarks.training import baselines
from benchmarks.training.harvest import Harvest
from benchmarks.training.members import Course, corpus_lessons, table_lessons
from purity._analysis.unseen.records import Form
from purity._base.vocabulary import Definition
from purity._forest.learning.evaluation import Answers
from purity._forest.learning.examples import Examples
from purity._forest.learning.fitting import fit
from purity._forest.learning.forest import Floats
from purity._forest.learning.labelling import examples_of
from purity._forest.learning.model import Model
from purity._forest.members.clues import Surroundings
from purity._forest.members.declaring import guess
from purity._forest.members.model import ANY, QUESTIONS, MemberModel
from purity._forest.members.risks import Guesses

_QUICK_FOLDS = 4
_MEMBER_FOLDS = 4
_IMPORTANCE_ROWS = 1000


class Trial(NamedTuple):
    """What `suggest` would say of a held-out member, and whether that is so."""

    is_call: bool
    says_pure: bool
    confidence: float
    is_pure: bool
    names_an_effect: bool
    """Whether the member has a side effect that the line names."""


@dataclass(frozen=True, slots=True, eq=False)
class MemberStudy:
    model: MemberModel
    """Fitted on everything."""
    lessons: int
    trials: list[Trial]
    examples: dict[Definition, Examples]
    """Each repository's metrics come from a model that never saw it, nor the packs masked in it."""


@dataclass(frozen=True, slots=True, eq=False)
class Study:
    examples: Examples
    model: Model
    """Fitted on all the examples."""
    folds: int
    held_out: Answers
    rivals: dict[str, Floats]
    """Held-out votes by the name of their source, ours first. Only the default definition has."""


def study_members(harvests: Sequence[Harvest]) -> MemberStudy:
    course = Course(
        [*table_lessons(), *(one for found in harvests for one in corpus_lessons(found))]
    )
    folds = [harvests[fold::_MEMBER_FOLDS] for fold in range(min(_MEMBER_FOLDS, len(harvests)))]
    fit_members = delayed(course.fit)
    *models, model = Parallel()(fit_members(course.without(fold)) for fold in (*folds, ()))
    trials: list[Trial] = []
    parts = []
    for fold, held_out in zip(folds, models, strict=True):
        for view in (view for found in fold for view in found.views):
            sample = view.sample
            guesses = Guesses(
                Surroundings(sample.judgements, sample.usages, sample.heirs), held_out
            )
            parts.append(examples_of(sample, guesses, tuple(Definition)))
            chances = guesses.of(view.effects)
            for member, effects in view.effects.items():
                line, true = (
                    guess([chances[member]], Definition.SIDE_EFFECT_FREE),
                    effects & QUESTIONS[ANY],
                )
                named = QUESTIONS[ANY].intersection(line.effects)
                trials.append(
                    Trial(
                        member.form is Form.CALL,
                        not named,
                        line.confidence,
                        not true,
                        bool(named & true),
                    )
                )
    examples = {name: Examples.join([part[name] for part in parts]) for name in Definition}
    return MemberStudy(model, len(course), trials, examples)


def conduct(examples: Examples, definition: Definition, seed: int) -> Study:
    """One repository is left out at a time, except under `strict`."""
    repositories = len(np.unique(examples.repositories[examples.scored]))
    folds = (
        repositories if repositories > 1 and definition is not Definition.STRICT else _QUICK_FOLDS
    )
    model, held_out = fit(examples, definition, folds, seed)
    rivals = {}
    if definition is Definition.SIDE_EFFECT_FREE:
        rivals = {
            "This forest": held_out.votes,
            **baselines.rivals(examples, _QUICK_FOLDS, seed),
        }
    return Study(examples, model, len(examples.folds(folds)), held_out, rivals)


def importances(study: Study) -> Floats:
    """Each metric's share of all the movement in the votes on masked methods."""
    rows = study.examples.columns(study.model.metrics)[study.examples.scored]
    sample = rows[:: max(1, len(rows) // _IMPORTANCE_ROWS)]
    moved: Floats = np.abs([study.model.forest.contributions(row) for row in sample]).sum(axis=0)
    return moved / moved.sum() if moved.any() else moved
