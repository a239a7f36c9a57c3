"""The table's format, and what the shipped table says about some telling members."""

import pytest

from purity._base.errors import InputError
from purity._base.vocabulary import Cause, Effect
from purity._csharp.library.entries import Entry, parse_clauses
from purity._csharp.library.table import Table, load_table


def parse(text: str) -> Table:
    return Table.parse([("test.txt", f"format 1\n{text}")])


def check(table: Table, member: str, clauses: str | None) -> None:
    """`member` is written `Type.Name(Parameter,Parameter)`."""
    path, _, parameters = member.removesuffix(")").partition("(")
    type_name, _, name = path.rpartition(".")
    found = table.entry(type_name, name, parameters.split(",") if parameters else [])
    assert found == (clauses and parse_clauses(clauses, "expectation"))


def test_clauses_become_an_entry():
    text = "io, reflects, cultural, writes this $1, writes buffer, returns fresh, compares T"
    assert parse_clauses(text, "here") == Entry(
        effects=frozenset({Effect.IO}),
        cause=Cause.REFLECTION,
        cultural=True,
        writes=("this", "$1", "buffer"),
        returns=("fresh",),
        compares=("T",),
    )
    assert parse_clauses("pure", "here") == Entry()


@pytest.mark.parametrize(
    ("pattern", "member", "matches"),
    [
        ("Add", "Add(Int32)", True),
        ("Add", "AddRange()", False),
        ("Add*", "AddRange()", True),
        ("*With", "UnionWith()", True),
        ("To*String", "ToStringAndClear()", False),
        ("#ctor", "#ctor(String)", True),
        ("Sort()", "Sort()", True),
        ("Sort()", "Sort(IComparer)", False),
        ("Copy(Array,*)", "Copy(Array,Int32)", True),
        ("Copy(Array,*)", "Copy(Array)", False),
        ("Copy(Array,..)", "Copy(Array)", True),
        ("Join(..,Object[],..)", "Join(Char,Object[],Int32,Int32)", True),
        ("Join(..,Object[],..)", "Join(Char,Object)", False),
        ("Read(Byte*)", "Read(Byte*)", True),
        ("Read(Byte*)", "Read(Byte[])", False),
    ],
)
def test_member_patterns(pattern, member, matches):
    check(parse(f"[N.T]\n{pattern} : io"), f"N.T.{member}", "io" if matches else None)


def test_the_first_line_wins_and_exact_sections_come_first():
    table = parse("[N.*]\n* : logs\n[N.A N.B]\nF : io\nF G : pure\n[N.A]\nG H : throws")
    check(table, "N.A.F()", "io")
    check(table, "N.A.G()", "pure")
    check(table, "N.A.H()", "throws")
    check(table, "N.B.H()", "logs")
    check(table, "Other.A.F()", None)


def test_comments_and_continuations():
    table = parse("# why\r\n[N.A\r\n  N.B]  # more\r\n#ctor\r\n  F : io,  # why\r\n\tlogs\r\n")
    check(table, "N.B.#ctor()", "io, logs")
    check(table, "N.A.F()", "io, logs")


def test_type_lines():
    table = parse("[N.A]\nimmutable\n[N.Span*]\nview")
    assert [table.is_immutable(name) for name in ("N.A", "N.Span`1")] == [True, False]
    assert [table.is_view(name) for name in ("N.A", "N.Span`1")] == [False, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("F : pure", "test.txt:2: expected a [Type] header"),
        ("[N.T", "test.txt:2: expected type names"),
        ("[]", "test.txt:2: expected type names"),
        ("[N.T]\n\nF pure", "test.txt:4: expected 'members : clauses'"),
        ("[N.T]\n: pure", "test.txt:3: expected 'members : clauses'"),
        ("[N.T]\nF(A, B) : pure", "test.txt:3: 'F(A,' is not a member"),
        ("[N.T]\nF : writs this", "test.txt:3: 'writs this' is not a clause"),
        ("[N.T]\nF : writes", "test.txt:3: 'writes' is not a clause"),
        ("[N.T]\nF : writes $x", "test.txt:3: 'writes $x' is not a clause"),
        ("[N.T]\nF :", "test.txt:3: '' is not a clause"),
        ("[N.T]\nF : pure, io", "test.txt:3: 'pure' cannot be combined"),
    ],
)
def test_a_malformed_line_is_named(text, message):
    with pytest.raises(InputError) as raised:
        parse(text).entry("N.T", "F", [])
    assert str(raised.value).startswith(message)


def test_another_format_is_refused():
    with pytest.raises(InputError, match=r"old\.txt:1: expected 'format 1'"):
        Table.parse([("old.txt", "format 2\n[N.T]")])


@pytest.mark.parametrize(
    ("member", "clauses"),
    [
        ("Math.Sqrt(Double)", "pure"),
        ("Int32.GetHashCode()", "pure"),
        ("String.GetHashCode()", "nondeterministic:hash"),
        ("String.IndexOf(Char)", "pure"),
        ("String.IndexOf(String)", "cultural"),
        ("String.Join(String,String[])", "pure"),
        ("String.Join(String,Object[])", "formats values"),
        ("Convert.ToInt32(String)", "cultural"),
        ("Convert.ToInt32(String,Int32)", "pure"),
        ("DateTime.get_Now()", "nondeterministic:clock"),
        ("Array.Copy(Array,Array,Int32)", "writes destinationArray"),
        ("IDisposable.Dispose()", "disposes this"),
        ("ArgumentNullException.ThrowIfNull(Object,String)", "throws"),
        ("Collections.Generic.List`1.GetEnumerator()", "returns fresh"),
        ("Collections.Generic.List`1.Reverse()", "writes this"),
        ("Collections.Generic.SortedSet`1.Reverse()", "returns fresh"),
        ("Collections.Immutable.ImmutableList`1.Add(T)", "returns fresh"),
        ("Collections.Immutable.ImmutableList`1.Builder.Add(T)", "writes this"),
        ("Linq.Enumerable.OrderBy(IEnumerable,Func)", "compares TKey, sorts source"),
        ("Linq.Queryable.Count(IQueryable)", "pure"),
        ("IO.Path.Combine(String,String)", "pure"),
        ("IO.Path.GetTempFileName()", "io:file"),
        ("IO.StreamWriter.#ctor(String)", "io:file"),
        ("IO.StreamWriter.#ctor(Stream)", "returns $0, finishes $0"),
        ("Reflection.MethodBase.Invoke(Object,Object[])", "reflects"),
        ("Xml.Linq.XDocument.Load(String)", "io:file"),
        ("Xml.Linq.XDocument.Parse(String)", "pure"),
    ],
)
def test_shipped_entries(member, clauses):
    check(load_table(), f"System.{member}", clauses)
