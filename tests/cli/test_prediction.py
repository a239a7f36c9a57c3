"""Choosing a forest, moving its threshold, explaining its answers and training another."""

import json
import shutil

import pytest

from purity._base.assets import asset_folder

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


def test_explain_names_the_unseen_member_that_a_prediction_turns_on(run, write):
    write(
        "B.cs",
        "class B { Bag bag; object F() => bag.Size + bag.Pop(); object G() => bag.Size = 1; }",
    )
    assert "What the prediction turns on\n  whether Bag.Pop changes" in run("explain", "B.F").out
    assert "never predicted pure, since it writes" in run("explain", "B.G").out


def test_a_projects_own_forest_is_used_and_announced(run, folder):
    shutil.copytree(asset_folder("models"), folder / ".purity")
    assert "own forest" in run("scan").err
    assert run("scan", "--model", "shipped").err == ""


def test_a_damaged_forest_is_an_error_unless_it_is_not_asked(run, write):
    write(".purity/side-effect-free.json", "{")
    code, _, err = run("scan")
    assert code == 2
    assert "side-effect-free.json" in err
    assert "delete it, train again, or pass --model shipped" in err
    assert run("scan", "--model", "shipped").code == run("scan", "--static-only").code == 0


def test_training_on_too_little_saves_nothing(run, folder):
    code, out, err = run("train")
    assert (code, out) == (2, "")
    assert "too few" in err.lower()
    assert "scan will go on using the shipped forest" in err
    assert not (folder / ".purity").exists()


def test_training_on_one_class_says_so(run, write):
    for n in range(6):
        body = f"public static int F(int x) => System.Math.Abs(x) + C{(n + 1) % 6}.G(x);"
        write(f"C{n}.cs", f"class C{n} {{ {body} public static int G(int x) => x; }}")
    code, _, err = run("train", "--jobs", 1)
    assert code == 2
    assert "only one class" in err
    assert "and 0 impure examples" in err


@pytest.mark.parametrize("output", ["A.cs", "A.cs/forests"])
def test_training_checks_its_destination_first(run, output):
    code, _, err = run("train", "-o", output)
    assert code == 2
    assert "A.cs is a file, not a folder" in err


def test_a_folder_trained_for_another_definition_says_which(run, write):
    write("forests/deterministic.json", "{}")
    code, _, err = run("scan", "--model", "forests", "--definition", "strict")
    assert code == 2
    assert "forests: trained for the definition deterministic, not strict" in err
