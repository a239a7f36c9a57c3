"""A resident analysis binds again, to measure them, only the methods whose files bind anew."""

from purity._project.settings.model import ForestChoice, Settings
from purity._scan.forest import measuring
from purity._scan.resident.session import Resident
from purity._scan.scanning import run_scan


def test_an_edit_measures_only_its_own_file_again(tmp_path, monkeypatch):
    (tmp_path / "A.cs").write_text("class A { int F() => Gone.Get(); }")
    (tmp_path / "B.cs").write_text("class B { int G() => Gone.Get(); }")
    arguments = tmp_path, Settings(jobs=1, cache=False), ForestChoice()
    resident, measured, tally = Resident(*arguments), [], measuring.tally_method
    resident.scan()

    def spy(method, *more, **options):
        measured.append(method.name)
        return tally(method, *more, **options)

    monkeypatch.setattr(measuring, "tally_method", spy)
    (tmp_path / "B.cs").write_text("class B { int G() { Gone.Put(); return Gone.Get(); } }")
    resident.changed_on_disk([tmp_path / "B.cs"])
    report = resident.scan().report
    assert measured == ["G"]
    assert report == run_scan(*arguments).report
