"""Predictions from a one-split forest: pure unless the method has a statement that is a call."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from purity._base.errors import InputError
from purity._base.vocabulary import Definition, Effect
from purity._forest.learning.forest import Forest
from purity._forest.learning.model import Calibration, Model, Thresholds
from purity._forest.members.guards import Objection
from purity._project.workspace.loader import load_workspace
from purity._scan.analysis import analyse
from purity._scan.forest.measuring import header, measure
from purity._scan.forest.prediction import predict
from purity._scan.forest.reasons import reasons
from purity._scan.running.options import Options

STUMP = Model(
    Definition.SIDE_EFFECT_FREE,
    ("call_statements",),
    Forest(
        roots=np.array([0], np.int32),
        column=np.array([0, -1, -1], np.int32),
        threshold=np.array([0.5, 0, 0]),
        left=np.array([1, 1, 2], np.int32),
        right=np.array([2, 1, 2], np.int32),
        purity=np.array([0.5, 0.9, 0.05]),
    ),
    Calibration(((0, 0), (1, 1))),
    Thresholds(pure=0.8, impure=0.9),
)


@pytest.fixture
def analysed(tmp_path):
    def run(members: str, **options):
        (tmp_path / "C.cs").write_text(f"using System;\nclass C {{\n{members}\n}}")
        return analyse(load_workspace(tmp_path), Options(jobs=1, **options))

    return run


def check(analysis, expected: dict[str, tuple[str, float | None]], **arguments) -> None:
    found = {
        judgement.id.partition("(")[0].rpartition(".")[2]: (each.verdict, each.confidence)
        for judgement, each in predict(analysis, STUMP, **arguments).items()
    }
    assert found == expected


def test_only_unknown_methods_are_asked_about(analysed):
    analysis = analysed("""
        int f;
        int Known() => 1;
        void Traced() { f = Gone.Get(); }
        int Broken() { return 1 +; }
        int CallsBroken() => Broken() + Gone.Get();
        int Reads() => Gone.Get();
        void Acts() { Gone.Run(); }""")
    check(analysis, {"Reads": ("pure", 0.9), "Acts": ("impure", 0.95)})


def test_the_threshold_can_be_moved(analysed):
    analysis = analysed("int M() => Gone.Get();")
    check(analysis, {"M": ("unknown", None)}, threshold=0.95)
    with pytest.raises(InputError, match=r"from 0\.5 to 1"):
        predict(analysis, STUMP, threshold=0.2)


def test_a_method_with_conditions_is_at_best_conditional(analysed):
    check(analysed("int M(Func<int> f) => f() + Gone.Get();"), {"M": ("conditional", 0.9)})


def test_a_caller_shares_its_callees_fate(analysed):
    analysis = analysed("int Top() => Low();\nint Low() { Gone.Run(); return 1; }")
    check(analysis, {"Top": ("impure", 0.95), "Low": ("impure", 0.95)})
    texts = [[each.text for each in reasons(analysis, it, STUMP)] for it in analysis.judgements]
    assert texts[0][0] == "it depends on M:C.Low, which is less likely to be pure"
    assert texts[1] == ["statements that are only a call: 1, which suggests impure"]


def test_unless_it_gives_the_callee_only_fresh_objects(analysed):
    analysis = analysed("""
        static int Top() => Low(new int[1]);
        static int Low(int[] a) { Gone.Fill(a); return 1; }""")
    check(analysis, {"Top": ("pure", 0.9), "Low": ("impure", 0.95)})


def test_the_forest_abstains_on_a_cause_that_masking_cannot_imitate(analysed):
    analysis = analysed("static extern int Native();\nint M() => Native();\nvoid N() { Native(); }")
    check(analysis, {"M": ("unknown", None), "N": ("unknown", None)}, threshold=0.5)
    assert [one.pure_probability for one in predict(analysis, STUMP).values()] == [0.75, 0.05]


STATE = "int n; Gone gone; Gone kept; public Func<int> hook; Store store = new Store(k => k);\n"


@pytest.mark.parametrize(
    ("member", "objection"),
    [
        ("object M() => gone.Name = 1;", Objection.WRITE),
        ("object M() => Gone.Shared = 1;", Objection.WRITE),
        ("int M() { int[] cells = gone.Cells; return cells[0] = 1; }", Objection.WRITE),
        ("object M() => Gone.Map(() => n++);", Objection.WRITE),
        ("object M() => N(gone); static object N(Gone g) => g.Part.Name = 1;", Objection.WRITE),
        ("int M(int[] a) { int[] b = new Gone(a).Cells; return b[0] = 1; }", Objection.WRITE),
        ("int M(int[] a) { int[] b = new Gone().Find(a); return b[0] = 1; }", Objection.WRITE),
        ("int M() { int[] b = new Gone().Cells; return b[0] = 1; }", Objection.WRITE),
        ("int M() { int[] b = new Gone().Cells; return b[0]; }", None),
        ("int M() => N()[0][0] = 1; int[][] N() => new int[][] { gone.Cells };", Objection.WRITE),
        ("object M() => N()[0] = null; int[][] N() => new int[][] { gone.Cells };", None),
        ("object M() => new Gone { Then = () => n++ };", Objection.WRITE),
        ("object M() => Gone.Map(N()); Func<int> N() => () => n++;", Objection.WRITE),
        ("object M() => Gone.Map(N()); Func<int> N() => () => n + 1;", None),
        ("object M(Func<int>[] all) => Gone.Map(all[0]);", Objection.STORED_DELEGATE),
        ("Gone M() => kept ??= Gone.Make();", Objection.CACHE),
        ("object M() => Gone.Map(Console.Read);", Objection.DELEGATE),
        ("object M() => Gone.Map(hook);", Objection.STORED_DELEGATE),
        ("object M() => store.Get(1);", Objection.KEPT_DELEGATE),
        (
            "object M() => gone.Get(); class D : Gone { int k; public override int Get() => k++; }",
            Objection.OVERRIDE,
        ),
        ("object M() => gone.Xqzv();", Objection.NAME),
        ("object M() => new Gone { Name = gone };", None),
        ("object M() => N(new Gone()); static object N(Gone g) => g.Name = 1;", None),
        ("object M() => Gone.Map(() => n + 1);", None),
    ],
)
def test_what_was_seen_is_never_guessed_away(analysed, member, objection):
    predictions = predict(analysed(STATE + member), STUMP, threshold=0.5)
    (found,) = (one for method, one in predictions.items() if method.id.startswith("M:C.M"))
    expected = ("unknown", (objection,)) if objection else ("pure", ())
    assert (found.verdict, found.objections) == expected


def test_a_delegate_that_is_passed_on_to_unseen_code_is_a_condition(analysed):
    (found,) = predict(analysed("object M(Func<int> f) => Gone.Map(f);"), STUMP).values()
    assert (found.verdict, found.conditions) == ("conditional", ("f",))


def test_nothing_is_called_impure_for_what_the_project_may_allow(analysed):
    analysis = analysed("void M() { Gone.Log(); }", allowed=frozenset({Effect.LOGS}))
    check(analysis, {"M": ("unknown", None)})


def test_each_definition_needs_its_own_forest(analysed):
    members = "int f;\nint UsesThis() => f + Gone.Get();\nstatic int M() => Gone.Get();"
    analysis = analysed(members, definition=Definition.STRICT)
    with pytest.raises(InputError, match="trained for the definition side-effect-free"):
        predict(analysis, STUMP)
    strict = replace(STUMP, definition=Definition.STRICT)
    assert [judgement.id for judgement in predict(analysis, strict)] == ["M:C.M"]


def test_a_broken_method_can_still_be_measured(analysed):
    analysis = analysed("int Broken(int a) { return 1 +; }")
    (row,) = measure(analysis, analysis.judgements)
    assert dict(zip(header(), row, strict=True))["parameters"] == 1


def test_predicting_does_not_load_scikit_learn():
    code = (
        "import sys, purity._scan.forest.prediction as p\n"
        "from purity._base.vocabulary import Definition\n"
        "p.shipped_model(Definition.STRICT)\n"
        "print(sorted({'sklearn', 'imblearn', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
