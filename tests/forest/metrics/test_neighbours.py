"""The metrics that look beyond the method count other methods' verdicts, and never its own."""

import pytest

from purity._forest.metrics.catalogue import Scope, metrics_of
from purity._project.workspace.loader import load_workspace
from purity._scan.analysis import analyse
from purity._scan.forest.measuring import header, measure
from purity._scan.running.options import Options

SOURCE = """
namespace N;
class A {
    int n;
    int GetOne() => 1;
    long GetTicks() => System.DateTime.Now.Ticks;
    void Frob() => n++;
    void Both(Gone g) { n++; g.Frob(); }
    int GetAsked(Gone g) => g.Frob();
}
class B { int GetAsked() => 2; }
"""


@pytest.fixture
def measured(tmp_path):
    def run(source, name):
        (tmp_path / "a.cs").write_text(source)
        analysis = analyse(load_workspace(tmp_path), Options(jobs=1))
        judgement = next(each for each in analysis.judgements if each.id.startswith(f"M:N.{name}"))
        row = dict(zip(header(), measure(analysis, [judgement])[0], strict=True))
        return {metric.name: row[metric.name] for metric in metrics_of(Scope.SCAN)}

    return run


def test_each_metric(measured):
    found = measured(SOURCE, "A.GetAsked")
    assert found == {
        "decided_in_type": 4,
        "pure_in_namespace": 0.597,  # 3 of 5, drawn towards the methods' 3.5 of 6
        "pure_in_type": 0.517,
        "pure_in_role": 0.958,
        "pure_namesakes": 0.948,
        "repeatable_in_type": 0.283,
        "repeatable_in_role": 0.542,
        "repeatable_namesakes": 0.802,
        "strict_in_role": 0.542,
        "strict_namesakes": 0.802,
        "unseen_member_uses": 2,
        "unseen_member_discarded": 0.333,
        "unseen_type_discarded": 0.333,
        "exposed_type_discarded": 0.333,
        "unseen_member_in_impure": 0.75,  # its one other user, by member and by type
        "unseen_member_in_unrepeatable": 0.75,
        "unseen_member_in_unstrict": 0.75,
        "local_name_risk": 0.875,  # `A.Frob`, by name and by verb
        "local_name_instability": 0.875,
        "local_name_laxity": 0.875,
        "exposed_local_name_risk": 0.875,
        "exposed_member_discarded": 0.333,
        "exposed_type_commanded": 0,
        "exposed_outside_queries": 0.5,
        "contained_outside_queries": 0,
        "worst_exposed_suspicion": 0.542,  # (0.5 + 0.875 + 0.333 + 0 + 1) / 5
        "total_exposed_suspicion": 0.542,
        "worst_contained_suspicion": 0,
    }


def test_each_definition_has_its_own_namesakes(measured):
    source = """namespace N; class A {
        static int Frob() => System.Environment.TickCount;
        static int Twist() => throw new System.Exception();
        int One() => Gone.Frob();
        int Two() => Gone.Twist(); }"""
    names = ("local_name_risk", "local_name_instability", "local_name_laxity")
    one, two = (measured(source, name) for name in ("A.One", "A.Two"))
    assert [one[name] > 0.5 for name in names] == [False, True, True]
    assert [two[name] > 0.5 for name in names] == [False, False, True]


def test_calls_on_existing_state_are_told_from_others(measured):
    source = "namespace N; class A { void M(Gone g) { g.Add(); g.Frob(); Lost.Frob(); } }"
    found = measured(source, "A.M")
    assert found["exposed_type_commanded"] == 0.333
    assert found["contained_outside_queries"] > 0.5
    suspicions = ("worst_contained", "worst_exposed", "total_exposed")
    contained, worst, total = (found[f"{name}_suspicion"] for name in suspicions)
    assert 0 < contained < worst < total


def test_a_methods_own_verdict_is_left_out(measured):
    impure = SOURCE.replace("GetOne() => 1", "GetOne() => n++")
    assert measured(impure, "A.GetOne") == measured(SOURCE, "A.GetOne")


def test_it_is_left_out_of_its_unseen_members_users_too(measured):
    unknown = SOURCE.replace("{ n++; g.Frob(); }", "{ g.Frob(); }")
    assert measured(unknown, "A.Both") == measured(SOURCE, "A.Both")
