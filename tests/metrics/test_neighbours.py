"""The metrics that look beyond the method count other methods' verdicts, and never its own."""

import pytest

from purity._metrics.catalogue import categories
from purity._pipeline.analysis import analyse
from purity._pipeline.options import Mask, Options
from purity._pipeline.prediction import header, measure
from purity._workspace.loader import load_workspace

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
    def run(source, name, **options):
        (tmp_path / "a.cs").write_text(source)
        analysis = analyse(load_workspace(tmp_path), Options(jobs=1, **options))
        judgement = next(each for each in analysis.judgements if each.id.startswith(f"M:N.{name}"))
        row = dict(zip(header(), measure(analysis, [judgement])[0], strict=True))
        return {metric.name: row[metric.name] for metric in categories()[-1].metrics}

    return run


def test_each_metric(measured):
    found = measured(SOURCE, "A.GetAsked")
    assert found.pop("local_name_risk") > 0.8
    assert found == {
        "decided_in_type": 4,
        "pure_in_namespace": 0.597,  # 3 of 5, drawn towards the methods' 3.5 of 6
        "pure_in_type": 0.517,
        "pure_in_role": 0.958,
        "pure_namesakes": 0.948,
        "repeatable_in_type": 0.283,
        "unseen_member_uses": 2,
        "unseen_member_discarded": 0.333,
        "unseen_type_discarded": 0.333,
        "exposed_type_discarded": 0.333,
        "unseen_member_in_impure": 0.444,
    }


def test_a_methods_own_verdict_is_left_out(measured):
    impure = SOURCE.replace("GetOne() => 1", "GetOne() => n++")
    assert measured(impure, "A.GetOne") == measured(SOURCE, "A.GetOne")


def test_a_masked_types_verdicts_are_left_out(measured):
    masked = measured(SOURCE, "A.GetAsked", mask=Mask(effects=("N.B",)))
    assert masked == measured(SOURCE.replace("int GetAsked() => 2;", ""), "A.GetAsked")
