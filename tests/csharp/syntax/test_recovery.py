"""An error fails the member that has it, and no other."""

import random
import re

import pytest

from purity._base.deep_stack import run_deep
from purity._base.vocabulary import Cause
from purity._csharp.syntax import literals, tree
from purity._csharp.syntax.declarations import Accessor, MethodDeclaration
from purity._csharp.syntax.limits import DEEPEST_CODE
from purity._csharp.syntax.parser import parse

FILE = """\
using System;
namespace N
{
    class C
    {
        int Before() { return 1; }

        %s

        int After() { return 2; }

        class Inner
        {
            void Nested() { }
        }
    }

    class D
    {
        void Last() { }
    }
}
"""


def methods(text):
    unit = run_deep(parse, text, frozenset())
    nodes = [node for member in unit.members for node in tree.walk(member)]
    return unit, [node for node in nodes if isinstance(node, MethodDeclaration | Accessor)]


def summary(found):
    return " ".join(each.name + "!" * isinstance(each.body, tree.Failure) for each in found)


def check(member, expected, cause=Cause.SYNTAX_ERROR):
    """`expected` names what `member` declares, with `!` after whatever has failed."""
    unit, found = methods(FILE % member)
    assert summary(found).split() == f"Before {expected} After Nested Last".split()
    assert [each.name for each in unit.members[0].members] == ["C", "D"]
    assert unit.problems
    assert len(unit.usings) == 1
    assert all(each.body.cause is cause for each in found if isinstance(each.body, tree.Failure))
    return found[1]


@pytest.mark.parametrize(
    "member",
    [
        "void M(int a) { a = ; }",
        "void M(int a) => a +;",
        "void M(int a) => F(a)",
        "void M(int a) { F(a; }",
        "void M(int a) { if (a) { F(); }",
        "void M(int a)\n        {\n            if (a) {\n            F();\n        }",
        "void M(int a)\n        {\n            if (a) F(); }\n            int b = G();\n        }",
        "void M(int a) { F(); } G(); }",
        'void M(int a) { F("open); }',
        'void M(int a) { F($"{a); }',
        'void M(int a) { F(@"open); }',
        "void M(int a) { F('); }",
        "void M(int a) { a = 99999999999999999999; }",
        "void M(int a { }",
        "void M(int a, int 1) { }",
        "List<int M(int a) { }",
        "M(int a) : base(1 +) { }",
    ],
)
def test_a_broken_method_keeps_its_signature(member):
    method = check(member, "M!")
    assert (method.line, method.extent.offset) == (8, FILE.index("%s"))
    assert (method.parameters[0].name, method.parameters[0].type.keyword) == ("a", "int")


def test_a_broken_accessor_spares_the_other():
    check("int P { get { return 1 +; } private set { } }", "get! set")
    check("int P { get; set; } = 1 +;", "get set")
    check("int this[int i] => i +;", "get!")


def test_other_broken_members():
    check("int x = 1", "")
    check("enum E { A, 1, B }", "")
    check("Map<A, B> M<T>int a) { }", "M!")
    check("extension(int 1) { void M() { } }", "M")
    check("class E : { void M() { } }", "M")
    check("public static C operator ==(C a, C b) { a b c }", "==!")


def test_sound_members_are_read_as_in_a_sound_file():
    _, sound = methods(FILE % "void M() { a = 1; }")
    _, broken = methods(FILE % "void M() { a =  ; }")
    assert sound[:1] + sound[2:] == broken[:1] + broken[2:]
    assert sound[1].extent == broken[1].extent


def test_modifiers_end_a_member_where_layout_cannot():
    _, found = methods("class C { public void A() { if (x) { } public void B() { } }")
    assert summary(found) == "A! B"


def test_a_namespace_without_its_semicolon_keeps_its_types():
    unit, found = methods("namespace N\nclass C { void M() { } }")
    assert (unit.members[0].name, summary(found), len(unit.problems)) == (("N",), "M", 1)


def test_a_badly_indented_member_stays_in_its_type():
    _, found = methods("class C\n{\n  void A() { {\n  }\nvoid B() { }\n  void D() { }\n}")
    assert summary(found) == "A! B D"


def test_top_level_statements_fail_together():
    unit, found = methods("if (a) { } else { }\nF(;\nclass C { void M() { } }")
    assert (unit.statements.body.line, summary(found)) == (2, "M")
    unit, found = methods("for (;;) { }\nif (a) F(); else G();\nclass C { void M() { 1 2 } }")
    assert (len(tree.decode(unit.statements.body).statements), summary(found)) == (2, "M!")


def test_a_truncated_file_lists_every_method_begun():
    text = FILE % "void M() { if (a) { F(); } }"
    for length in range(text.index("{"), len(text) - 2):
        unit, found = methods(text[: length + 1])
        begun = re.findall(r"(?:int|void) (\w+)\(", text[: length + 1])
        assert [each.name for each in found] == begun, length
        assert unit.problems


def test_damage_inside_a_body_stays_there():
    body = "if (a[0] > 1) { F(x => { return $\"{x}\"; }, new T { A = 'c' }); } else b++;"
    generator = random.Random(0)
    for _ in range(300):
        at = generator.randrange(len(body))
        damaged = body[:at] + generator.choice(["", *"{}()[];\"'=,#"]) + body[at + 1 :]
        _, found = methods(FILE % f"void M()\n        {{\n            {damaged}\n        }}")
        assert summary(found).replace("M!", "M") == "Before M After Nested Last", damaged


def test_a_long_expression_is_read():
    _, found = methods(FILE % f"int M() => {' + '.join(['a'] * 10_000)};")
    body = run_deep(lambda: sum(1 for _ in tree.walk(tree.decode(found[1].body))))
    assert body == 19_999


def test_nesting_past_the_limit_fails_the_member():
    check(f"int M() => {'(' * DEEPEST_CODE}1{')' * DEEPEST_CODE};", "M!", Cause.LIMIT)


def test_a_bug_fails_the_member(monkeypatch):
    monkeypatch.setattr(literals, "_dedent", lambda _: 1 / 0)
    check('string M() => """a""";', "M!", Cause.INTERNAL_ERROR)


@pytest.mark.parametrize(
    ("header", "bases"),
    [
        ("class E : B,", ["B"]),
        ("class E<T> : B<T, int>, , I where T :", ["B", "I"]),
        ("class E(int a, = ) : B(a), I", ["B", "I"]),
        ("class E<T> where T : B,", []),
    ],
)
def test_a_malformed_header_keeps_the_bases_that_can_be_read(header, bases):
    unit, _ = methods(header + " { }")
    assert unit.problems
    assert [each.identifier for each in unit.members[0].bases] == bases


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ("int G() { return 1 +; } int H() => G();", "G! H"),
        ("int G() => 1 +; int H() => 2 *; int I() => 3;", "G! H! I"),
        ("int G() { F(a; } int P => 1;", "G! get"),
        ("int G() => F(a; int H() { return 1; }", "G! H"),
        ("int G() => F(a) static List<int> H() { return null; } int I() => 1;", "G! H I"),
        ("int x = ; int H() => x;", "H"),
        ("int x = 1 int H() => x;", "H"),
        ("int x int H() => x;", "H"),
        ("int x = ; class E { void H() { } }", "H"),
        ("] ; ) ; int H() => 1;", "H"),
        ("void G(int a; int b) { } int H() => 1;", "G! H"),
        ("void G() { int Local() => 1; a = ; } int H() => 1;", "G! H"),
        ("object G() => 1 + * / new E() { };", "G!"),
        ("overide int G() => 1; int H() => 1;", "G! H"),
    ],
)
def test_members_that_follow_an_error_on_its_line_are_kept(members, expected):
    unit, found = methods(f"class A {{ int F() => 0; {members} }}")
    assert summary(found) == f"F {expected}"
    assert unit.problems


def test_a_type_on_the_line_of_its_outer_one_takes_in_no_later_member():
    unit, _ = methods("class A { class B { }\n    void F() { }\n}\nclass C { void G() { x\n}")
    assert [each.name for each in unit.members[0].members] == ["B", "F"]


def test_a_failed_body_keeps_its_words():
    method = check("void M(int unused) { Log.Hit(@x, 10); x = ; }", "M!")
    assert method.body.names == ("Log", "Hit", "x")
