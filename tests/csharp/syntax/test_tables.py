"""The repeated rows of a large table are not parsed, and no verdict shows it."""

import pytest

import purity
from purity import Cause
from purity._csharp.syntax import limits, scanner, tables

ROWS = 600
DECLARATIONS = """
    using System.Collections; using System.Collections.Generic;
    enum E { A, B }
    record P(int X, string Y) { public int Z { get; init; } }
    class Loud { public static int n; public static int Next => n++; public Loud(int a) => n++; }
    class Bag : IEnumerable {
        public IEnumerator GetEnumerator() => null;
        public void Add(byte b) { }
        public void Add(long l) => Loud.n++;
        public void Add(double d) { }
        public void Add(decimal m) => Loud.n++;
        public void Add(string s) { }
        public void Add(char c) => Loud.n++;
        public void Add(string s, byte b) { }
        public void Add(byte b, string s) => Loud.n++;
        public void Add(sbyte a, sbyte b) { }
        public void Add(long a, long b) => Loud.n++;
    }
"""


def rows(template: str, count: int = ROWS) -> str:
    return "".join(template.replace("#", str(number % 100)) + ",\n" for number in range(count))


def thinned(text: str) -> str:
    code, _ = scanner.skeleton(text, frozenset())
    result = tables.without_repeats(code)
    assert (len(result), result.count(b"\n")) == (len(code), code.count(b"\n"))
    return result.decode()


def scan(folder, text):
    (folder / "a.cs").write_text(text, encoding="utf-8")
    return purity.scan(folder, static_only=True, jobs=1, cache=False)


@pytest.fixture(autouse=True)
def thin_every_file(monkeypatch):
    monkeypatch.setattr(limits, "SHORTEST_THINNED_FILE", 0)


TABLES = [
    ("new int[] { @ }", "0x#", "Loud.Next"),
    ("new int[] { @ }", "-#", "Loud.n++"),
    ("new byte[] { @ }", "(byte)#", "(byte)Loud.Next"),
    ("new object[] { @ }", "#.5e-3f", "new Loud(1)"),
    ("Id([ @ ])", "#", "Loud.Next"),
    ("new int[,] { @ }", "{ #, 1# }", "{ 1, Loud.Next }"),
    ("new int[][] { @ }", "new[] { #, 2 }", "new[] { 1, Loud.Next }"),
    ("new (E, string)[] { @ }", '(E.A, "a#")', '((E)Loud.Next, "")'),
    ("new List<P> { @ }", 'new P(#, @"#") { Z = # }', 'new P(1, "") { Z = Loud.Next }'),
    ("new Dictionary<int, int[]> { @ }", "[#] = [#, 1]", "[1] = [Loud.Next]"),
    ("new object[] { @ }", "new KeyValuePair<int, int>(#, 1)", "new Loud(1)"),
    ("new Bag { @ }", "#", "256"),
    ("new Bag { @ }", "#", "1L"),
    ("new Bag { @ }", "#", "-1"),
    ("new Bag { @ }", "#.5", "1.5m"),
    ("new Bag { @ }", '"#"', "'a'"),
    ("new Bag { @ }", '{ "#", # }', '{ 1, "1" }'),
    ("new Bag { @ }", "{ -128, # }", "{ -129, 1 }"),
    ("new Bag { @ }", "{ #, 127 }", "{ 1, 128 }"),
]


@pytest.mark.parametrize(("table", "row", "odd"), TABLES)
def test_one_odd_row_decides_the_verdict(tmp_path, table, row, odd):
    plain = table.replace("@", rows(row))
    mixed = table.replace("@", f"{rows(row)} {odd}, {rows(row)}")
    members = f"object Plain() => {plain}; object Mixed() => {mixed}; int[] Id(int[] a) => a;"
    text = f"{DECLARATIONS} class T {{ {members} }}"
    assert len(thinned(text).split(",")) < len(text.split(",")) / 5
    verdicts = {method.id: method.verdict for method in scan(tmp_path, text).methods}
    assert (verdicts["M:T.Plain"], verdicts["M:T.Mixed"]) == ("pure", "impure")


@pytest.mark.parametrize(
    ("code", "row"),
    [
        ("F(@ 1);", "1"),
        ("x = a[@ 1];", "1"),
        ("x = new C { [@ 1] = 2 };", "1"),
        ("x = new C { { @ 1 } };", "1"),
        ("[@ A] class C { }", 'A("#")'),
        ("class C { [@ A] int x; }", 'A("#")'),
        ("x = new[] { @ };", "a = null"),
        ("x = new[] { @ };", "100 + #"),
        ("x = new[] { @ };", "(100) - #"),
        ("x = new[] { @ };", "(E)#"),
        ("x = new[] { @ };", "a => #"),
        ("x = new[] { @ };", '$"{a}"'),
        ("x = new[] { new A<B<C<D<E, @ F>>>>() };", "int"),
        ("x = y switch { @ };", "# => 1"),
    ],
)
def test_what_is_no_table_is_left_whole(code, row):
    text = code.replace("@", rows(row))
    assert thinned(text) == scanner.skeleton(text, frozenset())[0].decode()


@pytest.mark.parametrize("error", ["1 2", "0xZ", "99999999999999999999", ""])
def test_an_error_in_a_table_is_still_found(tmp_path, error):
    text = f"class T {{ int[] M() => new[] {{ {rows('#')} {error}, {rows('#')} }}; }}"
    (method,) = scan(tmp_path, text).methods
    assert method.failure.cause is Cause.SYNTAX_ERROR


def test_a_large_file_is_read_by_declarations_and_loses_only_those_too_large(tmp_path, monkeypatch):
    text = f"""namespace N; class T {{ int n;
        int Small() => 1;
        int[] Large() => new[] {{\n{rows("n + #")}}};
        int Caller() => Large()[0];
        int Writer() => n++; }}"""
    monkeypatch.setattr(limits, "MOST_CODE_AT_ONCE", 500)
    report = scan(tmp_path, text)
    assert [method.verdict for method in report.methods] == ["pure", "unknown", "unknown", "impure"]
    assert report.methods[1].failure.cause is Cause.LIMIT
    (notice,) = report.notices
    assert (notice.file, notice.message) == (
        "a.cs",
        "line 3: a declaration has more than 500 characters of code",
    )


def test_statements_that_are_read_one_by_one_keep_their_interpolations(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CODE_AT_ONCE", 80)
    report = scan(tmp_path, 'System.Console.Write($"{1} and {new[] { 2 }.Length}");\n' * 5)
    assert report.notices == ()
