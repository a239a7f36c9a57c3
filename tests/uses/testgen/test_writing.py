"""What the generated C# says. Replay has already compiled and run whatever is written."""

import re

import pytest
from msgspec.structs import replace

from benchmarks.regression.nunit import Suite
from purity._project.settings.model import Settings
from purity._scan.scanning import run_scan
from purity._uses.reports.names import short_name
from purity._uses.testing.coverage import instrument
from purity._uses.testing.generation.omissions import Reason
from purity._uses.testing.generation.replay import replay, replay_settings
from purity._uses.testing.generation.styles import MSTEST, NUNIT, XUNIT
from purity._uses.testing.generation.suite import Search, generate
from purity._uses.testing.session import open_session


@pytest.fixture(scope="module")
def session(sdk, samples):
    with open_session(run_scan(samples / "Forms.cs", Settings(), None), sdk) as session:
        yield session


@pytest.fixture(scope="module")
def suite(session):
    return generate(instrument(session), Search(XUNIT, 0, 600))


@pytest.fixture(scope="module")
def files(suite):
    return {each.name: each.text for each in suite.writer.write(suite.cases)}


@pytest.mark.parametrize(
    "assertion",
    [
        "Equal(double.NaN, Literals.NaN())",
        "Equal(0.3333333333333333, Literals.Third())",
        "Equal(-0.0, Literals.NegativeZero())",
        "Equal(float.NegativeInfinity, Literals.Falling())",
        "Equal(1E-45f, Literals.Tiny())",
        "Equal(1.50m, Literals.Price())",
        "Equal(-9223372036854775808L, Literals.Least())",
        "Equal(18446744073709551615UL, Literals.Most())",
        "Equal((sbyte)(-3), Literals.Small())",
        r"Equal('\'', Literals.Quote())",
        r'Equal("a\"b\\c\n\u0000\u2028\uD800{0}*/", Literals.Text())',
        "Equal(Sides.Left | Sides.@default, Literals.Both())",
        "Equal((Sides)(-8), Literals.Neither())",
        "Null(Literals.Nothing())",
        "Equal(new[] { (short)1, (short)(-2) }, Literals.Shorts().ToArray())",
        "Empty(Literals.Words())",
    ],
)
def test_literals_are_exact(files, assertion):
    assert f"Assert.{assertion};" in files["LiteralsTests"]


def test_a_member_that_cannot_be_called_is_counted(suite):
    assert "Overloads.Old" in map(short_name, suite.omissions)


def test_the_compiler_accepts_every_test(suite):
    assert suite.replayed.rejections == {}


def test_each_overload_is_the_one_that_ran(files):
    chosen = set(re.findall(r'Assert.Equal\("(\w+)"', files["OverloadsTests"]))
    assert chosen == {"object", "string", "sequence", "array", "nullable", "function"}


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        (
            "OverloadsTests",
            r"Overloads.Reverse\(numbers\);\s+Assert.Equal\(new\[\] {.*}, numbers\)",
        ),
        ("OverloadsTests", r"Overloads.TryHalve\(\d+, out var half\)"),
        ("OverloadsTests", r"Overloads.Trace\(new\[,\] { { "),
        (
            "OverloadsTests",
            r"Throws<InvalidOperationException>\(\(\) => Overloads.Never<(int|string)>",
        ),
        ("CounterTests", r"counter.Bump\(\);\s+Assert.Equal\(\d+, counter.Count\)"),
        ("CounterTests", r"var result = -counter;"),
        ("CounterTests", r"\(long\)counter"),
        ("BoxTests", r"void Put_\w*SetsSizeTo1\(\)[^}]*box.Size\);\s+Assert.False\(box.IsEmpty\)"),
        ("BoxTests", r"\(\) => box\[-?\d+\] = "),
        ("FormsBaseTests", r"\(\(Base\)derived\).Rank\(\)|baseValue.Rank\(\)"),
        ("OtherBaseTests", r"new Forms.Other.Base\("),
        ("RecordTests", r"new Forms.Record\(\)"),
    ],
)
def test_each_form_of_call_is_written(files, name, pattern):
    assert re.search(pattern, files[name]), files[name]


def test_an_observer_is_pure_and_reads_no_static_variable(suite):
    observers = {o.name for case in suite.cases for each in case.assertions for o in each.observers}
    assert "get_Size" in observers
    assert not {"Peek", "get_Spare", "get_IsBlank"} & observers


def test_only_what_repeats_is_asserted(suite, files):
    assert re.findall(r"Fickle\.(\w+)", files["FickleTests"]) == ["Half", "Steady"]
    assert files["FickleTests"].count('new CultureScope("")') == 1


def test_a_test_survives_the_loss_of_one_assertion(session, suite):
    case = next(case for case in suite.cases if case.operation.name == "BumpCopy")
    first, second = case.assertions
    wrong = replace(case, assertions=(first, replace(second, expected=first.expected)))
    kept = replay(session, suite.writer, [wrong], 0, lambda *_: None).cases
    assert suite.writer.write(kept)[0].text.count("Assert.Equal") == 1


@pytest.mark.parametrize(("kind", "processes"), [("ImmutableList", 2), ("ImmutableHashSet", 12)])
def test_an_order_that_follows_hash_codes_is_replayed_more_often(tmp_path, kind, processes):
    (tmp_path / "Code.cs").write_text(
        f'class A {{ object F() => System.Collections.Immutable.{kind}.Create("a"); }}'
    )
    assert len(replay_settings(run_scan(tmp_path, Settings(), None))) == processes


def test_a_conditional_method_is_not_called(suite):
    assert suite.omissions["M:Forms.Label.Note"].reason is Reason.UNSUPPORTED


def test_the_same_seed_gives_the_same_tests(session, suite):
    session.runner.stop()
    assert generate(instrument(session), Search(XUNIT, 0, 600)).cases == suite.cases


def test_mstest_says_the_same(session, suite):
    writer = replace(suite.writer, style=MSTEST)
    replayed = replay(session, writer, suite.cases, 0, lambda *_: None)
    assert replayed == (suite.cases, {}, 0, {}, {})


def test_the_real_nunit_agrees(sdk, session, suite, nunit, tmp_path):
    classes = replace(suite.writer, style=NUNIT).write(suite.cases)
    for file in (*(written.file for written in classes), *suite.writer.helpers_of(classes)):
        # One wrong expectation shows that the harness can fail.
        (tmp_path / file.name).write_text(file.code.replace("1.50m", "1.51m"))
    references = [nunit, session.assemblies[0].path]
    results = Suite(sdk, tmp_path, [*tmp_path.glob("*.cs")], references).run(0)
    assert len(results) == len(suite.cases)
    failed = [name for name, sites in results.items() if sites is None]
    assert failed == ["LiteralsTests.Price_Returns1Point5"]
