"""Execution judges our verdicts on a small batch of generated methods."""

import pytest

import purity
from benchmarks.execution.generator import generate
from benchmarks.execution.oracle import judge, observe, write_batch
from purity._analysis.solver.heap import Heap
from purity._uses.testing.sdk import find_sdk

CASES = [generate(seed=1, index=index) for index in range(200)]


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    write_batch(CASES, folder)
    return folder


@pytest.fixture(scope="module")
def changes(dotnet, batch):
    return observe(find_sdk(dotnet), batch)


def scan(folder):
    return purity.scan(folder, static_only=True, jobs=1, cache=False).methods


def test_a_seed_gives_the_same_case_every_time():
    assert generate(1, 7) == CASES[7] != generate(2, 7)


def test_the_runner_sees_every_intended_write_and_no_other(changes):
    changed = {name for name, locations in changes.items() if locations}
    assert changed == {case.name for case in CASES if case.meant_to_write}
    assert len(changed) == pytest.approx(len(CASES) / 2, rel=0.2)


def test_no_method_that_changed_something_is_called_pure(batch, changes):
    outcomes = judge(CASES, changes, scan(batch))
    wrong = [outcome for outcome in outcomes if outcome.is_falsely_pure]
    assert not wrong, "\n".join(map(str, wrong))
    # Never saying `pure` would pass too.
    harmless = [outcome for outcome in outcomes if not outcome.changes]
    assert sum(outcome.verdict == "pure" for outcome in harmless) > len(harmless) / 2


def test_the_check_fails_when_a_rule_is_broken(batch, changes, monkeypatch):
    """The classic mistake: forgetting that a fresh object can hold an old one in a field."""
    link = Heap.link

    def forgetful_link(heap, bases, field, *rest):
        if "Item" not in field:
            link(heap, bases, field, *rest)

    monkeypatch.setattr(Heap, "link", forgetful_link)
    outcomes = judge(CASES, changes, scan(batch))
    assert any(outcome.is_falsely_pure and "Box<" in outcome.case.source for outcome in outcomes)
    assert sum(outcome.is_falsely_pure for outcome in outcomes) >= 10
