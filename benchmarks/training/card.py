"""Writes the model card. Every figure in it is computed from the studies."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.metrics import precision_recall_curve

from benchmarks.training import plots
from benchmarks.training.study import MemberStudy, Study, Trial, importances
from purity._forest.learning.evaluation import mean_of
from purity._forest.learning.examples import Label
from purity._forest.learning.fitting import PURE_PRECISION
from purity._forest.learning.forest import Flags, Floats
from purity._forest.metrics.catalogue import metrics

_IMPORTANT = 15
_MISLEADING = 10
_THRESHOLDS = (0.8, 0.9, 0.95, 0.97, 0.98)
_BANDS = ((0.5, 0.7), (0.7, 0.9), (0.9, 0.97), (0.97, 1.0))
_SCORES = ("Methods", "Pure", "Called pure", "Wrongly", "Recall", "Coverage", "Calibration error")
_CARD = """\
# Model card

`train.py` wrote this page and the models beside it, with seed {seed}, from
[excerpts](../docs/contributing/forest.md) of the repositories below.
[The forest](../docs/forest.md) explains the method and its limits.

Every figure is for methods that turned unknown when folders, a project or packs were **removed**
from a repository that was **held out**. The trees and the model of unseen members that answered for
a method were fitted without its repository, and the latter without the packs that were removed. The
calibration and the thresholds came from the other repositories' held-out votes. The labels are the
static verdicts with nothing removed, and share the analysis's errors: a method that borrows from a
pool, or that may reach an impure override, is impure.

Three things flatter the figures. The model of members still learnt the packs for Humanizer, linq2db
and NodaTime while the repository of that name was held out. Its vocabulary was chosen from all the
repositories. And the forest's settings, among them the least probability for `pure`, were chosen
with these results in view.

"Wrongly" is the share of the methods called pure that are impure, recall the share of pure methods
so called, and coverage the share of methods given either verdict. Calibration error is the mean gap
between probability and outcome, over ten bins.

## Definitions

{definitions}

Where `pure` is from "none", no threshold reached {precision:.0%} precision on the folds that
set it, and the forest predicts `pure` only if it is given `--threshold`.

**These figures leave out the methods that reach code which is missing with no mask**, because of a
package without a pack or the excerpt's edge. Such a method can be proven impure but never pure.
Under `{default}`, {one_sided:,} are proven impure, and {also_wrong:,} of those were called pure.
Counting them, and none of their pure fellows, would make the pooled "Wrongly" {bound}.

`--threshold` trades precision for recall. Under `{default}`:

{thresholds}

## Repositories

Under `{default}`, as is all that follows unless it says otherwise. Mistakes come in clusters,
since one unseen member can mislead about all of its callers. A method's **blocker** here is the
unseen member that was thought likeliest to make it impure. The last two columns count the distinct
blockers of the methods called pure, and the share of them behind at least one mistake.

{repositories}

Under `deterministic`:

{deterministic}

## Where it errs

The blockers behind the most methods that were wrongly called pure.

{mistakes}

## Masks, guards, and MetPurity's slice

{slices}

![Reliability](reliability.svg) ![Precision against coverage](precision-coverage.svg)

## Baselines

Each gives an uncalibrated vote on the same methods, with no guard. The first two columns take a
half or more for `pure`. The others give the best recall that any cut reaches at that precision, a
cut chosen with hindsight for every row alike. The second and third rows hold out a quarter of the
repositories at a time, and the third has all the other metrics in that model's place. MetPurity's
recipe fits forests to each repository's own decided methods, less the type being scored, with its
seven categories of metrics.

{baselines}

## Unseen members

The model learnt from {lessons:,} members. These are the lines that `purity suggest` would print for
held-out methods and operators, by the confidence that it would show. A line is right if the member
has a side effect just when the line names one.

{members}

## Most important metrics

By their share of the movement in the forest's votes on masked methods.

{importances}
"""


class Corpus(NamedTuple):
    seed: int
    applications: frozenset[str]
    """The other repositories are libraries."""


def card_files(studies: Sequence[Study], members: MemberStudy, corpus: Corpus) -> dict[str, bytes]:
    """The card and its plots, by file name. The studies are in the order of the definitions."""
    main, deterministic, *_ = studies
    examples = main.examples
    masks = np.unique(examples.views[examples.scored])
    slices = [
        *((f"Mask of `{name}`", examples.views == name) for name in masks),
        ("Something seen bars `pure`", examples.barred & ~examples.unfamiliar),
        ("The forest abstains", examples.unfamiliar),
        ("No parameters, primitive result", examples.inspectors),
    ]
    is_one_sided, said = examples.labels == Label.ONE_SIDED, main.held_out.says_pure
    text = _CARD.format(
        one_sided=is_one_sided.sum(),
        also_wrong=(is_one_sided & said).sum(),
        bound=_percent(mean_of(~examples.pure[said & (examples.scored | is_one_sided)])),
        seed=corpus.seed,
        precision=PURE_PRECISION,
        default=main.model.definition,
        definitions=_definitions(studies),
        thresholds=_thresholds(main, corpus),
        repositories=_breakdown(main, "Held out", _repositories(main, corpus)),
        deterministic=_breakdown(deterministic, "Held out", _repositories(deterministic, corpus)),
        mistakes=_mistakes(main),
        slices=_breakdown(main, "Slice", slices),
        baselines=_baselines(main),
        lessons=members.lessons,
        members=_members([trial for trial in members.trials if trial.is_call]),
        importances=_importances(main),
    )
    return {
        "card.md": text.encode(),
        "reliability.svg": plots.reliability(main),
        "precision-coverage.svg": plots.precision_coverage(main),
    }


def _definitions(studies: Sequence[Study]) -> str:
    rows = [
        (
            f"`{study.model.definition}`",
            study.folds,
            study.model.thresholds.pure or "none",
            study.model.thresholds.impure or "none",
            *_cells(study, study.examples.scored),
        )
        for study in studies
    ]
    return _table(("Definition", "Folds", "`pure` from", "`impure` from", *_SCORES), rows)


def _thresholds(study: Study, corpus: Corpus) -> str:
    examples, rows = study.examples, []
    groups = [among & examples.scored for _, among in _repositories(study, corpus)[-3:]]
    for threshold in _THRESHOLDS:
        said = (study.held_out.probabilities >= threshold) & ~examples.barred
        shares = (
            share
            for among in groups
            for share in (~examples.pure[among & said], said[among & examples.pure])
        )
        rows.append((threshold, *map(_percent, map(mean_of, shares))))
    heading = ("Libraries: wrongly", "Recall", "Applications: wrongly", "Recall")
    return _table(("Threshold", *heading, "Pooled: wrongly", "Recall"), rows)


def _repositories(study: Study, corpus: Corpus) -> list[tuple[str, Flags]]:
    repositories = study.examples.repositories
    is_application = np.isin(repositories, [*corpus.applications])
    names = sorted(
        set(repositories.tolist()), key=lambda name: (name in corpus.applications, name.lower())
    )
    return [
        *((name, repositories == name) for name in names),
        ("**Libraries**", ~is_application),
        ("**Applications**", is_application),
        ("**Pooled**", study.examples.scored),
    ]


def _breakdown(study: Study, heading: str, groups: Iterable[tuple[str, Flags]]) -> str:
    examples, rows = study.examples, []
    for name, group in groups:
        said = examples.scored & group & study.held_out.says_pure
        blockers, misleading = (_blockers(study, among) for among in (said, said & ~examples.pure))
        share = len(misleading) / len(blockers) if blockers else None
        rows.append(
            (name, *_cells(study, examples.scored & group), f"{len(blockers):,}", _percent(share))
        )
    return _table((heading, *_SCORES, "Blockers", "Misleading"), rows)


def _blockers(study: Study, among: Flags) -> Counter[tuple[str, str]]:
    names = (study.examples.repositories[among].tolist(), study.examples.blockers[among].tolist())
    return Counter(zip(*names, strict=True))


def _mistakes(study: Study) -> str:
    counts = _blockers(
        study, study.examples.scored & study.held_out.says_pure & ~study.examples.pure
    )
    rows = [
        (repository, f"`{blocker.replace('`', '')}`", count, _percent(count / counts.total()))
        for (repository, blocker), count in counts.most_common(_MISLEADING)
    ]
    return _table(("Held out", "Blocker", "Wrongly pure", "Share of all"), rows)


def _members(trials: Sequence[Trial]) -> str:
    rows = []
    for low, high in _BANDS:
        band = [trial for trial in trials if low <= min(trial.confidence, 0.999) < high]
        pure = np.array([trial.is_pure for trial in band if trial.says_pure], np.bool_)
        impure = np.array(
            [(not trial.is_pure, trial.names_an_effect) for trial in band if not trial.says_pure],
            np.bool_,
        ).reshape(-1, 2)
        shares = map(_percent, map(mean_of, impure.T))
        rows.append(
            (
                f"{low:.0%} to {high:.0%}",
                f"{len(pure):,}",
                _percent(mean_of(pure)),
                f"{len(impure):,}",
                *shares,
            )
        )
    heading = (
        "Confidence",
        "Lines without a side effect",
        "Right",
        "Lines with one",
        "Right",
        "Naming one that it has",
    )
    return _table(heading, rows)


def _baselines(study: Study) -> str:
    scored = study.examples.scored
    pure, precisions = study.examples.pure[scored], (0.9, 0.95, PURE_PRECISION)
    rows = []
    for name, votes in study.rivals.items():
        said = votes[scored] >= 0.5
        recalls = [recall_at(precision, votes[scored], pure) for precision in precisions]
        rows.append((name, *map(_percent, [mean_of(pure[said]), mean_of(said[pure]), *recalls])))
    at = (f"Recall at {precision:.0%}" for precision in precisions)
    return _table(("Votes", "Precision", "Recall", *at), rows)


def _importances(study: Study) -> str:
    meanings = {metric.name: metric.meaning for metric in metrics()}
    ranked = sorted(
        zip(study.model.metrics, importances(study), strict=True), key=lambda pair: -pair[1]
    )
    rows = [(f"`{name}`", meanings[name], _percent(share)) for name, share in ranked[:_IMPORTANT]]
    return _table(("Metric", "Meaning", "Share"), rows)


def _cells(study: Study, among: Flags) -> tuple[str, ...]:
    scores = study.held_out.scores(study.examples.pure, among)
    wrong, error = (
        None if scores.precision is None else 1 - scores.precision,
        scores.calibration_error,
    )
    return (
        f"{scores.methods:,}",
        f"{scores.pure:,}",
        f"{(study.held_out.says_pure & among).sum():,}",
        *map(_percent, (wrong, scores.recall, scores.coverage)),
        "-" if error is None else f"{error:.3f}",
    )


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    escaped = (
        [str(cell).replace("|", "\\|").replace("<", "&lt;") for cell in line] for line in lines
    )
    return "\n".join(f"| {' | '.join(line)} |" for line in escaped)


def recall_at(precision: float, votes: Floats, pure: Flags) -> float:
    """The best recall that any cut of these votes gives at this precision or better."""
    precisions, recalls, _ = precision_recall_curve(pure, votes)
    return float(recalls[precisions >= precision].max())
