"""What `purity train` prints."""

from pathlib import Path
from textwrap import dedent

from purity._forest.learning.scores import Scores
from purity._scan.forest.training import Comparison
from purity._uses.reports.comparison import as_comparison
from purity._uses.reports.text import plain

PRECISE = Scores(1200, 400, 0.99, 0.8, 0.9, 0.02, 0.05)
SILENT = Scores(1200, 400, None, 0.0, 0.5, 0.1, 0.2)


def render(project, shipped, is_default=True, witnessed=0, path=Path("m.json"), present=None):
    comparison = Comparison(path, project, shipped, witnessed, present)
    return plain(as_comparison(comparison, is_default=is_default))


def test_the_shipped_forest_is_recommended_when_it_is_better():
    assert render(SILENT, PRECISE, path=None) == dedent("""\
        Scored on 1,200 held-out methods, 400 pure.

                           project  shipped
        Precision                -    99.0%  of those called pure, how many are
        Recall                0.0%    80.0%  of the pure, how many are found
        Coverage             50.0%    90.0%  how many get either verdict
        Calibration error    10.0%     2.0%  lower is better

        The shipped forest is better here.
        Nothing was saved. To save the new one anyway, pass --force.
        """)


def test_the_present_forest_has_a_column():
    text = render(SILENT, SILENT, path=None, present=PRECISE)
    assert "Recall                0.0%     0.0%    80.0%" in text
    assert "\n\nThe present forest is better here.\nNothing was saved." in text


def test_otherwise_it_says_how_the_new_one_is_used():
    assert render(PRECISE, SILENT).endswith("Scans of this path will use it.\n")
    assert render(PRECISE, None, is_default=False).endswith("pass that path to --model.\n")


def test_a_forest_that_finds_nothing_says_how_to_undo_it():
    assert render(SILENT, SILENT).endswith("To undo that, delete it or pass --model shipped.\n")


def test_labels_from_runs_are_counted():
    assert "\n3 labels came from purity verify.\n" in render(PRECISE, SILENT, witnessed=3)
