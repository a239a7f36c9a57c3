"""The resident analysis takes unsaved text and changes on disk, and answers as a fresh scan."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import active_children
from threading import Event

import pytest

from purity._base.errors import InputError
from purity._cli.sources import source_lines
from purity._csharp.symbols.caching import forget
from purity._project.settings.model import CheckSettings, Settings
from purity._scan.resident.session import Cancelled, Resident
from purity._scan.running import pools, workers
from purity._scan.scanning import run_scan
from purity._uses.checks.checking import check

SETTINGS = Settings(cache=False, jobs=1)
PURE = "class A { int n; [System.Diagnostics.Contracts.Pure] int F() => n; }"
IMPURE = "\n\n" + PURE.replace("=> n", "=> n++")
PROJECT = '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>{}</PropertyGroup></Project>'


@pytest.fixture
def file(tmp_path):
    (tmp_path / "A.cs").write_text(PURE)
    return tmp_path / "A.cs"


@pytest.fixture
def resident(file):
    return Resident(file.parent, SETTINGS, None)


def verdicts(resident):
    return {method.id: method.verdict for method in resident.scan().report.methods}


def test_unsaved_text_stands_until_it_is_dropped(resident, file):
    resident.edit(file, IMPURE)
    assert verdicts(resident) == {"M:A.F": "impure"}
    file.write_text(PURE.replace("F()", "G()"))
    resident.changed_on_disk([file])
    assert verdicts(resident) == {"M:A.F": "impure"}
    resident.revert(file)
    assert verdicts(resident) == {"M:A.G": "pure"}


def test_findings_and_quotations_come_from_the_unsaved_text(resident, file):
    resident.edit(file, IMPURE)
    scan = resident.scan()
    (finding,) = check(scan, CheckSettings(), None).findings
    place = finding.fault.place
    assert (place.line, place.span.column) == (3, PURE.index("F()") + 1)
    assert source_lines(scan)("A.cs", 3) == IMPURE.strip()
    resident.edit(file, IMPURE + f" // purity: ignore {finding.rule.code}")
    assert not check(resident.scan(), CheckSettings(), None).findings


def test_unsaved_text_is_found_through_a_link_and_may_be_any_string(resident, file, tmp_path):
    (tmp_path / "link").symlink_to(tmp_path)
    resident.edit(tmp_path / "link/A.cs", f"\ufeff{IMPURE} // \ud800")
    assert verdicts(resident) == {"M:A.F": "impure"}


def test_unsaved_text_stands_in_for_a_file_that_cannot_be_read(resident, file):
    file.write_bytes(b"\0" * 9)
    assert resident.scan().report.notices
    resident.edit(file, PURE)
    report = resident.scan().report
    assert (report.summary.pure, report.notices) == (1, ())


def test_files_projects_and_settings_are_followed(resident, file, tmp_path):
    steps = [
        ("Sub/B.cs", "class B { int n;\n#if X\nint G() => n++;\n#endif\nint H() => 1; }"),
        ("P.csproj", PROJECT.format("<TargetFramework>net8.0</TargetFramework>")),
        ("P.csproj", PROJECT.format("<DefineConstants>X</DefineConstants>")),
        ("purity.toml", 'allow = ["writes-this"]'),
        ("A.cs", None),
        ("P.csproj", None),
        ("Sub/B.cs", "#:property DefineConstants=Y\nclass B { int H() => 1; }"),
    ]
    reports = [resident.scan().report]
    for name, text in steps:
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.unlink() if text is None else path.write_text(text)
        resident.changed_on_disk([path])
        reports.append(resident.scan().report)
        assert reports[-1] == run_scan(tmp_path, SETTINGS, None).report
        assert reports[-1] != reports[-2]


def test_a_folder_stands_for_all_that_is_in_it(resident, file):
    resident.scan()
    file.write_text(IMPURE)
    resident.changed_on_disk([file.parent])
    assert verdicts(resident) == {"M:A.F": "impure"}


def test_bad_settings_are_reported_until_they_are_mended(resident, file, tmp_path):
    resident.scan()
    settings = tmp_path / "purity.toml"
    settings.write_text("allow = [")
    file.write_text(IMPURE)
    resident.changed_on_disk([settings, file])
    for _ in range(2):
        with pytest.raises(InputError, match=r"purity\.toml"):
            resident.scan()
    settings.unlink()
    resident.changed_on_disk([settings])
    assert verdicts(resident) == {"M:A.F": "impure"}


def test_a_scan_can_be_cancelled_at_any_step(resident, file, tmp_path):
    (tmp_path / "B.cs").write_text("class B { int G(A a) => a.H(); }")
    stages = set()
    for last in range(1, 100):
        text = f"class A {{ int n; public int H() => {'n++' if last % 2 else 'n'} + {last}; }}"
        resident.edit(file, text)
        stop, steps = Event(), []

        def progress(stage, _done, _total, stop=stop, steps=steps, last=last):
            steps.append(stage)
            if len(steps) == last:
                stop.set()

        try:
            resident.scan(progress, stop)
            break
        except Cancelled:
            stages.add(steps[-1])
        assert verdicts(resident)["M:B.G(A)"] == ("impure" if last % 2 else "pure")
    assert {"Parsing", "Binding"} <= stages


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, workers are not its children")
def test_cancelling_ends_the_workers(file, monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_WORTH_WORKERS", 0)
    monkeypatch.setattr(workers, "_BATCH_SECONDS", 1e-9)
    # Earlier tests may have left threads and processes of their own.
    monkeypatch.setattr(pools, "_can_fork", lambda: True)
    strangers = {*active_children()}
    for number in range(8):
        file.with_name(f"B{number}.cs").write_text(f"class B{number} {{ int G() => 1; }}")
    resident, stop, busy = Resident(file.parent, Settings(cache=False, jobs=2), None), Event(), []

    def progress(stage, done, _total):
        if (stage, done) == ("Binding", 1):
            busy.extend({*active_children()} - strangers)
            stop.set()

    with pytest.raises(Cancelled):
        resident.scan(progress, stop)
    assert busy
    assert {*active_children()} <= strangers
    assert resident.scan().report.summary.pure == 9


def test_two_work_side_by_side(file):
    def run(text):
        resident = Resident(file.parent, SETTINGS, None)
        found = set()
        for number in range(5):
            resident.edit(file, f"{text} class C{number} {{ }}")
            found.add(verdicts(resident)["M:A.F"])
        return found

    with ThreadPoolExecutor() as threads:
        assert [*threads.map(run, (PURE, IMPURE))] == [{"pure"}, {"impure"}]


def test_edits_leave_nothing_behind(resident, file, tmp_path):
    (tmp_path / "B.cs").write_text("class B { int G(A a) => a.All().Count; }")
    template = (
        "using System.Collections.Generic; using System.Linq;"
        "class A {{ public List<A> All() => new[] {{ this }}.Where(a => a.N{0}() > {0}).ToList();"
        "int N{0}() => new Dictionary<A, string>().Count; }}"
    )

    def blocks_after(numbers):
        for number in numbers:
            resident.edit(file, template.format(number))
            resident.scan()
        forget()
        gc.collect()
        return sys.getallocatedblocks()

    settled = blocks_after(range(10))
    assert blocks_after(range(10, 50)) - settled < 40 * 25


def test_an_edit_leaves_other_files_answers_as_the_same_objects(resident, file, tmp_path):
    (tmp_path / "B.cs").write_text("class B { int G() => 1; }")
    before = resident.scan().report.methods
    resident.edit(file, IMPURE)
    after = resident.scan().report.methods
    assert after[0] != before[0]
    assert after[1] is before[1]
