"""Members and the steps of their chains cover exactly the text that they stand for."""

import re

import pytest

from purity._base.spans import Lines, Span, line_of, pack, through, unpack


def covered(text, span):
    """Counts as an editor does, and without the code under test."""
    lines = re.split("(?<=\n)", text.removeprefix("\ufeff"))
    units = [line.encode("utf-16-le") for line in lines[span.line - 1 : span.end_line]]
    units[-1] = units[-1][: 2 * (span.end_column - 1)]
    units[0] = units[0][2 * (span.column - 1) :]
    return b"".join(units).decode("utf-16-le")


def first_step(analysis, name):
    judgement = next(found for found in analysis.judgements if name in found.id)
    explanation = analysis.explain(judgement)
    chains = [*explanation.blockers, *explanation.chains]
    return judgement, next(steps for word, steps in chains if word != "uses-this")[0]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("total = 1 + (n);", "total = 1 + (n)"),
        ("a.next.own += n;", "a.next.own += n"),
        ("a.next ??= a;", "a.next ??= a"),
        ("n = a.own++ + 1;", "a.own++"),
        ("Use(--a.own, n);", "--a.own"),
        ("xs[n] = 2;", "xs[n] = 2"),
        ("a.Size = n;", "a.Size = n"),
        ("Use(n, a.next.Bump(n) + 1);", "Bump(n)"),
        ("a?.Bump(\n n);", "Bump(\n n)"),
        ("a.next\n .own = 1;", "own = 1"),
        ("Use(1, 2); Use(n, total);", "total"),
        ("Use(new Random(n).GetHashCode(), 0); Missing.Go(n, 1);", "Go(n, 1)"),
        ('if (n > 0) throw new Exception("no");', 'throw new Exception("no")'),
        ("var made = new Counted(n);", "new Counted(n)"),
        ("n = a + a;", "+"),
        ("foreach (var cell in a) { }", "a"),
    ],
)
def test_a_step_covers_its_deed(analysed, code, expected):
    text = f"""using System;
    class Counted {{ static int count; public Counted(int n) => count = n; }}
    class A {{
        static int total; int own; A next;
        int Size {{ set => own = value; }}
        int Bump(int n) => own = n;
        static void Use(int a, int b) {{ }}
        static void Set() => total = 1;
        public static int operator +(A a, A b) => a.own = 1;
        public System.Collections.IEnumerator GetEnumerator() {{ own = 0; return null; }}
        static void Subject(A a, int[] xs, int n) {{ {code} }}
    }}"""
    _, step = first_step(analysed(text), ".Subject")
    assert covered(text, step.span) == expected


MEMBER = '[Obsolete("\U0001f600")] void @Bump\U0001d400() {\t/* \U0001f600 é */ own++; }'


@pytest.mark.parametrize(
    "template",
    [
        "class A { int own; %s }",
        "\ufeffclass A { int own; %s }",
        "class A {\r\n#if NEVER\r\n\U0001f600\r\n#endif\r\n\tint own;\r\n\t%s\r\n}",
        "class A { int own; int F(int async) => async + 1; %s }",
        "#line 200\nclass A { int own;\n %s }",
        'class A { \n int own;\n void Broken() { int = "\U0001f600"; } %s\n}',
    ],
    ids=["plain", "mark", "directives", "repaired", "line directive", "recovered"],
)
def test_columns_are_those_of_the_file(analysed, template):
    text = template % MEMBER
    judgement, step = first_step(analysed(text), ".Bump")
    assert covered(text, judgement.span) == "@Bump\U0001d400"
    assert covered(text, judgement.extent) == MEMBER
    assert covered(text, step.span) == "own++"


def test_razor_keeps_its_own_columns(analysed):
    member = "void Bump()\r\n  { /* \U0001f600 */ own += 2; }"
    text = f"<p>\U0001f600 @own</p>\r\n<b>\U0001f600</b> @code {{ int own; {member} }}\r\n"
    project = """<Project Sdk="Microsoft.NET.Sdk.Razor">
        <PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup></Project>"""
    judgement, step = first_step(analysed({"App.csproj": project, "Page.razor": text}), ".Bump")
    assert covered(text, judgement.span) == "Bump"
    assert covered(text, judgement.extent) == member
    assert covered(text, step.span) == "own += 2"


def test_an_initialiser_in_another_part_is_shown_there(analysed):
    files = {
        "a.cs": "partial class A { public A() { } }",
        "b.cs": "partial class A {\n static int count;\n int id = ++count; }",
    }
    _, step = first_step(analysed(files), "#ctor")
    assert (step.file, covered(files["b.cs"], step.span)) == ("b.cs", "++count")


def test_a_member_that_cannot_be_read_points_at_its_error(analysed):
    text = "class A {\n  void Broken() {\n    int x = ) ;\n  }\n}"
    judgement, step = first_step(analysed(text), ".Broken")
    assert (judgement.extent, step.line) == (Span(2, 3, 4, 4), 3)
    assert not step.span.is_empty


@pytest.mark.parametrize(
    "span", [Span(5_000_000, 2, 5_000_000, 3), Span(7, 70_000, 7, 70_002), Span(7, 2, 2_000, 3)]
)
def test_a_span_too_large_to_pack_keeps_its_line(span):
    assert (line_of(pack(span)), unpack(pack(span))) == (span.line, Span.of_line(span.line))


def test_packed_spans_join():
    lines = Lines("ab\r\n\U0001f600cd\n")
    assert unpack(through(lines.packed(1, 2), lines.packed(5, 7))) == Span(1, 2, 2, 5)
    assert lines.offset(2, 3) == 5
