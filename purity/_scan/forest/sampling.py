"""Analyses code whole and then masked, and keeps what training needs of each analysis.

A method that a mask turns unknown is the kind that a scan asks about, and yet its answer is known:
its metrics come from the masked view and its label from the whole one.
"""

from collections.abc import Iterator, Sequence
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from purity._base.vocabulary import Definition
from purity._forest.learning.examples import PLAIN
from purity._forest.learning.excerpt import excerpt
from purity._forest.learning.masks import Mask, draw_masks
from purity._forest.learning.samples import Case, Sample
from purity._forest.learning.truth import Truth
from purity._forest.metrics.catalogue import Scope, metrics_of
from purity._forest.metrics.signature import is_inspector
from purity._project.workspace.model import Workspace
from purity._scan.analysis import Analysis, analyse
from purity._scan.forest.measuring import is_askable, links, measure_directly, with_callees
from purity._scan.forest.surveys import heirs_of, outlook_of, usages_of
from purity._scan.running.options import Options, Progress

_FEWEST_PACK_MEMBERS = 40


class Plan(Struct, frozen=True):
    """How much to take from one repository."""

    lines: int = 25_000
    """The most code to analyse, not counting blank lines and comments."""
    masks: int = 3
    """How many masks of folders."""
    examples: int = 600
    """The most from one view."""
    seed: int = 0
    options: Options = Options(jobs=1)
    """How to analyse it. Training chooses the definition and the masks."""


def views(
    workspace: Workspace, plan: Plan, random: Random, progress: Progress | None = None
) -> Iterator[tuple[Mask, Analysis]]:
    """Analyses the code whole, and then under each mask.

    The laxest definition is used, since it leaves the most methods unknown.
    """
    workspace = excerpt(workspace, plan.lines)
    options = plan.options.judging_all_by(Definition.SIDE_EFFECT_FREE)
    whole = analyse(workspace, options)
    masks = [*draw_masks(workspace, _packs_in_use(whole), plan.masks, random)]
    yield Mask(PLAIN), whole
    del whole  # It is large.
    for done, mask in enumerate(masks):
        if progress:
            progress("Masking", done, len(masks))
        yield mask, analyse(mask.applied_to(workspace), replace(options, missing_packs=mask.packs))


def _packs_in_use(whole: Analysis) -> dict[str, Sequence[str]]:
    """None, if the code calls too little of them to be worth analysing again."""
    units = (unit for program in whole.programs[:1] for unit in program.solution.units.values())
    called = sum(bool(unit.procedure.pack) for unit in units)
    return whole.packs.needs() if called >= _FEWEST_PACK_MEMBERS else {}


def sample_of(
    analysis: Analysis, truth: Truth, repository: str, view: str, most: int, random: Random
) -> Sample:
    """At most so many methods whose answer is known, drawn evenly, and all that were witnessed."""
    is_plain = view == PLAIN
    answers = {
        judgement: answer
        for judgement in analysis.judgements
        if (not judgement.blockers if is_plain else is_askable(judgement))
        if (answer := truth.answer(judgement))
    }
    drawn = random.sample([*answers], min(most, len(answers)))
    chosen = dict.fromkeys((*drawn, *filter(truth.is_witnessed, answers)))
    methods = with_callees(analysis, [*chosen])
    cases = [
        Case(
            judgement,
            row,
            outlook_of(analysis, judgement),
            answers[judgement] if judgement in chosen else None,
            is_inspector(analysis.subject(judgement)),
            truth.is_witnessed(judgement),
        )
        for judgement, row in zip(methods, measure_directly(analysis, methods), strict=True)
    ]
    return Sample(
        repository,
        view,
        tuple(metric.name for metric in metrics_of(Scope.METHOD, Scope.SCAN)),
        cases,
        [(caller, callee) for caller, callee in links(analysis, methods).tolist()],
        analysis.judgements,
        usages_of(analysis),
        heirs_of(analysis),
    )
