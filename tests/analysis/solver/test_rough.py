"""Never-pure procedures of a large recursion are evaluated roughly, and keep their effects."""

import pytest

from purity._analysis.solver import limits
from purity._analysis.solver.drafts import Draft

TANGLE = """
    using System; using System.Collections.Generic; using System.Diagnostics; using System.IO;
    class Node {{ internal Node a, b, c, d, e, f; internal int n; internal Action work; }}
    class Loud {{ public override string ToString() => File.ReadAllText("a"); }}
    class Quiet {{ internal virtual int Go() => 1; }}
    class A {{
        static readonly List<int> log = new();
        static Node Any(Node x) => x.a ?? x.b ?? x.c ?? x.d ?? x.e ?? x.f;
        static void Fill(List<int> list) => list.Add(1);
        static void Arm(Node x) => x.work = () => File.Delete("a");
        {members}
        static void Subject(Node x) {{ M0(x); {statement} }}
        static int Bystander(Node x) => Any(x).n;
    }}"""


def tangle(size, statement=""):
    members = (
        f"static void M{n}(Node x) {{ Trace.Flush(); Any(x).n++; M{(n + 1) % size}(Any(x)); }}"
        for n in range(size)
    )
    return TANGLE.format(members="\n".join(members), statement=statement)


def named(analysis, name):
    return next(found for found in analysis.judgements if f".{name}(" in found.id)


def is_rough(analysis, name):
    (program,) = analysis.programs
    units = program.solution.units
    return next(
        unit for key, unit in units.items() if key.endswith(f".{name}(Node)")
    ).summary.is_rough


@pytest.mark.parametrize(("size", "expected"), [(3, False), (limits.LARGE_RECURSION, True)])
def test_only_a_large_recursion_makes_its_callers_rough(analysed, size, expected):
    analysis = analysed(tangle(size))
    assert is_rough(analysis, "Subject") is expected
    assert set(named(analysis, "Subject").effects) == {"logs", "writes-argument"}
    assert named(analysis, "Bystander").verdict == "pure"


@pytest.mark.parametrize(
    ("statement", "effect"),
    [
        ("Fill(log);", "writes-static"),
        ("var held = new List<List<int>> { log }; Fill(held[0]);", "writes-static"),
        ("Any(Any(x)).work();", "io"),
        ('new List<int> { 1 }.ForEach(_ => File.Delete("a"));', "io"),
        ("var y = new Node { work = () => _ = DateTime.Now }; y.work();", "nondeterministic"),
        ('_ = $"{new Loud()}";', "io"),
    ],
)
def test_a_rough_procedure_lists_the_complete_effects(analysed, monkeypatch, statement, effect):
    monkeypatch.setattr(limits, "LARGE_RECURSION", 3)
    analysis = analysed(tangle(3, statement))
    assert is_rough(analysis, "Subject")
    assert effect in named(analysis, "Subject").effects


def test_a_recursion_costs_a_few_evaluations_for_each_member(analysed, monkeypatch):
    improve, keys = Draft.improve, []
    monkeypatch.setattr(
        Draft,
        "improve",
        lambda self, *rest: keys.append(self.procedure.key) or improve(self, *rest),
    )
    analysed(tangle(1000))
    assert 1000 < len(keys) < 5000


def test_a_write_through_a_forgotten_path_still_refutes_a_cache(verdicts, monkeypatch):
    source = """
        using System.Collections.Generic; using System.Diagnostics; using System.Linq;
        class C {
            readonly List<int> a = new(), b = new(), c = new(), d = new(), e = new(), f = new();
            readonly List<int> steady = new();
            int[] first, second;
            public int OfChanged() => (first ??= f.ToArray()).Length;
            public int OfSteady() => (second ??= steady.ToArray()).Length;
            public void Change() {
                Trace.Flush(); Trace.Flush(); (a ?? b ?? c ?? d ?? e ?? f).Add(1);
            }
        }"""
    monkeypatch.setattr(limits, "STEPS_BEFORE_ROUGHNESS", 0)
    found = verdicts(source)
    assert (found["C.OfChanged"], found["C.OfSteady"]) == ("impure", "pure")


def test_a_doubtful_write_hides_no_later_sure_one(analysed, monkeypatch):
    source = """
        using System.Collections.Generic; using System.Diagnostics;
        class C {
            static readonly List<int> log = new();
            static void Either(List<int> list, Missing.One one) => list.Add(1);
            static void Either(List<int> list, Missing.Other other) { }
            static void Maybe(List<int> list) => Either(list, Missing.Make());
            static void Subject() { Trace.Flush(); Trace.Flush(); Maybe(log); log.Add(1); }
        }"""
    monkeypatch.setattr(limits, "STEPS_BEFORE_ROUGHNESS", 0)
    (subject,) = (found for found in analysed(source).judgements if "Subject" in found.id)
    assert "writes-static" in subject.effects


def test_a_costly_procedure_writes_a_static_inside_a_new_object(analysed, monkeypatch):
    source = """
        using System.Collections.Generic; using System.Diagnostics;
        class Lists { internal List<int> a, b, c, d, e; }
        class C {
            static readonly List<int> log = new();
            static void Fill(Lists x) { x.a[0] = x.b[0] = x.c[0] = x.d[0] = x.e[0] = 1; }
            static void Subject() { Trace.Flush(); Trace.Flush(); Fill(new Lists { c = log }); }
        }"""
    monkeypatch.setattr(limits, "STEPS_BEFORE_ROUGHNESS", 0)
    (subject,) = (found for found in analysed(source).judgements if "Subject" in found.id)
    assert "writes-static" in subject.effects


def test_unseen_members_are_not_followed_through_a_large_recursion(analysed, monkeypatch):
    monkeypatch.setattr(limits, "LARGE_RECURSION", 3)
    members = (f"static int M{n}(int x) => Gone.Get{n}(x) + M{(n + 1) % 3}(x);" for n in range(3))
    analysis = analysed(f"class A {{ {' '.join(members)} static int Top(int x) => M0(x); }}")
    (outlook,) = analysis.outlooks(named(analysis, "Top"))
    assert outlook.is_crowded
    assert {stake.member[1] for stake in outlook.stakes} >= {f"Gone.Get{n}" for n in range(3)}
