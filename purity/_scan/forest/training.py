"""Gathers examples by analysing code whole and then masked, and trains a project's own forest.

A method that a mask turns unknown is the kind that a scan asks about, and yet its answer is known:
its metrics come from the masked view and its label from the whole one.
"""

import dataclasses
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import TypeAlias

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from purity._analysis.verdicts.records import Judgement
from purity._base.errors import InputError
from purity._base.files import PROJECT_FOLDER
from purity._base.vocabulary import Definition
from purity._forest.learning.evaluation import ask, cross_validate
from purity._forest.learning.examples import PLAIN, Examples, Label
from purity._forest.learning.excerpt import excerpt
from purity._forest.learning.fitting import PURE_PRECISION, fit
from purity._forest.learning.masks import draw_masks
from purity._forest.learning.sampling import (
    Truth,
    blocker_of,
    in_varied_order,
    is_permitted,
    type_of,
    with_varied_blockers,
)
from purity._forest.learning.scores import Scores
from purity._forest.learning.store import model_in, refuse_newer, save_model, shipped_model
from purity._forest.metrics.signature import is_inspector
from purity._project.workspace.model import Workspace
from purity._scan.analysis import Analysis, analyse
from purity._scan.forest.prediction import header, is_askable, links, matrix, with_callees
from purity._scan.running.options import Options, Progress

Witnessed: TypeAlias = Callable[[Analysis], Collection[Judgement]]
"""Gives the methods of an analysis that were seen to mutate at run time."""

_VIEWS_A_ROUND = 3
_PROJECT_FOLDS = 4


class Plan(Struct, frozen=True):
    """How much to take from one repository."""

    lines: int = 25_000
    """The most code to analyse, not counting blank lines and comments."""
    rounds: int = 3
    """How many masks of each kind."""
    examples: int = 700
    """The most from one view."""
    seed: int = 0
    options: Options = Options(jobs=1)
    """How to analyse it. Training chooses the definition and the masks."""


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
    plan = Plan(lines=100_000, examples=3000, seed=seed, options=options)
    definition, name = options.definition, workspace.root.name
    seen: list[Judgement] = []

    def note(analysis: Analysis) -> list[Judgement]:
        seen.extend(witnessed(analysis))
        return seen

    gathered = gather(workspace, name, plan, [definition], witnessed=note, progress=progress)
    examples = gathered[definition]
    held_out = cross_validate(examples, definition, _PROJECT_FOLDS, seed)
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
    model = dataclasses.replace(fit(examples, definition, seed), held_out=comparison.project)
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
    repository: str,
    plan: Plan,
    definitions: Sequence[Definition] = tuple(Definition),
    *,
    witnessed: Witnessed = lambda _: (),
    progress: Progress | None = None,
) -> dict[Definition, Examples]:
    """One repository's examples. The same analyses serve every definition."""
    random = Random(f"{plan.seed} {repository}")
    parts: dict[Definition, list[Examples]] = {definition: [] for definition in definitions}
    truth = None
    for done, (view, analysis) in enumerate(
        _analyses(excerpt(workspace, plan.lines), plan, random)
    ):
        truth = truth or Truth(analysis.judgements, witnessed(analysis))
        candidates = [each for each in analysis.judgements if view == PLAIN or is_askable(each)]
        candidates = in_varied_order(candidates, random)
        labels = [_labels(candidates, truth, each, view, plan.examples) for each in definitions]
        for definition, found in zip(
            definitions, _examples(analysis, labels, repository, view), strict=True
        ):
            parts[definition].append(found)
        if progress:
            progress("Masking", done + 1, 1 + plan.rounds * _VIEWS_A_ROUND)
    return {definition: Examples.join(found) for definition, found in parts.items()}


def _analyses(workspace: Workspace, plan: Plan, random: Random) -> Iterator[tuple[str, Analysis]]:
    """Analyses the code whole, and then under each mask.

    The laxest definition is used, since it leaves the most methods unknown.
    """
    options = plan.options.judging_all_by(Definition.SIDE_EFFECT_FREE)
    yield PLAIN, (whole := analyse(workspace, options))
    for mask in draw_masks(workspace, whole.packs.needs(), plan.rounds * _VIEWS_A_ROUND, random):
        without = replace(options, missing_packs=mask.packs)
        yield mask.kind, analyse(mask.applied_to(workspace), without)


def _labels(
    candidates: Sequence[Judgement], truth: Truth, definition: Definition, view: str, most: int
) -> dict[Judgement, Label]:
    found = [each for each in candidates if truth.label(each, definition) is not Label.NONE]
    if view != PLAIN:
        found = [each for each in found if is_permitted(each, definition)]
    # A witness is rare, and the only label that a really unknown method can have.
    witnessed = [each for each in found if truth.is_witnessed(each)]
    sample = (found if view == PLAIN else list(with_varied_blockers(found)))[:most]
    return {each: truth.label(each, definition) for each in (*sample, *witnessed)}


def _examples(
    analysis: Analysis, labellings: Sequence[dict[Judgement, Label]], repository: str, view: str
) -> Iterator[Examples]:
    """The examples for each labelling. They share most methods, which are measured only once."""
    methods = with_callees(analysis, list({each: None for it in labellings for each in it}))
    measured = Examples(
        header=np.array(header()),
        links=links(analysis, methods),
        rows=matrix(analysis, methods),
        labels=np.full(len(methods), Label.NONE, np.int8),
        repositories=np.full(len(methods), repository),
        types=np.array([type_of(each) for each in methods], np.str_),
        views=np.full(len(methods), view),
        blockers=np.array([blocker_of(each) for each in methods], np.str_),
        inspectors=np.array([is_inspector(analysis.subject(each)) for each in methods], np.bool_),
    )
    for labels in labellings:
        given = np.array([labels.get(each, Label.NONE) for each in methods], np.int8)
        yield measured.labelled_as(given)


def _merit(scores: Scores) -> tuple[bool, float]:
    is_precise = scores.precision is not None and scores.precision >= PURE_PRECISION
    return is_precise, -(scores.brier or 0)
