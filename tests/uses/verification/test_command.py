"""`purity verify`, from the command line to the next scan."""

import json
import shutil
import signal
from pathlib import Path

import pytest

from purity._base.vocabulary import Verdict
from purity._cli import main
from purity._scan.forest.prediction import Prediction
from purity._scan.observations.store import FILE

SOURCE = """
namespace Shop;
public class Till
{
    readonly Vendor.Meter meter = new();
    int sales;
    public Till() { }
    public int Reading() => meter.Get();
    public int Size() => meter.Size();
    public int Sales() => sales;
    public void Sell() => sales++;
    public static int Twice(int n) => 2 * n;
}
"""


@pytest.fixture(scope="module")
def build(sdk, vendor, tmp_path_factory):
    def build(name, text):
        (source := tmp_path_factory.mktemp(name) / "Till.cs").write_text(text)
        return sdk.compile_library(
            [source],
            vendor.with_name(f"{name}.dll"),
            references=[vendor],
            options=["-debug:embedded"],
        )

    return build


@pytest.fixture(scope="module")
def faithful(build):
    return build("Faithful", SOURCE)


@pytest.fixture(scope="module")
def rewritten(build):
    return build("Unfaithful", SOURCE.replace("=> sales;", "=> sales++;"))


@pytest.fixture
def unfaithful(rewritten, monkeypatch):
    """It stands for a bug in the analysis: what was scanned as pure does change something."""
    monkeypatch.setattr("purity._uses.testing.session.check_sources", lambda *_: [])
    return rewritten


def hopeful(analysis, *_):
    """Stands for the forest, so that training another changes nothing here."""
    unknown = [each for each in analysis.judgements if each.verdict is Verdict.UNKNOWN]
    return dict.fromkeys(unknown, Prediction(Verdict.PURE, 0.99, 0.99))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setattr("purity._scan.forest.prediction.predict", hopeful)
    (tmp_path / "Till.cs").write_text(SOURCE)

    def run(*arguments):
        return main([*map(str, arguments), "--jobs", "1"]), *capsys.readouterr()

    return run


def verdicts(run):
    methods = json.loads(run("scan", "--format", "json")[1])["methods"]
    return {
        each["id"].removeprefix("M:Shop.Till."): (each["verdict"], each["basis"])
        for each in methods
    }


def test_a_witness_overturns_a_prediction_and_silence_changes_nothing(run, faithful):
    before = verdicts(run)
    assert before["Reading"] == before["Size"] == ("pure", "predicted")
    code, out, _ = run("verify", "--assembly", faithful)
    assert code == 0
    assert "Predicted pure, and overturned\n\n  Till.Reading()  Till.cs:8" in out
    assert "writes-this: this.meter.reads went from 0 to 1" in out
    assert "      var till = new Shop.Till();\n      till.Reading();\n" in out
    assert "That proves nothing" in out
    assert verdicts(run) == before | {"Reading": ("impure", "observed")}
    assert "this.meter.reads went from 0 to 1" in run("explain", "Till.Reading")[1]
    assert "Witnessed in an earlier run" in run("verify", "--assembly", faithful)[1]


def test_a_witness_against_a_static_pure_is_loud_and_fails(run, unfaithful):
    code, out, _ = run("verify", "--assembly", unfaithful)
    assert code == 1
    assert "PURITY WAS WRONG: its static analysis called these pure\n\n  Till.Sales()" in out
    assert verdicts(run)["Sales"] == ("impure", "observed")


def test_a_library_that_the_scan_lacked_is_run_if_its_il_stays_in_memory(run, faithful):
    out = run("verify", "--assembly", faithful, "--static-only")[1]
    assert "Unknown until now" in out
    assert "Not run:" not in out


def test_a_prediction_is_not_trusted_against_the_librarys_il(run, build):
    text = """
        public static class Reader
        {
            public static int Pages() => Vendor.Diary.Pages();
            public static object Lines() => Vendor.Diary.Lines();
        }
        public class Holder { object held = Vendor.Diary.Anything(); public int One() => 1; }"""
    Path("Till.cs").write_text(text)
    out = run("verify", "--assembly", build("Reader", text))[1]
    assert "Not run: 2 that may do input or output" in out
    assert "Not run: 1 that may run code that was not seen, or whose constructors may." in out


def test_the_build_of_other_code_is_refused(run, vendor):
    code, _, err = run("verify", "--assembly", vendor)
    assert code == 2
    assert f"{vendor}: has none of the scanned types" in err


def test_termination_removes_the_scratch_folder(run, faithful, monkeypatch):
    folders = []

    def terminated(session, *_):
        folders.append(session.scratch)
        signal.getsignal(signal.SIGTERM)(signal.SIGTERM, None)

    monkeypatch.setattr("purity._cli.verify.verify", terminated)
    assert run("verify", "--assembly", faithful)[0] == 130
    assert not folders[0].exists()


def test_a_declaration_is_contradicted_but_stands(run, faithful, tmp_path):
    (tmp_path / "purity.toml").write_text('[declare]\n"Shop.Till.Reading" = []\n')
    code, out, _ = run("verify", "--assembly", faithful)
    assert code == 0
    assert "Rests on what you declare or allow, so the verdict stays\n\n  Till.Reading" in out
    assert not (tmp_path / FILE).exists()


def test_an_allowed_write_is_no_finding(run, unfaithful, tmp_path):
    code, out, _ = run("verify", "--assembly", unfaithful, "--allow", "writes-this")
    assert code == 0
    assert "No change was seen" in out
    assert not (tmp_path / FILE).exists()


def test_a_namesake_in_another_project_is_not_blamed(run, unfaithful, tmp_path):
    (tmp_path / "Till.cs").unlink()
    for name, text in (("Old", SOURCE), ("New", SOURCE.replace("=> sales;", "=> sales++;"))):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.csproj").write_text('<Project Sdk="Microsoft.NET.Sdk" />')
        (tmp_path / name / "Till.cs").write_text(text)
    code, out, _ = run("verify", "--assembly", unfaithful)
    assert code == 0
    assert "Not run: 9 that share an ID" in out


def test_a_missing_library_costs_only_the_methods_that_use_it(run, build, tmp_path):
    text = SOURCE.replace("meter = new();", "meter; string name;").replace(
        "=> sales;", '=> (name ??= "a").Length; public Vendor.Meter Meter => meter;'
    )
    Path("Till.cs").write_text(text)
    alone = shutil.copy(build("Alone", text), tmp_path)
    code, out, _ = run("verify", "--assembly", alone)
    assert code == 0
    assert "1 method filled a cache" in out
    assert "Lost" not in out


def test_a_fatal_initialiser_costs_only_the_statics_that_nothing_names(run, build):
    fatal = "static class Deep { static int n = Down(); static int Down() => Down() + 1; }"
    (source := Path("Till.cs")).write_text(SOURCE + fatal)
    code, out, _ = run("verify", "--assembly", build("Fatal", source.read_text()), "--type", "Till")
    assert code == 0
    assert "A type initialiser ended the process" in out
    assert "this.meter.reads" in out
