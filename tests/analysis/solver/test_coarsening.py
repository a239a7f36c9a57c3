"""However coarse a budget makes the analysis, nothing becomes pure that was not."""

from functools import cache
from pathlib import Path

import pytest

import purity
from purity._analysis.ir.program import Role
from purity._analysis.solver import limits
from purity._analysis.solver.budget import Grain, OverBudgetError
from purity._analysis.solver.evaluation import Evaluation

CASES = Path(__file__).parents[1] / "semantics" / "cases"
NAMES = ("statics", "dispatch", "caches", "library_keeps", "outside_changes", "bystanders")


def pure_methods(name):
    path = CASES / f"{name}.cs"
    report = purity.scan(path, definition="deterministic", static_only=True, jobs=1, cache=False)
    return {method.id for method in report.methods if method.verdict == "pure"}


precisely_pure = cache(pure_methods)


def overspending(below):
    """Every second method cannot be evaluated at a finer grain, so the others are bystanders."""

    def coarsen(monkeypatch):
        run = Evaluation.run

        def overspend(evaluation, changed_calls):
            frame, procedure = evaluation.frame, evaluation.frame.procedure
            if frame.grain < below and procedure.role is Role.METHOD and procedure.line % 2:
                raise OverBudgetError
            run(evaluation, changed_calls)

        monkeypatch.setattr(Evaluation, "run", overspend)

    return coarsen


def limiting(**values):
    def coarsen(monkeypatch):
        for name, value in values.items():
            monkeypatch.setattr(limits, name, value)

    return coarsen


COARSENINGS = {
    "types": overspending(Grain.TYPES),
    "kinds": overspending(Grain.KINDS),
    "no objects": overspending(Grain.NONE),
    "abandoned": overspending(Grain.NONE + 1),
    "frozen": limiting(STEPS_PER_COMPONENT=1, SHARED_STEPS_PER_INSTRUCTION=0),
    "rough": limiting(
        STEPS_BEFORE_ROUGHNESS=0, LARGE_RECURSION=0, WIDEST_ROUGH_SET=0, WIDEST_ROUGH_FRESH=0
    ),
    "widened": limiting(MOST_FRESH=0, MOST_STATICS=0, MOST_PATHS=0, MOST_LINKS=0, MOST_TOKENS=0),
}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("coarsening", COARSENINGS)
def test_no_method_becomes_pure(monkeypatch, coarsening, name):
    expected = precisely_pure(name)
    COARSENINGS[coarsening](monkeypatch)
    assert expected
    assert pure_methods(name) - expected == set()
