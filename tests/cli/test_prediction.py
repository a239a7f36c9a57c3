"""Choosing a forest, moving its threshold, explaining its answers and training another."""

import json
import shutil

import pytest

from purity._assets import asset_folder

SOURCE = "class A { int Tax(int net) => Acme.Tax.Rate(net); void Send() => Acme.Mail.Send(this); }"


@pytest.fixture(autouse=True)
def source(write):
    write("A.cs", SOURCE)


def test_the_threshold_decides_what_is_predicted_pure(run):
    def methods(threshold):
        return json.loads(run("scan", "--format", "json", "--threshold", threshold).out)["methods"]

    for threshold in (0.5, 1):
        for method in methods(threshold):
            assert (method["verdict"] == "pure") == (method["pure_probability"] >= threshold)


def test_explain_says_what_blocked_the_analysis_and_what_moved_the_forest(run):
    out = run("explain", "Tax").out
    assert out.index("unresolved: Acme.Tax.Rate") < out.index("What moved the forest most")
    assert "forest" not in run("explain", "Tax", "--static-only").out


def test_a_projects_own_forest_is_used_and_announced(run, folder):
    shutil.copytree(asset_folder("models"), folder / ".purity")
    assert "own forest" in run("scan").err
    assert run("scan", "--model", "shipped").err == ""


def test_a_damaged_forest_is_an_error_unless_it_is_not_asked(run, write):
    write(".purity/side-effect-free.json", "{")
    code, _, err = run("scan")
    assert code == 2
    assert "side-effect-free.json" in err
    assert run("scan", "--model", "shipped").code == run("scan", "--static-only").code == 0


def test_training_on_too_little_saves_nothing(run, folder):
    code, out, err = run("train")
    assert (code, out) == (2, "")
    assert "too few" in err.lower()
    assert not (folder / ".purity").exists()
