"""Each effect and each blocker is explained by one of the shortest chains of calls."""

import pytest

from purity._base.vocabulary import Assumption, Cause, Effect

SOURCE = """\
class A {
    static int total;
    int own;
    static void Far() => Near();
    static void Near() => total++;
    static void Both() { Far();
        Near(); }
    void Adds(System.Collections.Generic.List<int> xs) => xs.Add(1);
    static void Run(System.Action f) => f();
    void ByLambda() => Run(() =>
        own++);
    static void Blind() => Missing.Library.Go();
    static void CallsBlind() => Blind();
    static string Show<T>(T value) { lock (value) return value.ToString(); }
}
"""


@pytest.fixture
def explain(analysed):
    analysis = analysed(SOURCE)
    return lambda name: analysis.explain(next(j for j in analysis.judgements if name in j.id))


@pytest.mark.parametrize(
    ("name", "effect", "chain"),
    [
        (".Both", Effect.WRITES_STATIC, [(7, "calls A.Near"), (5, "writes A.total")]),
        (
            ".Adds",
            Effect.WRITES_ARGUMENT,
            [(8, "calls List.Add"), (0, "changes an object that it is given")],
        ),
        (
            ".ByLambda",
            Effect.WRITES_THIS,
            [(10, "calls a lambda in A.ByLambda"), (11, "writes A.own")],
        ),
    ],
)
def test_an_effect_leads_to_its_line(explain, name, effect, chain):
    steps = dict(explain(name).effects)[effect]
    assert [(step.line, step.action) for step in steps] == chain


def test_a_blocker_leads_to_its_line(explain):
    blocker, steps = explain(".CallsBlind").blockers[0]
    assert blocker.cause is Cause.UNRESOLVED
    assert [step.line for step in steps] == [13, 12]


def test_assumptions_are_named(explain):
    assert explain(".Show").assumptions == (Assumption.OBJECT_METHODS, Assumption.LOCK)
    assert explain(".Both").assumptions == ()
