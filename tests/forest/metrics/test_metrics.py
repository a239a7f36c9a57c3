"""Each case is a member of `C`, with the metrics that it must have."""

# ruff: noqa: C408 - keywords read better than quoted keys here.

from collections import defaultdict

import pytest

from benchmarks.tables import metrics as manual
from purity._csharp.library.table import Table
from purity._forest.metrics.catalogue import Scope, Tally, categories, metrics, metrics_of
from purity._forest.metrics.extraction import tally_method
from purity._forest.metrics.names import Namesakes, member_name, mood_of
from purity._project.workspace.loader import load_workspace
from purity._scan.analysis import analyse
from purity._scan.running.options import Options
from tests.folders import CHECKOUT

TABLE = Table.parse(
    [
        ("box.txt", "format 1\n[Box]\nAdd : writes this\nPeek : pure\n"),
        ("sink.txt", "format 1\n[Sink]\nAdd Flush : io\nRoll : nondeterministic\n"),
    ]
)
FILE = """\
using System; using System.Linq; using System.Collections.Generic; using System.Threading.Tasks;
unsafe class C {{
    const int K = 1; static int s; static Gone shared; int f; readonly int r; Gone gone; C next;
    int P {{ get; set; }}
    static int S(int a = 0, int b = 0, int c = 0) => a;
    public virtual C V() => this;
    int Far() => Near();
    int Near() => Gone.Value;
{member}
}}
"""
LINE = FILE.splitlines().index("{member}") + 1
OF_ONE_METHOD = metrics_of(Scope.METHOD)
"""The others look beyond the method, and have tests of their own."""

# fmt: off
CASES: dict[str, dict[str, float]] = {
    # Statements
    "void M() {\nint a = 0;\na = 1; a += 2;\n\na++; --a; S(); }": dict(
        statements=6, code_lines=3, assignments=1, compound_assignments=1, increments=2,
        declarations=1, call_statements=1,
    ),
    "object M((int A, int B) t) { int[] a = [1], b = new int[2]; t = t with { A = 1 };"
    "if (a == b) throw new Exception(); return (object)a as string; }": dict(
        object_creations=2, array_creations=2, returns=1, throws=1, casts=2,
    ),
    "async Task M(IDisposable d, Task t) { using (d) {} using var e = d; lock (d) {} await t; }":
        dict(using_scopes=2, locks=1, awaits=1, returns_value=0),
    "void M(int[] a) { unsafe { fixed (int* p = &a[0]) *p = 1; } }": dict(unsafe_operations=4),
    "int M() => 1;": dict(expression_bodied=1, statements=1, cyclomatic_complexity=1),
    # Variables
    "int M(int a, int b, int c) { int x = a, y = a; x = y; b = x; int.TryParse(\"\", out var z);"
    "return z; }": dict(
        locals=3, local_reads=3, local_reassignments=1, parameter_reads=2, parameter_writes=1,
        unused_parameters=1, references_taken=1,
    ),
    "void M(ref int a, out int b, int[] c, List<int> d, string e, Action g) => b = 0;": dict(
        ref_parameters=1, out_parameters=1, mutable_parameters=2, delegate_parameters=1,
        parameters=6,
    ),
    "void M(C o) { this.f = f + r; o.f = o.r; s = s + K; base.ToString(); }": dict(
        own_field_reads=2, own_field_writes=1, other_field_reads=1, other_field_writes=1,
        static_field_reads=1, static_field_writes=1, constant_reads=1, distinct_fields=3,
        this_mentions=2,
    ),
    "void M(int[] a, List<int> l) { l.Capacity = l.Count + a.Length; a[0] = l[0] + a[1]; }": dict(
        property_reads=2, property_writes=1, element_reads=2, element_writes=1,
    ),
    "void M() { object[] a = [1, 1u, 1L, 1UL, 1f, 1d, 1m, \"a\", 'a', $\"{f}\", null, default];"
    "var b = \"a\"u8; }": dict(number_literals=7, text_literals=4, null_literals=2),
    # Control
    "int M(int a) { if (a < 0) { return 0; } if (a == 1) a = 2; else if (a >= 2) a = 3; else a = 4;"
    "return a != 3 && a > 0 || !(a <= 9) ? 1 : 2; }": dict(
        ifs=3, elses=1, else_ifs=1, guard_clauses=1, ternaries=1, early_returns=1, nesting_depth=1,
        short_circuits=2, negations=1, comparisons=6, cyclomatic_complexity=7,
        cognitive_complexity=5,
    ),
    "int M(int a) { switch (a) { case 1: goto default; default: break; }"
    "return a switch { 1 => 2, _ => 3 }; }": dict(
        switch_statements=1, switch_expressions=1, cases=4, breaks=1, gotos=1,
    ),
    "void M(int[] a) { for (;;) foreach (var x in a) { if (x > 0) continue; f = S(); }"
    "if (f > 0) while (true) {} do {} while (true); }": dict(
        for_loops=1, foreach_loops=1, while_loops=2, nested_loops=1, branches_in_loops=1,
        loops_in_branches=1, calls_in_loops=1, assignments_in_loops=1, continues=1,
        nesting_depth=3, loop_depth=2, cognitive_complexity=10,
    ),
    "IEnumerable<int> M() { yield return 1; yield break; }": dict(yields=2, returns=0),
    "void M() { try {} catch (ArgumentException) {} catch {} finally {} }": dict(
        tries=1, catches=2, finallies=1,
    ),
    "bool M(C a) => (a ??= a?.next ?? this) is not null;": dict(
        null_operators=3, pattern_tests=1, negations=1,
    ),
    # Invocations
    "void M(C o, Action a) { S(); f = Math.Abs(1); V(); o.V(); a(); M(o, a); }": dict(
        static_calls=2, calls_on_this=2, calls_on_others=1, virtual_calls=2, library_calls=1,
        delegate_calls=1, recursive_calls=1, discarded_results=3, coupled_types=2, call_density=1,
    ),
    # Complexity
    "int M(int a) => a + a * a + 1;": dict(
        halstead_operators=3, halstead_operands=4, halstead_distinct_operators=2,
        halstead_distinct_operands=2, halstead_volume=14, halstead_difficulty=2, expression_depth=3,
    ),
    "int M(int a) => (-a - a / a % a) & ~a | a ^ a << 1 >> 1 >>> 1;": dict(
        arithmetic_operators=4, bitwise_operators=7,
    ),
    "int M() => S(1, 2, V().V().V().f);": dict(longest_call_chain=3, widest_call=3),
    # Inside classes, and signatures
    "object M(int[] a) { int L() => 1; Func<int> g = () => L();"
    "return (new { g }, from x in a select x); }": dict(
        lambdas=2, local_functions=1, anonymous_objects=2,
    ),
    "[Obsolete, System.Diagnostics.Contracts.Pure] int M() => 0;": dict(
        attributes=1, returns_value=1, returns_primitive=1, assignable_field_share=0.8,
    ),
    # What is unresolved
    "int M() => Far();": dict(
        blind_spots=1, own_blind_spots=0, nearest_blind_spot=2, farthest_blind_spot=2,
        missing_share=1, unseen_reads=1,
    ),
    "void M(Gone a) { gone.Add(1); a.Peek(); shared.Frob(); }": dict(
        own_blind_spots=3, exposures_of_this=1, exposures_of_arguments=1, exposures_of_statics=1,
        exposed_discards=3, exposed_commands=1, exposed_neutral_calls=1, query_share=0.333,
        unfamiliar_names=1, unresolved_calls_on_variables=1, unresolved_calls_on_members=2,
        mean_name_risk=0.523, worst_name_risk=0.944, worst_exposed_name_risk=0.944,
    ),
    "void M(Gone a) { a.Size = 1; }": dict(exposed_assignments=1, contained_assignments=0),
    "void M() { Lost.Size = 1; Logger.Flush(); Guard.NotNull(1); }": dict(
        contained_assignments=1, contained_discards=1, contained_commands=1, unseen_guards=1,
        outside_names=1, worst_exposed_name_risk=0,
    ),
    "int M(Gone a) { a.Items.Add(1); return a.Peek() + Lost.Default; }": dict(
        exposed_commands=1, exposed_acts=2, exposed_statements=1, unseen_reads=2, contained_reads=1,
        unseen_operators=1, shared_instances=1,
    ),
    "void M(int a) { new Gone(this).Add(a); }": dict(
        exposed_constructions=1, exposed_commands=0, worst_contained_name_risk=0.944,
    ),
    "bool M(LineReader reader) => LogFile.Has(reader.GetOrAdd()) && FilePath.IsFile();": dict(
        device_calls=1, device_names=1, cursor_calls=1, second_verbs=1,
    ),
    "int M() => Lost.Roll();": dict(worst_name_instability=0.75),
    "object M() => new Gone();": dict(unseen_constructions=1, unseen_reads=0),
    "int M() { if (Lost.Has(out int x)) return 0; return Clock.Get(() => 1); }": dict(
        unresolved_tested=1, unresolved_returned=1, references_to_unresolved=1,
        functions_to_unresolved=1, unstable_names=1, query_share=1,
    ),
    "static int TryPeek() => 0;": dict(named_as_query=1, is_static=1, own_name_risk=0.25),
    "C AddAll() => this;": dict(named_as_command=1, returns_this=1, returns_primitive=0),
    "C() {}": dict(is_constructor=1),
    "static C() {}": dict(is_constructor=1),
    "int Q => 0;": dict(is_getter=1),
    "public static C operator +(C a) => a;": dict(is_operator=1),
    "public static implicit operator int(C a) => 0;": dict(is_operator=1),
    "struct T { readonly int M() => 0; }": dict(is_readonly=1),
}
# fmt: on


@pytest.fixture(scope="module")
def tallies(tmp_path_factory) -> dict[str, Tally]:
    folder = tmp_path_factory.mktemp("metrics")
    for number, member in enumerate(CASES):
        text = f"namespace N{number}; " + FILE.format(member=member)
        (folder / f"{number}.cs").write_text(text)
    analysis = analyse(load_workspace(folder), Options(jobs=1))
    members = {each.file: each for each in analysis.judgements if each.line == LINE}
    judgements = (members[f"{number}.cs"] for number in range(len(CASES)))
    return {
        member: tally_method(analysis.subject(each), analysis.blind_spots(each), Namesakes(TABLE))
        for member, each in zip(CASES, judgements, strict=True)
    }


@pytest.mark.parametrize("member", CASES, ids=lambda member: next(iter(CASES[member])))
def test_metrics(tallies, member):
    measured = {metric.name: metric.value(tallies[member]) for metric in metrics()}
    assert {name: measured[name] for name in CASES[member]} == CASES[member]


def test_every_metric_has_a_case_in_which_it_is_not_zero():
    tested = {name for expected in CASES.values() for name, value in expected.items() if value}
    assert sorted(tested) == sorted(metric.name for metric in OF_ONE_METHOD)


def test_every_fact_in_the_catalogue_is_one_that_a_pass_tallies(tallies):
    tallied = {fact for tally in tallies.values() for fact, amount in tally.items() if amount}
    named = {fact for metric in OF_ONE_METHOD for fact in (*metric.counts, metric.per) if fact}
    assert named - tallied == set()


def test_the_categories_have_the_papers_proportions():
    sizes = [len(category.metrics) for category in categories() if category.in_paper]
    assert sizes == [17, 27, 29, 8, 17, 3, 3]


def test_an_empty_tally_is_all_zeros():
    assert {metric.value(defaultdict(int)) for metric in metrics()} == {0}


def test_the_manual_is_current():
    page = CHECKOUT / "docs" / "metrics.md"
    assert page.read_text(encoding="utf-8") == manual.render()


@pytest.mark.parametrize(
    ("subject", "name", "mood"),
    [
        ("Shop.Cart<A.B>.TryAdd(System.Int32)", "TryAdd", "command"),
        ("System.Span`1.get_Length", "get_Length", "query"),
        ("Settings", "Settings", "neutral"),
        ("Shop.Cart.#ctor", "ctor", "neutral"),
    ],
)
def test_names(subject, name, mood):
    assert (member_name(subject), mood_of(member_name(subject))) == (name, mood)
