"""A bug in any stage costs the member in which it strikes, and makes its callers unknown."""

import pytest

from purity._binding import bound
from purity._effects import evaluation
from purity._ir import instructions as ir
from purity._lowering import members
from purity._vocabulary import Cause

SOURCE = """
    class A {
        static int Struck(object gate) { lock (gate) return 1; }
        static int Caller() => Struck(null);
        static int Bystander() => 2;
    }"""


def crash(*_):
    raise KeyError("injected")


@pytest.mark.parametrize(
    ("rules", "key"), [(members._RULES, bound.Lock), (evaluation._RULES, ir.Assume)]
)
def test_a_crash_is_confined(analysed, monkeypatch, rules, key):
    monkeypatch.setitem(rules, key, crash)
    struck, caller, bystander = analysed(SOURCE).judgements
    assert [each.verdict for each in (struck, caller, bystander)] == ["unknown", "unknown", "pure"]
    assert struck.failure.cause is Cause.INTERNAL_ERROR
    assert caller.failure is None
    assert [each.cause for each in caller.blockers] == [Cause.INTERNAL_ERROR]
