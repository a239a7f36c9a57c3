"""`explain` names the argument that is written, and says when an effect waits for enumeration."""

import pytest

CODE = """
    using System; using System.Collections.Generic; using System.Linq;
    class M {
        int seen;
        static void First(int[] source, int[] target) => target[0] = source[0];
        static void Passed(int[] from, int[] to) => First(from, to);
        static void Two(List<int> log, ref int count, out int n) { log.Clear(); n = count++; }

        IEnumerable<int> Query(int[] xs) => xs.Select(x => seen++).Where(x => x > 0);
        IEnumerable<int> Held(int[] xs) { var all = from x in xs select seen++; return all; }
        IEnumerable<int> Iterator() { yield return seen++; }
        IEnumerable<int> Forwarded() => Iterator().Skip(1);
        IEnumerable<int> Local() { return All(); IEnumerable<int> All() { yield return seen++; } }
        IEnumerable<int> Wrapped(int[] xs) => Map(xs, x => seen++);
        static IEnumerable<int> Map(int[] xs, Func<int, int> f) => xs.Select(f);

        IEnumerable<int> Forced(int[] xs) => xs.Select(x => seen++).ToList();
        IEnumerable<int> Before(int[] xs) { seen++; return xs.Select(x => x); }
        IEnumerable<int> Peeked() { var all = Iterator(); foreach (var x in all) { } return all; }
        IEnumerable<int> Counted(int[] xs) => xs.Take(Iterator().Count());
    }"""


@pytest.fixture(autouse=True)
def _code(write):
    write("m.cs", CODE)


@pytest.mark.parametrize(
    ("method", "words"),
    [("First", "argument target"), ("Passed", "argument to"), ("Two", "arguments count and log")],
)
def test_the_written_argument_is_named(method, words, run):
    out = run("explain", f"M.{method}", "--static-only").out
    assert f"writes-argument: it changes the {words}\n" in out


@pytest.mark.parametrize(
    ("method", "waits"),
    [
        *((name, True) for name in ("Query", "Held", "Iterator", "Forwarded", "Local", "Wrapped")),
        *((name, False) for name in ("Forced", "Before", "Peeked", "Counted")),
    ],
)
def test_an_effect_that_waits_for_enumeration_is_marked(method, waits, run):
    out = run("explain", f"M.{method}", "--static-only").out
    first_step = out.partition("writes-this: it changes its own object\n")[2].split("\n")[0]
    assert first_step.startswith(f"    M.{method} ")
    assert (", only when its result is enumerated" in first_step) is waits
