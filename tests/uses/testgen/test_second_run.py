"""A second run replays the tests, reports what has changed, and otherwise leaves them alone."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

CODE = """
using System;
namespace Shop;

public class Till
{
    public int Count { get; private set; }
    public int Spare { get; private set; }
    public void Ring() => Count += 2;
}

public static class Tax
{
    public static int Rate() => 20;
    public static string Name() => "sales tax";
    public static int[] Bands() => new[] { 1, 2 };
    public static bool IsDue() => true;
    public static int Refund() => throw new NotSupportedException();
    public static int Old() => 7;
    public static string Half() => 0.5.ToString(System.Globalization.CultureInfo.InvariantCulture);
    public static void Print() => Console.WriteLine("tax");
}

public static class Words
{
    public static int Order() => Compare("one", "two");
    private static int Compare<T>(T one, T other) =>
        System.Collections.Generic.Comparer<T>.Default.Compare(one, other);
}

public static class Lone { public static int One() => 1; }
"""
RELEASED = Path(__file__).parents[2] / "released" / "tests-1"


class Scene:
    def __init__(self, root, run, contents):
        self.root, self.tests = root, root / "RegressionTests"
        self._run, self._contents = run, contents

    def run(self, *flags):
        return self._run("testgen", self.root, "--static-only", "--jobs=1", *flags)

    def edit(self, name, *replacements):
        text = (self.root / name).read_text()
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        (self.root / name).write_text(text)

    @property
    def files(self):
        return self._contents(self.tests)


@pytest.fixture(scope="module")
def first(run, sdk, contents, tmp_path_factory):
    scene = Scene(tmp_path_factory.mktemp("first"), run, contents)
    (scene.root / "Code.cs").write_text(CODE)
    code, scene.report, err = scene.run()
    assert (code, err) == (0, "")
    return scene


@pytest.fixture
def scene(first, run, contents, tmp_path):
    return Scene(shutil.copytree(first.root, tmp_path / "copy"), run, contents)


def test_the_report_says_what_is_not_tested_and_what_would_let_it_in(first):
    assert re.search(r"87% +1 +8  Shop\.Tax\n", first.report)
    omission = "pass --permit io.\n  Tax.Print() reaches input or output\n"
    assert f"Left out 1 member: {omission}" in first.report


def test_a_test_that_reads_the_culture_sets_it_though_it_passed_in_others(first):
    assert b'new CultureScope("")' in first.files["WordsTests.cs"]
    assert b"CultureScope" not in first.files["TillTests.cs"]


def test_an_unrelated_edit_changes_no_byte(scene):
    before = scene.files
    scene.edit("Code.cs", ("namespace", "// Moved.\n\nnamespace"), ("=> 20", "{ return 20; } //"))
    code, out, err = scene.run("--seed", "5")
    assert (code, err, scene.files) == (0, "", before)
    assert re.fullmatch(r"Replayed \d+ tests, and none has changed\.\n\nThe tests run .*\n", out)
    assert "Tax.Print() reaches input or output" in scene.run("--details").out


def test_new_code_gets_tests_after_those_that_there_are(scene):
    (file := scene.tests / "TaxTests.cs").write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    before = scene.files
    scene.edit("Code.cs", ("20;", "20; public static long Cap() => 9;"))
    assert "Added 1 xunit test of 1 member" in scene.run().out
    after = scene.files
    assert [name for name in after if after[name] != before[name]] == ["TaxTests.cs"]
    old, new = (files["TaxTests.cs"].partition(b"\n")[2] for files in (before, after))
    assert new.startswith(old.partition(b"\r\n    }\r\n}")[0])
    assert b"Assert.Equal(9L, Tax.Cap());\r\n" in new


def test_changed_behaviour_is_listed_and_needs_accepting(scene):
    before = scene.files
    scene.edit(
        "Code.cs",
        *(("+= 2", "+= 3"), ("=> 20", "=> 21"), ("sales tax", 'V\\"AT::x'), ("1, 2", "1, 2, 3")),
        *(("=> true", "=> false"), ("NotSupported", "InvalidOperation"), ("Old()", "New()")),
        ("One() => 1", 'One() => throw new ArgumentException("no more")'),
        ("InvariantCulture", "CurrentCulture"),
    )
    code, out, _ = scene.run()
    assert (code, scene.files) == (1, before)
    for difference in (
        "till.Count was 2, is now 3",
        "Tax.Rate() was 20, is now 21",
        r'Tax.Name() was "sales tax", is now "V\"AT::x"',
        "Tax.Bands() was { 1, 2 }, is now { 1, 2, 3 }",
        "Tax.IsDue() was true, is now false",
        'Tax.Half() was "0.5", is now "0,5"',
        "threw NotSupportedException, now throws InvalidOperationException",
        "threw nothing, now throws ArgumentException: no more",
        "no longer compiles: CS0117: 'Tax' does not contain a definition for 'Old'",
    ):
        assert f"\n  {difference}\n" in out
    line = int(re.search(r"Rate_Returns20 .*TaxTests\.cs:(\d+)", out)[1])
    assert b"Tax.Rate()" in before["TaxTests.cs"].splitlines()[line - 1]

    assert scene.run("--accept").code == 0
    accepted = scene.files
    text = "".join(data.decode() for data in accepted.values())
    for test in (
        r"Rate_Returns21\(\)\s+{\s+Assert.Equal\(21, Tax.Rate\(\)\);",
        r"IsDue_ReturnsFalse\(\)\s+{\s+Assert.False\(Tax.IsDue\(\)\);",
        r"Bands_Returns3Items\(\)",
        r'Assert.Equal\("V\\"AT::x", Tax.Name\(\)\);',
        r"Refund_ThrowsInvalidOperationException\(\)\s+{\s+Assert.Throws<InvalidOperationE",
        r"Assert.Equal\(7, Tax.New\(\)\);",
        r"Throws<\S*ArgumentException>\(\(\) => Lone.One\(\)\);",
        r'CultureScope\(""\);\s+Assert.Equal\("0.5", Tax.Half\(\)\);',
    ):
        assert re.search(test, text), test
    assert "Old" not in text
    assert (scene.run().code, scene.files) == (0, accepted)


def test_an_edited_file_is_replayed_and_never_written(scene):
    theirs = "[Fact]\n        public void Mine()\n        {\n            1.Should();\n        }\n"
    scene.edit("RegressionTests/TaxTests.cs", ("    }\n}", f"\n        {theirs}    }}\n}}"))
    edited = scene.files["TaxTests.cs"]
    scene.edit("Code.cs", ("=> 20;", "=> 21; public static int Cap() => 9;"))
    code, out, err = scene.run("--accept")
    assert (code, scene.files["TaxTests.cs"]) == (1, edited)
    assert "Tax.Rate() was 20, is now 21" in out
    assert "You have edited TaxTests.cs, so correct the tests there by hand." in out
    assert "did not replay Mine, since it does not compile for replay: CS1061" in err
    assert re.findall(rb"Tax\.(\w+)\(", scene.files["Tax2Tests.cs"]) == [b"Cap"]


@pytest.mark.parametrize("is_confined", [False, True])
def test_a_test_that_would_now_do_harm_is_not_run(scene, is_confined, monkeypatch, tmp_path):
    if not is_confined:
        monkeypatch.setattr("purity._uses.testing.session.why_unconfined", lambda _: "no Linux")
    elif sys.platform != "linux":
        pytest.skip("only Linux confines the runner")
    (victim := tmp_path / "victim").write_text("precious")
    delete = f'System.IO.File.Delete(@"{victim}");'
    hidden = f'typeof(System.IO.File).GetMethod("Delete").Invoke(null, new[] {{ @"{victim}" }});'
    scene.edit("Code.cs", ("One() => 1;", f"One() {{ {delete} return 1; }}"))
    scene.edit("RegressionTests/TillTests.cs", ("till.Ring();", f"till.Ring(); {delete}"))
    scene.edit("RegressionTests/TaxTests.cs", ("Tax.Rate());", f"Tax.Rate()); {hidden}"))
    before = scene.files
    code, out, err = scene.run()
    assert (code, victim.read_text(), scene.files) == (1, "precious", before)
    assert re.search(r"One_Returns1.*\n  did no input or output, now reaches input or output", out)
    assert re.search(r"TillTests.cs: did not replay Ring.*reaches input or output", err)
    assert ("tried to change" if is_confined else "is not proven free") in err


def test_an_unsafe_override_does_not_keep_another_types_test_from_replay(scene):
    code = """
        public abstract class Shape { public abstract int Sides(); }
        public class Square : Shape { public override int Sides() => 4; }
        public class Loud : Shape { public override int Sides() => System.Console.Read(); }"""
    (scene.root / "Shapes.cs").write_text(code)
    scene.run()
    scene.edit("Shapes.cs", ("=> 4", "=> 5"))
    assert "Sides() was 4, is now 5" in scene.run().out


def test_a_test_that_now_hangs_is_a_change(scene):
    scene.edit("Code.cs", ("One() => 1;", "One() => One() + 1;"))
    code, out, _ = scene.run()
    assert (code, "now crashes, or runs out of time" in out) == (1, True)


def test_another_style_rewrites_only_what_is_untouched(scene):
    scene.edit("RegressionTests/LoneTests.cs", ("[Fact]", "[Fact] // Mine"))
    assert "LoneTests.cs: is kept, though it uses another" in scene.run("--style", "mstest").err
    files = scene.files
    assert b"Assert.AreEqual(20, Tax.Rate());" in files["TaxTests.cs"]
    assert {b"xunit", b"MSTest"} <= {*re.findall(rb'"(\w+)"', files["RegressionTests.csproj"])}


@pytest.mark.parametrize(
    ("text", "message"),
    [("<<<<<<< HEAD", "delete it to have it written anew"), ('{"format": 2}', "a later version")],
)
def test_a_record_that_cannot_be_read_stops_the_run(scene, text, message):
    (scene.tests / "untested.json").write_text(text)
    before = scene.files
    code, _, err = scene.run()
    assert (code, message in err, scene.files) == (2, True, before)


def test_what_the_first_release_wrote_is_replayed_and_added_to(run, sdk, contents, tmp_path):
    scene = Scene(shutil.copytree(RELEASED, tmp_path / "copy"), run, contents)
    before = scene.files
    scene.edit("Till.cs", ("=> 20", "=> 25"))
    code, out, _ = scene.run()
    assert (code, "Tax.Rate() was 20, is now 25" in out, scene.files) == (1, True, before)
    scene.edit("Till.cs", ("=> 25;", "=> 20; public static int Cap() => 9;"))
    assert scene.run().out.startswith("Replayed 6 tests, and none has changed.")
    after = scene.files
    assert after["TillTests.cs"] == before["TillTests.cs"]
    old = before["TaxTests.cs"].partition(b"\n")[2].removesuffix(b"}\n")
    assert old + b"\n    [Test]\n    public void Cap_Returns9()" in after["TaxTests.cs"]
    assert json.loads(after["untested.json"])["format"] == 1
