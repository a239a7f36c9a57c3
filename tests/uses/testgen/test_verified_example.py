"""Running the example project bears out its static verdicts."""

import re
import shutil

from purity._cli import main


def test_no_statically_pure_method_mutates(example, shop, tmp_path, capsys):
    folder = shutil.copytree(example, tmp_path / "Shop")
    assert main(["verify", str(folder), "--assembly", str(shop), "--jobs", "1"]) == 0
    row = re.search(r"Statically pure(.*)", capsys.readouterr().out)[1]
    methods, mutate, quiet, not_run = map(int, row.split())
    assert (mutate, not_run) == (0, 0)
    assert quiet == methods >= 15
