"""Binding one member is bounded in steps."""

from purity._csharp.syntax import limits
from tests.csharp.binding.harness import check

OVERLOADS = "static int F(Func<int, int> f) => 0; static int F(Func<string, int> f) => 0;"


def test_a_large_lambda_that_is_tried_many_times_passes_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "MOST_REBINDING", 200)
    code = f"F(a => F(b => F(c => {'a.Length + ' * 20} b.Length + c.Length)))"
    message = "trying its lambdas against overloads takes more than 200 steps"
    check(f"{OVERLOADS} int M() => {code};", f"?limit:{message}")


def test_a_lambda_that_is_bound_once_costs_no_steps(monkeypatch):
    monkeypatch.setattr(limits, "MOST_REBINDING", 0)
    check("Func<int, int> M() => a => a;", "return (int a) => return a")
