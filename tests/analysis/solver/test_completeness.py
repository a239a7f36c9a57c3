"""A method lists the complete effects that it reaches, though it is impure for another reason."""

import pytest

from purity._analysis.solver import limits

SOURCE = """
    using System; using System.Diagnostics; using System.IO;
    class Job { public Action Work; }
    class Loud { public override string ToString() => File.ReadAllText("a"); }
    class A {
        static Action Later(int[] a) { Trace.Write(1); a[0]++; return () => File.Delete("a"); }
        static void Run(Job job, int[] a) { Trace.Write(1); a[0]++; job.Work(); }
        static string Show(object o, int[] a) { Trace.Write(1); a[0]++; return o.ToString(); }

        static void Returned(int[] a) => Later(a)();
        static void Stored(int[] a) => Run(new Job { Work = () => File.Delete("a") }, a);
        static void Shown(int[] a) => Show(new Loud(), a);
        public static void Opens(Job job, Action work) => job.Work = work;
    }"""


@pytest.mark.parametrize("name", ["Returned", "Stored", "Shown"])
def test_an_abridged_summary_hides_no_effect(analysed, monkeypatch, name):
    monkeypatch.setattr(limits, "MOST_NEVER_PURE_PATHS", 0)
    (method,) = (found for found in analysed(SOURCE).judgements if f".{name}(" in found.id)
    assert {"io", "logs"} <= set(method.effects)


RECURSIVE = """
    using System; using System.Diagnostics; using System.IO;
    class Loud { public override string ToString() => File.ReadAllText("a"); }
    class A {
        static Action Later(int[] a) {
            Trace.Write(1); a[0]++; return a[0] < 9 ? Later(a) : () => File.Delete("a");
        }
        static string Show(object o, int[] a) {
            Trace.Write(1); a[0]++; return a[0] < 9 ? Show(o, a) : o.ToString();
        }
        static void Returned(int[] a) => Later(a)();
        static void Shown(int[] a) => Show(new Loud(), a);
    }"""


@pytest.mark.parametrize("name", ["Returned", "Shown"])
def test_nor_does_that_of_a_small_recursion(analysed, monkeypatch, name):
    monkeypatch.setattr(limits, "MOST_NEVER_PURE_PATHS", 0)
    (method,) = (found for found in analysed(RECURSIVE).judgements if f".{name}(" in found.id)
    assert {"io", "logs"} <= set(method.effects)
