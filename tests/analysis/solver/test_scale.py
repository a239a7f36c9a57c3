"""Large and recursive programs settle, and widening never hides a write."""

import pytest

from purity._analysis.ir.program import Role
from purity._analysis.solver import limits
from purity._analysis.solver.budget import TOO_LARGE, Grain, OverBudgetError
from purity._analysis.solver.evaluation import Evaluation
from purity._base.vocabulary import Cause


def chain(length, last):
    calls = "".join(f"static void M{n}(int[] a) => M{n + 1}(a);\n" for n in range(length))
    return f"class A {{ {calls} static void M{length}(int[] a) {{ {last} }} }}"


@pytest.mark.parametrize(
    ("last", "verdict"),
    [("", "pure"), ("a[0] = 1;", "impure"), ("M0(a);", "pure"), ("a[0] = 1; M0(a);", "impure")],
)
def test_a_long_chain_or_cycle(verdicts, last, verdict):
    assert set(verdicts(chain(1500, last)).values()) == {verdict}


def wide(count):
    """`Wrap` buries its argument in one of many objects, and `Poke` writes inside each of them."""
    boxes = "".join(f"class Box{n} {{ public Cell Held; }}" for n in range(count))
    fields = "".join(f"public Box{n} F{n};" for n in range(count))
    filled = ",".join(
        f"F{n} = new() {{ Held = {'c' if n == 7 else 'new()'} }}" for n in range(count)
    )
    pokes = "".join(f"w.F{n}.Held.N++;" for n in range(count))
    return f"""
        class Cell {{ public int N; }} {boxes} class Wide {{ {fields} }}
        class A {{
            static Wide Wrap(Cell c) => new Wide {{ {filled} }};
            static void Poke(Wide w) {{ {pokes} }}
            static void Old(Cell c) => Poke(Wrap(c));
            static void Fresh() => Poke(Wrap(new Cell()));
        }}"""


def test_a_widened_summary_keeps_its_writes(verdicts):
    found = verdicts(wide(3 * limits.MOST_PATHS))
    assert (found["A.Old"], found["A.Fresh"], found["A.Wrap"]) == ("impure", "pure", "pure")


NESTED = """
    using System;
    class A {
        static void Run(Action f) => f();
        static void Nested(Action f) => Run(() => Run(f));
        static void Top(int[] a) => Nested(() => Nested(() => a[0] = 1));
    }"""


def test_running_out_of_effort_is_never_pure(verdicts, monkeypatch):
    assert verdicts(NESTED)["A.Top"] == "impure"
    monkeypatch.setattr(limits, "MOST_EFFORT", 0)
    assert verdicts(NESTED)["A.Top"] == "unknown"


MERGEABLE = """class N { public N X; public int V; static int calls;
    static N Keeps(N a) { var p = new N(); p.X = a; var q = new N();
                          q.X = new N(); q.X.V = 1; return q; }
    static void Writes(N a) { var p = new N(); p.X = a; p.X.V = 1; }
    static void WritesPlainly(N a) { var p = new N(); p.X = a; a.V = 1; }
    static void Either(N a, bool b) { (b ? a : new N()).V = 1; }
    static void Counts() { System.Action count = () => calls++; count(); }
    static N Makes() => new N { X = new N() };
    static N KeepsItsOwn() => Keeps(new N()); }"""


@pytest.mark.parametrize(
    ("grain", "expected"),
    [
        (Grain.SITES, "pure impure impure impure impure pure pure"),
        (Grain.TYPES, "unknown impure impure impure impure pure pure"),
        (Grain.KINDS, "unknown impure impure impure impure pure pure"),
        (Grain.NONE, "unknown unknown impure impure unknown unknown unknown"),
    ],
)
def test_a_coarser_grain_neither_hides_nor_invents_a_write(analysed, monkeypatch, grain, expected):
    run = Evaluation.run

    def overspend(evaluation, changed_calls):
        if evaluation.frame.grain < grain and evaluation.frame.procedure.role is Role.METHOD:
            raise OverBudgetError
        run(evaluation, changed_calls)

    monkeypatch.setattr(Evaluation, "run", overspend)
    judgements = analysed(MERGEABLE).judgements
    assert [judgement.verdict for judgement in judgements] == expected.split()
    unknown = (judgement for judgement in judgements if judgement.verdict == "unknown")
    assert all(judgement.blockers[0].cause is Cause.LIMIT for judgement in unknown)


def test_a_method_past_every_budget_says_so(analysed, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_PER_EVALUATION", 0)
    monkeypatch.setattr(limits, "STEPS_PER_INSTRUCTION", 0)
    (method,) = analysed("class A { static void F(A a) => F(a); }").judgements
    assert (method.verdict, method.failure) == ("unknown", TOO_LARGE)


@pytest.mark.parametrize("steps", [1, 1000])
def test_a_component_past_its_budget_is_never_pure(verdicts, monkeypatch, steps):
    monkeypatch.setattr(limits, "STEPS_PER_COMPONENT", steps)
    monkeypatch.setattr(limits, "SHARED_STEPS_PER_INSTRUCTION", 0)
    # The write moves one parameter along in each round, so the ring is slow to settle.
    source = """class A {
        static void F(int[] a, int[] b, int[] c, int[] d) { a[0] = 1; G(b, c, d, a); }
        static void G(int[] a, int[] b, int[] c, int[] d) => F(a, b, c, d);
        static void Last(int[] d) => F(new int[1], new int[1], new int[1], d); }"""
    found = verdicts(source)
    assert found["A.F"] == "impure"
    assert found["A.Last"] == ("impure" if steps == 1000 else "unknown")
    assert "pure" not in found.values()
