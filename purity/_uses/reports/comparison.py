"""Sets a newly trained forest beside its rivals, and says what became of it."""

from collections.abc import Callable

from purity._forest.learning.scores import Scores
from purity._scan.forest.training import Comparison
from purity._uses.reports.text import BLANK, Line, Span, Tone, counted, faint, line, strong

_ROWS: tuple[tuple[str, str, Callable[[Scores], float | None]], ...] = (
    ("Precision", "of those called pure, how many are", lambda scores: scores.precision),
    ("Recall", "of the pure, how many are found", lambda scores: scores.recall),
    ("Coverage", "how many get either verdict", lambda scores: scores.coverage),
    ("Calibration error", "lower is better", lambda scores: scores.calibration_error),
)


def as_comparison(comparison: Comparison, *, is_default: bool) -> list[Line]:
    """`is_default` says whether the folder is where a scan finds a model by itself."""
    project = comparison.project
    columns = {"project": project, "shipped": comparison.shipped}
    columns |= {"present": comparison.present} if comparison.present else {}
    witnessed = counted(comparison.witnessed, "label")
    return [
        line(f"Scored on {counted(project.methods, 'held-out method')}, {project.pure:,} pure."),
        *([line(f"{witnessed} came from purity verify.")] if comparison.witnessed else []),
        BLANK,
        line(strong(" " * 17 + "".join(f"{heading:>9}" for heading in columns))),
        *(
            line(
                f"{name:<17}",
                *(_share(read(scores) if scores else None) for scores in columns.values()),
                faint(f"  {meaning}"),
            )
            for name, meaning, read in _ROWS
        ),
        BLANK,
        *_fate(comparison, is_default),
    ]


def _fate(comparison: Comparison, is_default: bool) -> list[Line]:
    rivals = {"shipped": comparison.prefers_shipped, "present": comparison.prefers_present}
    lines = [
        line(Span(f"The {rival} forest is better here.", Tone.DOUBTFUL))
        for rival, is_better in rivals.items()
        if is_better
    ]
    if comparison.path is None:
        return [*lines, line("Nothing was saved. To save the new one anyway, pass --force.")]
    lines.append(line(f"Saved {comparison.path}"))
    if not is_default:
        return [*lines, line("To use it, pass that path to --model.")]
    if not comparison.project.recall:
        warning = Span(
            "It predicted no held-out method pure, and scans will use it.", Tone.DOUBTFUL
        )
        return [*lines, line(warning, " To undo that, delete it or pass --model shipped.")]
    return [*lines, line("Scans of this path will use it.")]


def _share(value: float | None) -> str:
    return f"{'-':>9}" if value is None else f"{value:>9.1%}"
