"""The forest does not vouch for a method in which a forbidden effect was seen, and may happen."""

from pathlib import Path

import purity
from purity import Verdict

SOURCE = """
class Loud : System.Exception { static int n; public override string Message => $"{n++}"; }
class C { static string Describe() => new System.Exception("a", new Loud()).ToString(); }
"""


def test_an_override_that_may_run_is_never_predicted_pure(tmp_path: Path) -> None:
    (tmp_path / "a.cs").write_text(SOURCE, encoding="utf-8")
    methods = {method.id: method for method in purity.scan(tmp_path, jobs=1).methods}
    assert methods["M:C.Describe"].pure_probability is not None
    assert methods["M:C.Describe"].verdict in (Verdict.UNKNOWN, Verdict.IMPURE)
