"""What `annotate` writes, and that the compiler accepts it under any symbols."""

import re
from pathlib import Path

import pytest

from purity._cli import main
from purity._uses.testing.sdk import find_sdk

_, *PARTS = re.split(r"(?m)^=== (.*)\n", Path(__file__).with_name("cases.txt").read_text("utf-8"))
CASES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))


def before(case):
    return re.sub(r"(?m)^\+.*\n|«.*?»", "", case)


def after(case):
    return re.sub(r"(?m)^\+|[«»]", "", case)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    for name, case in CASES.items():
        (folder / name).write_bytes(before(case).encode())
    assert main(["annotate", str(folder), "--write"]) == 0
    return folder


@pytest.mark.parametrize("name", CASES)
def test_case(folder, name):
    assert (folder / name).read_bytes().decode() == after(CASES[name])


def test_a_second_run_adds_nothing(folder, capsys):
    capsys.readouterr()
    assert main(["annotate", str(folder)]) == 0
    assert capsys.readouterr() == ("", "purity: there is nothing to annotate\n")


@pytest.mark.parametrize("symbol", ["RELEASE", "DEBUG"])
def test_the_result_compiles(folder, symbol, dotnet, tmp_path):
    library = find_sdk(dotnet).compile_library(
        folder.glob("*.cs"), tmp_path / "cases.dll", options=[f"-define:{symbol}"]
    )
    assert library.exists()


def test_check_accepts_every_claim(folder):
    assert main(["check", str(folder)]) == 0
