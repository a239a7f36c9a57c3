"""The speed benchmark runs, and has a row for each thing that it times. No figure is judged."""

from benchmarks import speed
from purity._base.assets import asset_folder


def test_every_kind_of_run_is_reported(dotnet, capsys):
    speed.main([str(asset_folder("data") / "example"), "--runs", "1"])
    rows = [line.split("|")[1].strip() for line in capsys.readouterr().out.splitlines() if line]
    assert {"Roslyn", "Cold", "Nothing changed", "One body edited", "Binding"} <= set(rows)
