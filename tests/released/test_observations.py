"""Observations that an earlier release stored must still stand. Never regenerate a sample."""

import shutil
from pathlib import Path

import pytest

from purity._base.vocabulary import Basis
from purity._project.settings.model import ForestChoice, Settings
from purity._scan.observations.store import FILE, load_observations, save_observations
from purity._scan.scanning import run_scan


@pytest.fixture
def folder(tmp_path):
    sample = Path(__file__).with_name("observations-1")
    shutil.copy(sample / "Gauge.cs", tmp_path)
    (tmp_path / FILE).parent.mkdir()
    shutil.copy(sample / FILE.name, tmp_path / FILE)
    return tmp_path


def test_format_1_still_decides_verdicts(folder):
    methods = run_scan(folder, Settings(jobs=1), ForestChoice()).report.methods
    assert {each.id for each in methods if each.basis is Basis.OBSERVED} == {
        "M:Plant.Gauge`1.#ctor(Meter)",
        "M:Plant.Gauge`1.Read",
        "M:Plant.Gauge`1.get_Level",
        "M:Plant.Gauge`1.get_Item(System.Int32)",
    }


def test_saving_it_again_changes_nothing(folder):
    stored = (folder / FILE).read_text(encoding="utf-8")
    save_observations(folder, load_observations(folder))
    assert (folder / FILE).read_text(encoding="utf-8") == stored
