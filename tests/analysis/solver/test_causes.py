"""A walk finds every cause of an effect, where a verdict keeps only one."""

import pytest

from purity._analysis.effects.call_graph import CallGraph
from purity._analysis.effects.causes import Walk, origin_of
from purity._analysis.verdicts.evidence import chain_of
from purity._base.vocabulary import Effect, Kind

SOURCE = """\
using System; using System.IO; using System.Collections.Generic;
interface IStore { void Save(); }
class Disk : IStore { public void Save() => File.Delete("a"); }
class Tape : IStore { public void Save() => File.Delete("b"); }
class A {
    static int total, other;
    static void Twice() { File.Delete("c");
        File.Delete("d"); }
    static void Many(IStore store) { Twice(); store.Save(); Twice(); Many(store); }
    static void Counts() { total++;
        other++; }
    static void Fails() => throw new Exception();
    static void Catches() { try { Fails(); } catch { } }
    static void CatchesOnce() { try { Fails(); } catch { }
        Fails(); }
    static void Adds(List<int> xs, List<int> ys) { xs.Add(1);
        ys.Add(2); }
    static void AddsToNew() => Adds(new List<int>(), new List<int>());
    static void ByLambda(List<string> names) => names.ForEach(name =>
        File.Delete(name));
}
"""


@pytest.mark.parametrize(
    ("name", "word", "lines"),
    [
        ("Twice", Kind.FILE, [7, 8]),
        ("Many", Kind.FILE, [3, 4, 7, 8]),
        ("Many", Effect.IO, [3, 4, 7, 8]),
        ("Many", Kind.CLOCK, []),
        ("Counts", Effect.WRITES_STATIC, [10, 11]),
        ("Catches", Effect.THROWS, []),
        ("CatchesOnce", Effect.THROWS, [12]),
        ("Adds", Effect.WRITES_ARGUMENT, [16, 17]),
        ("AddsToNew", Effect.WRITES_ARGUMENT, []),
        ("ByLambda", Kind.FILE, [20]),
    ],
)
def test_each_place_where_an_effect_arises_is_found_once(analysed, name, word, lines):
    analysis = analysed(SOURCE)
    member = next(j for j in analysis.judgements if j.id.partition("(")[0] == f"M:A.{name}")
    ((solution, key),) = analysis.code_of(member)
    graph, behaviour = CallGraph(solution), solution.behaviour(key)
    causes = list(Walk(graph, [key]).causes(key, word))
    assert {trace.procedure for trace in causes} <= {key}
    origins = (chain_of(behaviour, origin_of(trace, graph))[0] for trace in causes)
    assert sorted(step.line for step in origins) == lines
