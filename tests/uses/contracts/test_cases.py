"""Each file in `cases` is checked alone, under the contract in its opening comment.

`// expect WORDS` marks a line that has a finding with those words, and `// expect note WORDS` a
note. A line may have several marks. Nothing else may be reported.
"""

import re
from pathlib import Path

import pytest

from purity._project.settings.discovery import settings_for
from purity._project.settings.model import Settings
from purity._scan.scanning import run_scan
from purity._uses.checks.checking import contract_states

CASES = sorted((Path(__file__).parent / "cases").glob("*.cs"))
MARK = re.compile(r"// expect( note)? (.*?)(?= //|$)")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_exactly_the_marked_lines_are_reported(case, folder, write):
    text = case.read_text()
    write(case.name, text)
    write("purity.toml", "[[check.contracts]]" + text.removeprefix("/*").partition("*/")[0])
    scan = run_scan(folder, Settings(jobs=1), None)
    (state,) = contract_states(scan, settings_for(folder).check)
    assert state.error is None
    unmet = [
        (number, "note" if note else "warning", words)
        for number, line in enumerate(text.split("\n"), 1)
        for note, words in MARK.findall(line)
    ]
    unmarked = []
    for finding in state.findings:
        fault = finding.fault
        found = fault.place.line, finding.severity, f"{fault.message}; {fault.advice}"
        if mark := next((m for m in unmet if m[:2] == found[:2] and m[2] in found[2]), None):
            unmet.remove(mark)
        else:
            unmarked.append(found)
        assert (fault.chain[0].member, fault.chain[0].line) == (fault.member, fault.place.line)
    assert (unmarked, unmet) == ([], [])
