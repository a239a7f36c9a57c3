"""Which code is compiled, and what counts as a line or a space."""

import pytest

from purity._csharp.syntax.parser import parse
from purity._csharp.syntax.preprocessor import branch_directives
from purity._scan.reading.directives import conditions_in


def check(text, expected, problems=()):
    """Parses with `A` defined. `expected` names the classes that are left."""
    unit = parse(text, frozenset({"A"}))
    assert " ".join(member.name for member in unit.members) == expected
    assert [(each.line, each.message) for each in unit.problems] == list(problems)
    return unit


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("A", True),
        ("false", False),
        ("!A || !B // && false", True),
        ("A || B && B", True),
        ("(A || B) && B", False),
        ("B == false", True),
        ("B && A != A", False),
    ],
)
def test_conditions(condition, holds):
    check(f"#if {condition}\nclass Y;\n#else\nclass N;\n#endif", "Y" if holds else "N")


def test_only_the_first_true_branch_is_active():
    check("#if B\nclass P;\n # elif A\nclass Q;\n#elif A\nclass R;\n#else\nclass S;\n#endif", "Q")


def test_inactive_code_is_not_read():
    check('#if B\n/* "\n#if A\nclass P;\n#else\nclass Q;\n#endif\n#endif\nclass R;', "R")


def test_define_and_undef():
    check("#undef A\n#define B\n#if A\n#undef B\n#endif\n#if B\nclass P;\n#endif", "P")


@pytest.mark.parametrize(
    "literal", ['@"\n#if B\n"', '"""\n#if B\n"""', '$@"{1}\n#if B\n"', "1/*\n#if B\n*/"]
)
def test_a_directive_in_text_is_text(literal):
    check(f"class P {{ object x = {literal}; }} class Q;", "P Q")


def test_other_directives_are_skipped():
    check("#!/bin/dotnet\n#:sdk X\n#region it's \"\nclass P;\n#endregion\n#nullable enable", "P")


def test_faulty_directives_are_reported():
    check("class P;\n#endif", "P", [(2, "#endif has no #if")])
    check("#if A\nclass P;", "P", [(2, "#if has no #endif")])
    check("#if (A\nclass P;\n#endif", "", [(1, "malformed preprocessor condition")])
    check("class P;\n/* class Q;", "P", [(2, "the comment is never closed")])


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n", "\x85", "\u2028", "\u2029"])
def test_line_ends(end):
    text = end.join(["// note", "#if A", "class P;", "#endif", "class Q;"])
    assert [member.line for member in check(text, "P Q").members] == [3, 5]
    assert {name for test in conditions_in(text) for name in test.symbols} == {"A"}


@pytest.mark.parametrize("space", "\t\v\f\x1a\xa0\u2003\u3000\ufeff")
def test_spaces(space):
    check(f"{space}#if{space}A{space}\nclass{space}P;\n#endif\n{space}", "P")


def test_mentioned_symbols():
    text = "#define D\n#if!A&&(B||true) // C\n  #  elif E\n#endif"
    assert {name for test in conditions_in(text) for name in test.symbols} == {"A", "B", "E"}


def test_branch_directives_start_a_line_however_lines_end():
    text = "\ufeff#if A\r\t# elif B // c\u2028#else\n#define C\nx = '#if';\r\n#endif"
    assert [found[1] for found in branch_directives(text)] == ["if", "elif", "else", "endif"]
