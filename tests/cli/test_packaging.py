"""What an installation holds. Real installs need the network, so `.ci/run` makes those."""

import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from hatchling.builders.wheel import WheelBuilder

from tests.folders import CHECKOUT


def build(version, folder):
    [wheel] = WheelBuilder(str(CHECKOUT)).build(directory=str(folder), versions=[version])
    return ZipFile(wheel)


def test_a_wheel_scans_from_outside_the_checkout(folder, run):
    with build("standard", folder / "dist") as wheel:
        assert {name.split("/")[0] for name in wheel.namelist() if "dist-info" not in name} == {
            "purity"
        }
        wheel.extractall(folder)

    def python(*arguments):
        # The working folder comes first on the import path, ahead of the checkout.
        return subprocess.check_output([sys.executable, *arguments], cwd=folder)

    assets = python(
        "-c", "from purity._base.assets import *; print(asset_folder('models').parent.name)"
    )
    assert assets.strip() == b"_shipped"
    key = "-c", "from purity._base.cache.keys import key_of; print(key_of('a'))"
    before = python(*key)
    [record] = folder.glob("*.dist-info/RECORD")
    record.write_bytes(record.read_bytes().replace(b".pack,sha256=", b".pack,sha256=0"))
    assert python(*key) != before
    report = python("-m", "purity", "scan", "purity/_shipped/data/example", "--format", "json")
    expected = run("scan", CHECKOUT / "data" / "example", "--format", "json").out
    assert json.loads(report) == json.loads(expected)


def test_an_editable_install_copies_no_assets(folder):
    with build("editable", folder) as wheel:
        [pointer] = [name for name in wheel.namelist() if "dist-info" not in name]
        assert Path(wheel.read(pointer).decode()) == CHECKOUT
