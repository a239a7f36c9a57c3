"""Each file in `cases` is checked alone. `// expect CODE words` marks each reported line."""

import re
from pathlib import Path

import pytest

from purity._project.settings.model import CheckSettings, Settings
from purity._scan.scanning import run_scan
from purity._uses.checks.checking import check

CASES = sorted((Path(__file__).parent / "cases").glob("*.cs"))
MARK = re.compile(r"// expect (PUR\d+)( note)? ?(.*)")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_exactly_the_marked_lines_are_reported(case):
    lines = enumerate(case.read_text().split("\n"), 1)
    marks = {number: mark for number, text in lines if (mark := MARK.search(text))}
    findings = check(run_scan(case, Settings(jobs=1), None), CheckSettings(), None).findings
    found = [(each.fault.place.line, each.rule.code, each.severity) for each in findings]
    assert found == [(at, mark[1], "note" if mark[2] else "warning") for at, mark in marks.items()]
    for each in findings:
        assert marks[each.fault.place.line][3] in each.fault.message
