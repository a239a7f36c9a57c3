"""Checks the `// expect` comments of small projects whose builds would generate code."""

from pathlib import Path

import pytest

import purity
from tests.analysis.semantics.test_cases import faults

CASES = Path(__file__).parent / "cases"
FILES = sorted(file for file in CASES.glob("*/**/*.*") if b"// expect" in file.read_bytes())


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(CASES).as_posix())
def test_expectations_hold(path):
    assert list(faults(path)) == []


@pytest.mark.parametrize("project", sorted(CASES.iterdir()), ids=lambda path: path.name)
def test_generated_code_is_neither_listed_nor_faulted(project, run):
    report = purity.scan(project, static_only=True, jobs=1)
    assert not report.notices
    for method in report.methods:
        line = (project / method.file).read_text().split("\n")[method.line - 1]
        name = method.id.partition("(")[0].rpartition(".")[2].removeprefix("get_")
        assert name == "#ctor" or name in line, method.id
        assert "=>" in line or line.endswith("}") or "{" in line, method.id
    assert run("check", project, "--jobs", 1).code == 0
