"""Writes the model card. Every figure in it is computed from the studies."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.metrics import precision_recall_curve

from benchmarks.training import plots
from benchmarks.training.study import Study, importances
from purity import __version__
from purity._forest.learning.evaluation import mean_of
from purity._forest.learning.fitting import PURE_PRECISION
from purity._forest.learning.forest import Flags, Floats
from purity._forest.learning.scores import Scores
from purity._forest.metrics.catalogue import metrics
from purity._forest.metrics.names import type_name

_IMPORTANT = 20
_MISLEADING = 8
_SCORES = ("Methods", "Pure", "Precision", "Recall", "Coverage", "Calibration error")
_CARD = """\
# Model card

`train.py` of version {version} wrote this page and the models beside it,
with seed {seed}, from at most {lines:,} lines of each repository below.
[The forest](../docs/forest.md) explains the method and its limits.

Every figure is for **masked methods that were held out**: the trees, the calibration and the
thresholds that answered for a method were fitted on other folds. The labels are the static
analysis's verdicts with nothing masked, so they share its errors.

Precision is the share of predicted `pure` that are pure, recall the share of pure methods so
predicted, and coverage the share of methods given either verdict. Calibration error is the mean gap
between probability and outcome, over ten bins.

## Definitions

{definitions}

Where `pure` is from "none", no threshold reached {precision:.0%} precision on the folds that
set it, and the forest predicts `pure` only if it is given `--threshold`.

The rest of this page is about `{default}`.

## Repositories

{repositories}

## Where it errs

Mistakes come in clusters, since one hidden member can mislead about all of its callers. These are
the hidden types that most often stood nearest to a method wrongly predicted `pure`.

{mistakes}

## Masks, and MetPurity's slice

{slices}

Masks of the .NET library hide the same members in every repository, so they may be easier than a
package that the forest has never met. The `namespace` mask hides only a repository's own code.

![Reliability](reliability.svg) ![Precision against coverage](precision-coverage.svg)

## Baselines

Each gives an uncalibrated vote on the same methods. The first two columns take a half or more for
`pure`. The others give the best recall that any cut reaches at that precision, a cut chosen with
hindsight for every row alike. MetPurity's recipe fits forests to each repository's own decided
methods, less the type being scored, with its seven categories of metrics.

{baselines}

## Most important metrics

By their share of the movement in the forest's votes on masked methods.

{importances}
"""


def card_files(studies: Sequence[Study], lines: int, seed: int) -> dict[str, bytes]:
    """The card and its plots, by file name. The first study is the default definition's."""
    main = studies[0]
    examples = main.examples
    repositories = [
        (name, examples.repositories == name) for name in np.unique(examples.repositories)
    ]
    masks = [
        (f"`{name}`", examples.views == name) for name in np.unique(examples.views[examples.scored])
    ]
    text = _CARD.format(
        seed=seed,
        version=__version__,
        precision=PURE_PRECISION,
        lines=lines,
        default=main.model.definition,
        definitions=_definitions(studies),
        repositories=_breakdown(main, "Held out", [*repositories, ("**Pooled**", examples.scored)]),
        mistakes=_mistakes(main),
        slices=_breakdown(
            main, "Slice", [*masks, ("No parameters, primitive result", examples.inspectors)]
        ),
        baselines=_baselines(main),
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
            *_cells(study.held_out.scores(study.examples.pure, study.examples.scored)),
        )
        for study in studies
    ]
    return _table(("Definition", "Folds", "`pure` from", "`impure` from", *_SCORES), rows)


def _breakdown(study: Study, heading: str, groups: Iterable[tuple[str, Flags]]) -> str:
    pure, scored = study.examples.pure, study.examples.scored
    rows = [(name, *_cells(study.held_out.scores(pure, scored & group))) for name, group in groups]
    return _table((heading, *_SCORES), rows)


def _mistakes(study: Study) -> str:
    examples = study.examples
    wrong = examples.scored & study.held_out.says_pure & ~examples.pure
    types = (type_name(blocker) for blocker in examples.blockers[wrong].tolist())
    counts = Counter(zip(examples.repositories[wrong].tolist(), types, strict=True))
    rows = [
        (repository, f"`{type_}`", count, _percent(count / counts.total()))
        for (repository, type_), count in counts.most_common(_MISLEADING)
    ]
    return _table(("Held out", "Hidden type", "Wrongly pure", "Share of all"), rows)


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


def _cells(scores: Scores) -> tuple[str, ...]:
    error = scores.calibration_error
    return (
        f"{scores.methods:,}",
        f"{scores.pure:,}",
        *map(_percent, (scores.precision, scores.recall, scores.coverage)),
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
