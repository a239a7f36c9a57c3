"""The model card's two plots, as SVG. Only `train.py` needs matplotlib."""

import io

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.training.study import Study
from purity._forest.learning.evaluation import bins
from purity._forest.learning.fitting import PURE_PRECISION

_POINTS = 200


def reliability(study: Study) -> bytes:
    scored = study.examples.scored
    found = bins(study.held_out.probabilities[scored], study.examples.pure[scored])
    figure, axes = _figure("Reliability", "Predicted probability of pure", "Share that is pure")
    axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
    axes.plot([mean for mean, _, _ in found], [share for _, share, _ in found], marker="o")
    for mean, share, count in found:
        axes.annotate(f"{count:,}", (mean, share), (4, -10), textcoords="offset points", size=7)
    return _svg(figure)


def precision_coverage(study: Study) -> bytes:
    scored = study.examples.scored
    pure = study.examples.pure[scored]
    figure, axes = _figure("Precision against coverage", "Share called pure", "Precision")
    axes.axhline(PURE_PRECISION, color="grey", linestyle=":")
    for name, votes in study.rivals.items():
        cuts = np.unique(np.quantile(votes[scored], np.linspace(0, 1, _POINTS), method="lower"))
        said = [votes[scored] >= cut for cut in cuts]
        style = "-" if len(cuts) > 2 else "o"
        axes.plot(
            [each.mean() for each in said], [pure[each].mean() for each in said], style, label=name
        )
    axes.legend(loc="lower left", fontsize=8)
    return _svg(figure)


def _figure(title: str, across: str, up: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(4.5, 4), layout="constrained")
    return figure, figure.add_subplot(title=title, xlabel=across, ylabel=up)


def _svg(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    # A fixed salt and no date keep the bytes the same from run to run.
    with rc_context({"svg.hashsalt": "purity", "svg.fonttype": "none"}):
        figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
    return buffer.getvalue()
