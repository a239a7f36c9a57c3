"""Trains a project's own forest, and sets it beside its rivals."""

import dataclasses
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from purity._analysis.verdicts.records import Judgement
from purity._base.errors import InputError
from purity._base.files import PROJECT_FOLDER
from purity._base.vocabulary import Definition
from purity._forest.learning.evaluation import ask
from purity._forest.learning.examples import Examples
from purity._forest.learning.fitting import PURE_PRECISION, fit
from purity._forest.learning.labelling import examples_of
from purity._forest.learning.scores import Scores
from purity._forest.learning.store import (
    model_in,
    refuse_newer,
    save_model,
    shipped_model,
)
from purity._forest.learning.truth import Truth
from purity._project.workspace.model import Workspace
from purity._scan.analysis import Analysis
from purity._scan.forest.measuring import guesses_for
from purity._scan.forest.sampling import Plan, sample_of, views
from purity._scan.running.options import Options, Progress

Witnessed: TypeAlias = Callable[[Analysis], Collection[Judgement]]
"""Gives the methods of an analysis that were seen to mutate at run time."""

_PROJECT_FOLDS = 5


class Comparison(Struct, frozen=True):
    """A project's new forest and its rivals, on the same masked methods."""

    path: Path | None
    """The new model's manifest, if it was saved."""
    project: Scores
    shipped: Scores | None
    witnessed: int
    """How many methods took their label from a run."""
    present: Scores | None = None
    """The scores of the forest that was in the folder."""

    @property
    def prefers_shipped(self) -> bool:
        """Whether only the shipped forest is precise enough or, failing that, it errs less."""
        return self.shipped is not None and _merit(self.shipped) > _merit(self.project)

    @property
    def prefers_present(self) -> bool:
        return self.present is not None and _merit(self.present) > _merit(self.project)


def train_project(
    workspace: Workspace,
    options: Options,
    folder: Path,
    seed: int = 0,
    *,
    force: bool = False,
    witnessed: Witnessed = lambda _: (),
    progress: Progress | None = None,
) -> Comparison:
    """Fits a forest to one project. Types are held out to score it.

    It is saved in `folder`, unless it would displace a better one there. In the folder where scans
    look, it displaces the shipped one too.
    """
    refuse_newer(folder, options.definition)
    plan = Plan(lines=100_000, masks=8, examples=3000, seed=seed, options=options)
    definition = options.definition
    seen: list[Judgement] = []

    def note(analysis: Analysis) -> list[Judgement]:
        seen.extend(witnessed(analysis))
        return seen

    examples = gather(workspace, plan, definition, witnessed=note, progress=progress)
    model, held_out = fit(examples, definition, _PROJECT_FOLDS, seed)
    shipped = shipped_model(definition)
    comparison = Comparison(
        path=None,
        project=held_out.scores(examples.pure, examples.scored),
        shipped=ask(shipped, examples).scores(examples.pure, examples.scored) if shipped else None,
        witnessed=len(seen),
        present=_present_scores(folder, definition, examples),
    )
    hides_shipped = comparison.prefers_shipped and is_where_scans_look(folder, workspace)
    if (hides_shipped or comparison.prefers_present) and not force:
        return comparison
    model = dataclasses.replace(model, held_out=comparison.project)
    return replace(comparison, path=save_model(model, folder))


def is_where_scans_look(folder: Path, workspace: Workspace) -> bool:
    return folder.resolve() == (workspace.root / PROJECT_FOLDER).resolve()


def _present_scores(folder: Path, definition: Definition, examples: Examples) -> Scores | None:
    """Scores the forest that is in the folder.

    It has learnt many of today's examples, so it counts as no better than it did held out.
    """
    with suppress(InputError):  # One that cannot be asked is no rival.
        if model := model_in(folder, definition):
            today = ask(model, examples).scores(examples.pure, examples.scored)
            return min(today, model.held_out or today, key=_merit)
    return None


def gather(
    workspace: Workspace,
    plan: Plan,
    definition: Definition,
    *,
    witnessed: Witnessed = lambda _: (),
    progress: Progress | None = None,
) -> Examples:
    name = workspace.root.name
    random = Random(f"{plan.seed} {name}")
    parts, truth = [], None
    for mask, analysis in views(workspace, plan, random, progress):
        truth = truth or Truth(analysis.judgements, witnessed(analysis))
        sample = sample_of(analysis, truth, name, mask.kind, plan.examples, random)
        parts.append(examples_of(sample, guesses_for(analysis), [definition])[definition])
    return Examples.join(parts)


def _merit(scores: Scores) -> tuple[bool, float]:
    is_precise = scores.precision is not None and scores.precision >= PURE_PRECISION
    return is_precise, -(scores.brier or 0)
