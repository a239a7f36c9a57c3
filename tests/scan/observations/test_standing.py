"""A stored witness decides a verdict for just as long as the code behind it stays the same."""

import json

import pytest

from purity._base.errors import InputError
from purity._base.vocabulary import Basis, Effect, Level, Verdict
from purity._project.settings.model import ForestChoice, Settings
from purity._scan.observations.records import Change, Witness
from purity._scan.observations.standing import keep
from purity._scan.observations.store import FILE, load_observations
from purity._scan.scanning import run_scan

SOURCE = """
using Vendor;
class Tally
{
    Meter meter;
    public int Read() { return Round(Fetch("a b")); }
    int Fetch(string key) => Probe(key);
    int Probe(string key) => meter.Get(key);
    static int Round(int n) => n / 10;
    public int Other() => 1;
}
"""
WITNESS = Witness(
    (Change(Effect.WRITES_THIS, "this.meter.reads", "0", "1"),),
    "Each further call changes it again.",
    ("var tally = new Tally();", "tally.Read();"),
)


def scan(folder, forest=True, **settings):
    return run_scan(folder, Settings(jobs=1, **settings), ForestChoice() if forest else None)


def method(folder, name="Read", **options):
    methods = scan(folder, **options).report.methods
    return next(each for each in methods if each.id == f"M:Tally.{name}")


def witness(folder, name):
    analysis = scan(folder, forest=False).analysis
    judgement = next(each for each in analysis.judgements if each.id == f"M:Tally.{name}")
    keep(folder, analysis, {judgement: WITNESS})


def tidy(folder, **settings):
    keep(folder, scan(folder, forest=False, **settings).analysis, {})


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Tally.cs").write_text(SOURCE)
    witness(tmp_path, "Read")
    return tmp_path


def test_a_witness_overturns_what_the_analysis_could_not_decide(folder):
    read = method(folder)
    assert (read.verdict, read.basis, read.confidence) == (Verdict.IMPURE, Basis.OBSERVED, 1.0)
    assert Effect.WRITES_THIS in read.effects
    assert read.level is Level.UNKNOWN


def test_a_witness_overturns_a_static_pure(folder):
    witness(folder, "Other")
    assert method(folder, "Other").basis is method(folder).basis is Basis.OBSERVED


def test_a_static_scan_ignores_witnesses(folder):
    assert method(folder, forest=False).verdict is Verdict.UNKNOWN


def test_an_allowed_effect_overturns_nothing(folder):
    assert method(folder, allow=(Effect.WRITES_THIS,)).basis is not Basis.OBSERVED


def test_a_declaration_has_the_last_word(folder):
    (folder / "purity.toml").write_text('[declare]\n"Tally.Read" = []\n')
    read = method(folder)
    assert (read.verdict, read.basis) == (Verdict.PURE, Basis.DECLARED)


@pytest.mark.parametrize(
    ("old", "new", "stands"),
    [
        ("{ return Round(", "\n{\n// Why not?\nreturn /* so */ Round (\n", True),
        ("Meter meter;", "Meter meter;\n\nvoid Added() { }", True),
        ("public int Read", "[Pure] public int Read", True),
        ("\n", "\r\n", True),
        ('("a b")); }', '("a b")); } int Beside() => 1;', True),
        ("=> 1", "=> 2", True),
        ("n / 10", "n / 100", True),
        ('"a b"', '"a  b"', False),
        ("return Round(", "return -Round(", False),
        ("=> Probe(key)", "=> Probe(key + 1)", False),
        ("meter.Get", "meter.Peek", False),
    ],
)
def test_only_an_edit_of_the_method_or_a_suspect_drops_it(folder, old, new, stands):
    (folder / "Tally.cs").write_text(SOURCE.replace(old, new))
    assert (method(folder).basis is Basis.OBSERVED) == stands


def test_an_edit_during_the_run_is_not_blamed(tmp_path):
    (tmp_path / "Tally.cs").write_text(SOURCE)
    analysis = scan(tmp_path, forest=False).analysis
    (tmp_path / "Tally.cs").write_text(SOURCE.replace("meter.Get", "meter.Ask"))
    keep(tmp_path, analysis, {analysis.judgements[0]: WITNESS})
    assert method(tmp_path).basis is not Basis.OBSERVED


def test_it_follows_the_method_to_another_file(folder):
    (folder / "Tally.cs").rename(folder / "Moved.cs")
    assert method(folder).basis is Basis.OBSERVED
    tidy(folder)
    assert [each.file for each in load_observations(folder)] == ["Moved.cs"]


def test_saving_forgets_changed_code_and_spares_what_was_not_scanned(folder):
    (folder / "Rest.cs").write_text("class Rest { int One() => 1; }")
    tidy(folder, exclude=("Tally.cs",))
    assert [each.witness for each in load_observations(folder)] == [WITNESS]
    (folder / "Tally.cs").write_text(SOURCE.replace("meter.Get", "meter.Peek"))
    tidy(folder)
    assert not (folder / FILE).exists()


@pytest.mark.parametrize(
    "text",
    [
        SOURCE.replace("class Tally", "class Tally {{{ ?"),
        SOURCE.replace("=> Probe(key);", "=> Probe(key"),
        f"#if OTHER\n{SOURCE}\n#endif\nclass Rest {{ int One() => 1; }}",
    ],
)
def test_saving_spares_what_an_error_or_a_symbol_hides(folder, text):
    (folder / "Tally.cs").write_text(text)
    tidy(folder)
    (folder / "Tally.cs").write_text(SOURCE)
    assert method(folder).basis is Basis.OBSERVED


def test_saving_spares_a_witness_whose_callee_was_excluded(tmp_path):
    probe = "int Probe(string key) => meter.Get(key);"
    (tmp_path / "Tally.cs").write_text(SOURCE.replace(probe, "").replace("class", "partial class"))
    (tmp_path / "Part.cs").write_text(f"partial class Tally {{ {probe} }}")
    witness(tmp_path, "Read")
    tidy(tmp_path, exclude=("Part.cs",))
    assert method(tmp_path).basis is Basis.OBSERVED


def test_saving_spares_a_witness_whose_id_depends_on_a_library(tmp_path):
    (tmp_path / "Tally.cs").write_text(SOURCE.replace("Read()", "Read(Meter other)"))
    witness(tmp_path, "Read(Meter)")
    (tmp_path / "Vendor.cs").write_text("namespace Vendor; class Meter { }")
    tidy(tmp_path)
    assert [each.id for each in load_observations(tmp_path)] == ["M:Tally.Read(Meter)"]


def test_saving_forgets_a_method_that_has_gone(folder):
    (folder / "Tally.cs").write_text(SOURCE.replace("int Read()", "int Read(int times)"))
    tidy(folder)
    assert not (folder / FILE).exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-20], "damaged.*delete it"),
        (lambda text: text.replace("writes-this", "io"), "damaged: io cannot be witnessed"),
        (lambda text: text.replace('"M:Tally.Read":', '"M:X":'), "damaged.*no fingerprint"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "format 2.*upgrade purity"),
        (lambda _: json.dumps({"kind": "other", "format": 1}), "not a file of purity's"),
        (lambda _: "", "damaged"),
    ],
)
def test_an_unusable_file_is_named_and_left_alone(folder, damage, message):
    analysis = scan(folder, forest=False).analysis
    text = damage((folder / FILE).read_text())
    (folder / FILE).write_text(text)
    for use in (lambda: scan(folder), lambda: keep(folder, analysis, {})):
        with pytest.raises(InputError, match=f"observations.json: .*{message}"):
            use()
    assert (folder / FILE).read_text() == text


def test_a_witness_lapses_with_an_upgrade_of_a_library(tmp_path):
    (tmp_path / "Tally.cs").write_text(SOURCE)
    reference = '<Reference Include="Vendor"><HintPath>Vendor.dll</HintPath></Reference>'
    (tmp_path / "a.csproj").write_text(
        f'<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>{reference}</ItemGroup></Project>'
    )
    library = tmp_path / "Vendor.dll"
    library.write_bytes(b"first")
    witness(tmp_path, "Read")
    assert method(tmp_path).basis is Basis.OBSERVED
    library.unlink()
    assert method(tmp_path).basis is Basis.OBSERVED
    library.write_bytes(b"second")
    assert method(tmp_path).basis is not Basis.OBSERVED
    tidy(tmp_path)
    assert not load_observations(tmp_path)
