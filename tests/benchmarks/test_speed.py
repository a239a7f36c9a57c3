"""The speed benchmark runs, and has a table for each thing that it times. No figure is judged."""

import pytest

from benchmarks.speed.__main__ import main
from purity._base.assets import asset_folder

EXAMPLE = str(asset_folder("data") / "example")


def test_every_kind_of_run_is_reported(dotnet, capsys):
    main([EXAMPLE, "--whole", EXAMPLE, "--repeat", "1", "--edits", "1"])
    cells = {cell.strip() for cell in capsys.readouterr().out.split("|")}
    assert {"Over Roslyn", "Over one", "Cold over edited", "Method added ms", "Binding"} <= cells
    assert "Whole repository" in cells


def test_one_failure_does_not_lose_the_other_figures(tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([str(tmp_path / "absent"), EXAMPLE, "--rows", "stages"])
    output = capsys.readouterr()
    assert "| example" in output.out
    assert "error: absent: " in output.err
