"""The commands from end to end: C# files in, text and an exit code out."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import purity
from purity._base.assets import asset_folder
from purity._cli.arguments import parsers

EXAMPLE = asset_folder("data") / "example"
COUNTER = """\
class Counter
{
    static int total;
    int Twice(int n) => n * 2;
    int Read() => total;
    void Bump() => total++;
    void BumpTwice() { Bump(); Bump(); }
}
"""


@pytest.fixture
def verdicts(run):
    def verdicts(*arguments):
        code, out, err = run("scan", "--static-only", "--format", "json", *arguments)
        assert code == 0, err
        methods = json.loads(out)["methods"]
        return {m["id"].partition("(")[0].split(".")[-1]: m["verdict"] for m in methods}

    return verdicts


def test_the_example_shows_every_verdict(run):
    code, out, err = run("scan", EXAMPLE, "--static-only", "--format", "json")
    assert (code, err) == (0, "")
    assert {method["verdict"] for method in json.loads(out)["methods"]} == set(purity.Verdict)


def test_the_forest_is_asked_only_about_unknown_methods():
    static, full = purity.scan(EXAMPLE, static_only=True), purity.scan(EXAMPLE)
    for before, after in zip(static.methods, full.methods, strict=True):
        assert before.pure_probability is None
        if before.verdict is purity.Verdict.UNKNOWN:
            assert 0 <= after.pure_probability <= 1
            assert (after.basis is purity.Basis.PREDICTED) == (after.confidence is not None)
        else:
            assert after == before


def test_the_default_is_a_summary_of_this_folder_whose_advice_works(run, write):
    write("Counter.cs", COUNTER)
    code, out, _ = run("scan")
    assert code == 0
    assert out.startswith("4 methods in 1 file.")
    advice = [line.partition(" purity ")[2].split() for line in out.splitlines()[-2:]]
    assert [run(*arguments).code for arguments in advice] == [0, 0]


def test_filters_and_output(run, write):
    write("Counter.cs", COUNTER)
    flags = ["--format", "list", "--name", "twice", "--min-confidence", "1", "--no-cache"]
    assert run("scan", *flags, "--output", "pure.txt") == (0, "", "")
    assert Path("pure.txt").read_bytes() == b"M:Counter.Twice(System.Int32)\t1.00\tstatic\n"


def test_calls(run, write):
    write("Counter.cs", COUNTER)
    out = run("scan", "--format", "json", "--calls", "--name", "BumpTwice").out
    assert set(json.loads(out)["methods"][0]["calls"]) == {"M:Counter.Bump"}


def test_output_does_not_depend_on_jobs(run):
    one, two = (run("scan", EXAMPLE, "--format", "json", "--jobs", n) for n in (1, 2))
    assert one == two
    assert one.code == 0


def test_flags_win_over_settings(verdicts, write):
    write("src/Counter.cs", COUNTER)
    assert verdicts("src")["Read"] == "pure"
    write("purity.toml", 'definition = "deterministic"')
    assert verdicts("src")["Read"] == "impure"
    assert verdicts("src", "--definition", "side-effect-free")["Read"] == "pure"
    assert verdicts("src", "--allow", "reads-static")["Read"] == "pure"


def test_symbols(verdicts, write):
    write("A.cs", "class A {\n#if FAST\nvoid Fast() {}\n#else\nvoid Slow() {}\n#endif\n}")
    write("purity.toml", 'define = ["FAST"]')
    assert verdicts().keys() == {"Fast"}
    assert verdicts("--define", "OTHER").keys() == {"Slow"}
    assert verdicts("--define", "").keys() == {"Slow"}


def test_excludes_are_relative_to_where_they_were_written(verdicts, write):
    write("src/A.cs", "class A { void Kept() {} }")
    write("src/Gen/B.cs", "class B { void Made() {} }")
    write("purity.toml", 'exclude = ["src/Gen"]')
    assert verdicts().keys() == verdicts("src").keys() == {"Kept"}
    assert verdicts("src", "--exclude", "/A.cs").keys() == {"Made"}


def test_framework(verdicts, write):
    write(
        "A.csproj",
        """<Project Sdk="Microsoft.NET.Sdk">
          <PropertyGroup><TargetFrameworks>net8.0;net48</TargetFrameworks></PropertyGroup>
        </Project>""",
    )
    write("A.cs", "class A { static int n; void F() {\n#if NET48\nn++;\n#endif\n} }")
    assert verdicts() == {"F": "impure"}
    assert verdicts("--framework", "net8.0") == {"F": "pure"}


def test_declaring_what_the_summary_names_settles_a_method(run, verdicts, write):
    write("A.cs", "class A { int Tax(int net) => Acme.Tax.Rate(net); }")
    assert verdicts() == {"Tax": "unknown"}
    name = run("scan", "--static-only").out.partition("1 blocked by ")[2].splitlines()[0]
    write("purity.toml", f'[declare]\n"{name}" = []')
    assert verdicts() == {"Tax": "pure"}
    write("purity.toml", '[declare]\n"Acme.*" = ["io"]')
    assert verdicts() == {"Tax": "impure"}


def test_explain_follows_the_calls_down_to_the_line(run, write):
    write("src/Counter.cs", COUNTER.replace("{\n", "{\f\n"))
    code, out, _ = run("explain", "BumpTwice", "--static-only", "src")
    assert code == 0
    chain = out.partition("Forbidden effects\n  writes-static")[2]
    assert chain.index("7 | void BumpTwice()") < chain.index("6 | void Bump() => total++;")


def test_explain_offers_near_misses(run, write):
    write("Counter.cs", COUNTER)
    code, out, err = run("explain", "Twise")
    assert (code, out) == (2, "")
    assert "M:Counter.Twice(System.Int32)  Counter.cs:4" in err


def test_features(run, write):
    write("Counter.cs", COUNTER)
    header, *rows = csv.reader(io.StringIO(run("features").out))
    assert header[:5] == ["id", "project", "file", "line", "static_verdict"]
    assert len(set(header)) == len(header) >= 5 + 103
    assert [(row[3], len(row)) for row in rows] == [(line, len(header)) for line in "4567"]


def test_a_binary_file_is_named_and_the_rest_is_scanned(run, write):
    write("Counter.cs", COUNTER)
    Path("Blob.cs").write_bytes(bytes(64))
    code, out, err = run("scan")
    assert code == 0
    assert out.startswith("4 methods")
    assert err.count("Blob.cs") == 1
    assert "binary" in err


def test_a_syntax_error_costs_one_member_and_is_counted(run, write):
    write("A.cs", "class A {\nint Good() => 1;\nint Bad() { return 1 +* ; }\n}")
    assert "1 member not analysed: a syntax error at A.cs:3" in run("scan").out
    assert [method.verdict for method in purity.scan(".").methods] == ["pure", "unknown"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("", "usage: purity"),
        ("sacn", "invalid choice"),
        ("scan missing", "missing"),
        ("scan .", "C#"),
        ("scan --format yaml", "invalid choice"),
        ("scan --jobs 0", "whole number from 1 to"),
        ("scan --threshold 0.2", "from 0.5 to 1"),
        ("scan --min-confidence 95", "from 0 to 1"),
        ("scan --min-confidence nan", "from 0 to 1"),
        ("scan --output .", "it is a folder"),
        ("scan --output missing/out.txt", "there is no folder missing"),
        ("explain", "METHOD"),
    ],
)
def test_bad_usage_and_input(run, arguments, expected):
    code, out, err = run(*arguments.split())
    assert (code, out) == (2, "")
    assert expected in err


@pytest.mark.parametrize(
    ("fault", "code", "message"),
    [(KeyError("lost"), 3, "a bug in purity stopped it: KeyError"), (KeyboardInterrupt(), 130, "")],
)
def test_a_crash_or_ctrl_c_prints_no_traceback(run, monkeypatch, fault, code, message):
    def fail(*_arguments, **_options):
        raise fault

    monkeypatch.setattr("purity._scan.preparing.load_workspace", fail)
    outcome = run("scan")
    assert outcome.code == code
    assert message in outcome.err
    assert "Traceback" not in outcome.err


@pytest.mark.parametrize("command", parsers()[1])
def test_help_has_examples(run, command):
    code, out, _ = run(command, "--help")
    assert code == 0
    assert f"examples:\n  purity {command} " in out


def test_version(run):
    assert run("--version") == (0, f"purity {purity.__version__}\n", "")


def test_starting_up_loads_nothing_heavy():
    program = "import sys, purity._cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "rich", "tree_sitter", "joblib", "purity._scan"} & set(loaded)


def test_a_verdict_that_rests_on_a_declaration_says_so(run, write):
    write("A.cs", "class A { int F() => Gone.Get(); int G() => H(); int H() => 1; int I() => 2; }")
    write("purity.toml", '[declare]\n"Gone.*" = []\n"A.H" = []')
    for method in ("A.F", "A.G"):
        out = run("explain", method).out
        assert "seen or declared" in out
        assert "The effects declared in purity.toml are right." in out
    assert "declared" not in run("explain", "A.I").out


def test_only_a_conditional_verdict_has_conditions(write):
    write(
        "A.cs",
        """public class A {
            static int n;
            public int F(System.Func<int> f) => f();
            public int G(System.Func<int> f) { n++; return f(); }
            public int H(System.Func<int> f) => Gone.Abs(f());
        }""",
    )
    static = purity.scan(".", static_only=True).methods
    assert [(each.verdict, each.conditions) for each in static] == [
        ("conditional", ("f",)),
        ("impure", ()),
        ("unknown", ()),
    ]
    predicted = purity.scan(".", threshold=0.5).methods[-1]
    assert predicted.conditions == (("f",) if predicted.verdict == "conditional" else ())


def test_warnings_come_in_the_order_of_their_lines(write):
    write("A.cs", "class A {" + "\n" * 8 + "int x = ;\nint y = ;\n}")
    lines = [notice.message.partition(":")[0] for notice in purity.scan(".").notices]
    assert lines == ["line 9", "line 10"]


@pytest.mark.parametrize("command", [["scan"], ["explain", "Twice"], ["features"], ["train"]])
def test_an_empty_path_is_not_the_current_folder(run, write, command):
    write("Counter.cs", COUNTER)
    code, out, err = run(*command, "")
    assert (code, out) == (2, "")
    assert "the path is empty" in err


def test_the_output_files_name_chooses_the_default_format(run, write):
    write("Counter.cs", COUNTER)
    for name, flags, start in [
        ("out.json", (), "{"),
        ("out.CSV", (), "id,"),
        ("ids.json", ("--format", "list"), "M:"),
    ]:
        assert run("scan", "-o", name, *flags).code == 0
        assert Path(name).read_text().startswith(start)


def test_closed_streams_are_not_a_bug(run, write, monkeypatch):
    write("Counter.cs", COUNTER)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        assert run("scan") == (2, "", "purity: cannot write to standard output: it is closed\n")
        patch.setattr(sys, "stderr", None)
        assert (run("scan").code, run("scan", "-o", "out.txt").code) == (2, 0)


def test_explain_wraps_at_spaces_on_a_terminal(run, write, monkeypatch):
    write("Counter.cs", COUNTER)
    whole = run("explain", "BumpTwice").out
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    narrow = run("explain", "BumpTwice").out
    assert narrow.split() == whole.split()
    assert max(map(len, narrow.splitlines())) <= 30 < max(map(len, whole.splitlines()))
