"""`purity suggest` drafts declarations, and they settle the verdicts that it said they block."""

import json
import tomllib
from unittest.mock import Mock

import pytest

from purity._forest.members.declaring import Guess
from purity._uses.reports.suggestions import as_declarations

SOURCE = """
using System.Threading; using System.Threading.Tasks;
interface IRates { int GetRate(); }
class A {
    Cart cart; OrdersClient client;
    int One() => cart.Count;
    int Two() => One();
    int Three(IRates rates) { var count = cart.Count; return rates.GetRate(); }
    void Grow() { cart.Add(1); }
    async Task Send(CancellationToken token) { await client.SendAsync(token); }
    static extern int Native();
    int Low() => Native();
}
"""


def verdicts(run):
    methods = json.loads(run("scan", "--static-only", "--format", "json").out)["methods"]
    return {method["id"][4:].partition("(")[0]: method["verdict"] for method in methods}


def test_members_are_ranked_by_the_verdicts_that_they_block(run, write):
    write("A.cs", SOURCE)
    code, out, _ = run("suggest")
    declared = tomllib.loads(out)["declare"]
    assert (code, next(iter(declared.items()))) == (0, ("Cart.Count", []))
    assert "blocks 3 methods, 2 by itself" in out
    assert "writes-this" in declared["Cart.Add"]
    assert "io" in declared["OrdersClient.SendAsync"]
    assert "A.Native" not in declared
    assert "no guess (extern)" in out


def test_the_output_is_settings_that_decide_those_verdicts(run, write):
    write("A.cs", SOURCE)
    assert set(verdicts(run).values()) == {"unknown"}
    write("purity.toml", run("suggest").out)
    assert run("scan").err == ""
    after = verdicts(run)
    assert (after["Two"], after["Grow"], after["Send"]) == ("pure", "impure", "impure")
    assert [name for name, verdict in after.items() if verdict == "unknown"] == ["Low"]


def test_the_list_can_be_cut_short(run, write):
    write("A.cs", SOURCE)
    out = run("suggest", "--top", 1).out
    assert list(tomllib.loads(out)["declare"]) == ["Cart.Count"]
    assert "more; --top" in out


def test_with_nothing_unseen_it_says_so(run, write):
    write("A.cs", "class A { int F() => 1; }")
    code, out, _ = run("suggest")
    assert (code, tomllib.loads(out)) == (0, {})
    assert "No verdict waits" in out


@pytest.mark.parametrize(
    ("effects", "confidence", "is_live"),
    [((), 0.99, True), ((), 0.77, False), (("throws",), 0.77, False), (("io",), 0.77, True)],
)
def test_only_a_sure_guess_of_purity_can_be_pasted_as_it_is(effects, confidence, is_live):
    suggestion = Mock(guess=Guess(effects, confidence), blocks=1, blocks_alone=1)
    suggestion.name = "Prices.Get"
    text = "\n".join("".join(span.text for span in row) for row in as_declarations([suggestion], 1))
    assert '"Prices.Get" = [' in text
    assert ("Prices.Get" in tomllib.loads(text)["declare"]) is is_live
