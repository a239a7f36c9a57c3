"""Code of awkward shapes gets its verdict. Past a limit it is unknown, and says why."""

import pytest

import purity
from benchmarks.generated import SHAPES, Shape, write
from purity import Cause
from purity._csharp.syntax import limits


def scan(folder, shape, size):
    write(shape, size, folder)
    return purity.scan(folder, static_only=True, jobs=1, cache=False)


def probe(report):
    (found,) = [each for each in report.methods if ".Probe" in each.id]
    return found


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    """So that the shapes which are meant to pass one do so while they are small."""
    monkeypatch.setattr(limits, "MOST_TRIALS", 500)
    monkeypatch.setattr(limits, "MOST_RIVALS", 20)


@pytest.mark.parametrize("name", SHAPES)
def test_each_shape_has_its_verdict(tmp_path, name):
    assert probe(scan(tmp_path, SHAPES[name], 40)).verdict == SHAPES[name].verdict


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("rival-lambdas", "its lambdas can be read in more than 500 ways"),
        ("ambiguous-overloads", "more than 20 overloads fit a call"),
        ("doubled-types", "a type has more than 2,000 type arguments"),
    ],
)
def test_a_member_past_a_limit_says_so(tmp_path, name, message):
    blockers = probe(scan(tmp_path, SHAPES[name], 40)).blockers
    assert [(each.cause, each.subject) for each in blockers] == [(Cause.LIMIT, message)]


def test_code_nested_too_deeply_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DEEPEST_CODE", 30)
    method = probe(scan(tmp_path, SHAPES["sum"], 40))
    assert method.verdict == "unknown"
    assert method.failure.subject == "the code is nested more than 30 deep"


def test_a_file_that_is_too_long_keeps_its_members_and_its_overrides(tmp_path, monkeypatch):
    files = {
        "short.cs": "class B { public virtual int F() => 1; static int Probe(B b) => b.F(); }",
        "long.cs": f"""
            abstract class D : B {{
                int n = 1;
                public abstract void NoBody();
                public override int F() {{ {"n++; " * 100} return n; }}
                int Short() => 1;
            }}
            class E : D {{ public override void NoBody() {{ }} }}""",
    }
    monkeypatch.setattr(limits, "LONGEST_FILE", 200)
    report = scan(tmp_path, Shape(lambda _: files, 0), 0)
    message = "the file is longer than 200 characters"
    unread = [each for each in report.methods if each.file == "long.cs"]
    assert [each.id for each in unread] == ["M:D.F", "M:D.Short", "M:E.NoBody"]
    assert {(each.verdict, each.failure.subject) for each in unread} == {("unknown", message)}
    assert probe(report).verdict == "unknown"
    assert [message in each.message for each in report.notices] == [True]


def test_a_cache_too_costly_to_check_is_taken_for_state(tmp_path, monkeypatch):
    source = 'class A { string s; string Probe() => s ??= "a"; }'
    monkeypatch.setattr(limits, "MOST_CACHE_EFFORT", 1)
    assert probe(scan(tmp_path, Shape(lambda _: source, 0), 0)).verdict == "impure"
