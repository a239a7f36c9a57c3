"""A resident analysis measures again only what an edit may have changed."""

from purity._analysis.ir.program import simple_name_of
from purity._analysis.unseen import outlooks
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


def test_only_the_edited_code_and_its_callers_are_tracked_again(tmp_path, monkeypatch):
    (tmp_path / "A.cs").write_text("class A { object F(Gone g) => B.G(g); int H() => Gone.Get(); }")
    callee = "static class B {{ public static object G(Gone g) => {}; }}"
    (tmp_path / "B.cs").write_text(callee.format("g.Name"))
    arguments = tmp_path, Settings(jobs=1, cache=False), ForestChoice()
    resident, tracked, track = Resident(*arguments), set(), outlooks.track
    resident.scan()

    def spy(unit, *more):
        tracked.add(simple_name_of(unit.procedure.key))
        track(unit, *more)

    monkeypatch.setattr(outlooks, "track", spy)
    (tmp_path / "B.cs").write_text(callee.format("g.Name = 1"))
    resident.changed_on_disk([tmp_path / "B.cs"])
    report = resident.scan().report
    assert tracked == {"F", "G"}
    assert report == run_scan(*arguments).report


def test_a_use_that_is_remembered_follows_the_type_of_a_field(tmp_path):
    (tmp_path / "A.cs").write_text("class A { int F(B b) => Gone.Get(b.Part); }")
    holder = "class B {{ public {} Part; }} class C {{ }} class D {{ }}"
    (tmp_path / "B.cs").write_text(holder.format("C"))
    resident = Resident(tmp_path, Settings(jobs=1, cache=False), ForestChoice())

    def given():
        (survey,) = resident.scan().analysis.surveys
        return [name[-1] for usage in survey.usages.values() for name in usage.given]

    assert given() == ["C"]
    resident.prepare_for_edits()
    resident.edit(tmp_path / "B.cs", holder.format("D"))
    assert given() == ["D"]
    resident.edit(tmp_path / "A.cs", "class A { int F(B b) => Gone.Get(); }")
    assert given() == []
