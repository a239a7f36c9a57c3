"""A solution that is made from another, or with workers, equals a fresh one, and costs less."""

import sys
from collections import Counter

import pytest

from purity._analysis.effects import solution as solving
from purity._analysis.linking import linker as linking
from purity._analysis.solver import limits
from purity._analysis.solver.drafts import Draft
from purity._project.settings.model import Settings
from purity._scan.judging import scheduling
from purity._scan.resident.session import Resident
from purity._scan.scanning import run_scan
from tests.folders import CASES

SOURCE = """
    using System; using System.Collections.Generic;
    public class Shape { public virtual int Area() => 1; }
    public interface ISink { void Put(); }
    public class NullSink : ISink { public void Put() { } }
    public class A {
        public static void Send(ISink sink) => sink.Put();
        public static void Start() => Later();
        static void Later() { }
        static readonly List<int> table = new();
        int seed = 1; string text;
        public string Text => text ??= new string('a', seed);
        public static int Size() => table.Count;
        public static int Measure(Shape shape) => shape.Area();
        static int Even(int n) => n == 0 ? 1 : Odd(n - 1);
        static int Odd(int n) => n == 0 ? Leaf(n) : Even(n - 1);
        static int Leaf(int n) { return n; }
        public static int Top(int n) => Even(n);
        public int Idle() { return 0; }
        /**/
    }"""


def everything(found):
    return found.report, [*map(found.analysis.explain, found.analysis.judgements)]


@pytest.fixture
def work(monkeypatch):
    counts = Counter()

    def count(owner, name):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: counts.update([name]) or original(*given))

    count(Draft, "improve")
    count(linking, "overview_of")
    count(solving, "conclude")
    return counts


@pytest.mark.parametrize(
    ("before", "after", "most_evaluations", "redone", "changed"),
    [
        ("return n;", "return n + 1;", 0, "", ""),
        ("/**/", "int Added() => 2;", 1, "", "Added"),
        ("return n;", "Console.Beep(); return n;", 12, "", "Even Odd Leaf Top"),
        ("return n;", "return Top(n);", 12, "", ""),
        ("Later() { }", "Later() { Console.Beep(); }", 4, "", "Later Start"),
        ("Put() { }", "Put() { Console.Beep(); }", 6, "overview_of conclude", "Put Send"),
        ("return 0;", "table.Clear(); return 0;", 2, "conclude", "Idle Size"),
        ("return 0;", "seed++; return 0;", 2, "conclude", "Idle get_Text"),
        ("return 0;", "_ = text.Length; return 0;", 6, "overview_of conclude", "Idle get_Text"),
        (
            "/**/",
            "class Loud : Shape { public override int Area() => Console.Read(); }",
            6,
            "overview_of conclude",
            "Area Measure",
        ),
    ],
)
def test_an_edit_and_its_undoing_redo_only_what_they_touch(
    tmp_path, work, before, after, most_evaluations, redone, changed
):
    path, settings = tmp_path / "A.cs", Settings(cache=False, jobs=1)
    path.write_text(SOURCE)
    resident = Resident(tmp_path, settings, None)
    earlier = resident.scan()
    for text in (SOURCE.replace(before, after), SOURCE):
        work.clear()
        resident.edit(path, text)
        revised = resident.scan()
        assert work.pop("improve", 0) <= most_evaluations
        assert set(work) == set(redone.split())
        path.write_text(text)
        assert everything(revised) == everything(run_scan(tmp_path, settings, None))
        old, new = ({(m.id, m.effects) for m in s.report.methods} for s in (earlier, revised))
        names = {id_.partition("(")[0].rpartition(".")[2] for id_, _ in old ^ new}
        assert names == set(changed.split())
        earlier = revised


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
@pytest.mark.parametrize("name", ["dispatch", "caches", "statics"])
def test_what_workers_solve_is_taken_over_unchanged(monkeypatch, name):
    monkeypatch.setattr(limits, "LARGE_RECURSION", 2)
    path = CASES / f"{name}.cs"
    alone = run_scan(path, Settings(cache=False, jobs=1), None)
    monkeypatch.setattr(scheduling, "_ROOTS_IN_A_BATCH", 1)
    monkeypatch.setattr(scheduling, "_BATCHES_WORTH_WORKERS", 0)
    monkeypatch.setattr(scheduling, "_FREE", None)  # This process leaves all the rest to them.
    monkeypatch.setattr(scheduling, "_solve_from_last", solve_all_backwards)
    helped = run_scan(path, Settings(cache=False, jobs=3), None)
    assert everything(helped) == everything(alone)
    solved = helped.analysis.programs[0].solution.solved
    assert solved.evaluated < len(solved.units) / 2


def solve_all_backwards(solver, batches, claims, original=scheduling._solve_from_last):
    scheduling._FREE = 0  # In the worker alone.
    return original(solver, batches, claims)


def test_a_stored_solution_is_not_used_once_a_field_holds_delegates(tmp_path):
    source = """
        public class A {{
            readonly {} work;
            public A() {{ work = (System.Func<int>)(() => 1); }}
            object Work() => work;
            public int Run() => ((System.Func<int>)Work())();
        }}"""
    for type_ in ("object", "System.Func<int>", "object"):
        (tmp_path / "A.cs").write_text(source.format(type_))
        stored, fresh = (run_scan(tmp_path, Settings(cache=c, jobs=1), None) for c in (True, False))
        assert everything(stored) == everything(fresh)
