"""Edits that mean nothing change no verdict, and those that hide something make none pure.

For a longer search, run `python -m tests.scan.properties.test_edits FIRST_SEED LAST_SEED`.
"""

import re
import sys
import tempfile
from functools import cache
from pathlib import Path
from random import Random

import pytest

from purity._project.workspace.loader import load_workspace
from purity._scan.analysis import analyse
from purity._scan.running.options import Options
from tests.folders import CASES, CONFORMANCE
from tests.scan.properties import edits

SAMPLES = sorted([*CASES.glob("*.cs"), *CONFORMANCE.glob("*.cs")])
MEANINGLESS = (edits.reformat, edits.rename_locals, edits.reorder_members, edits.reorder_files)
MISSING_TYPES = (
    *(r"List|Dictionary|HashSet|Queue|Stack", r"I(Enumera|List|Collection|Dictionary|ReadOnly)\w*"),
    *(r"File|\w*Stream|\w+Writer", r"StringBuilder|Encoding|Regex", r"Task|Interlocked|Lazy"),
    *(
        r"Func",
        r"Action",
        r"\w*Span",
        r"I\w+able",
        r"\w*Exception",
        r"Console|Math|Random",
    ),
)
"""Patterns of the library's types. One that is renamed where it is used has gone missing."""
SEEDS = range(4)


def judgements(files):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_bytes(text.encode())
        return analyse(load_workspace(Path(folder)), Options(jobs=1)).judgements


@cache
def original(sample):
    text = sample.read_text(encoding="utf-8")
    return text, judgements({"a.cs": text})


def is_pure(judgement):
    return judgement.verdict in ("pure", "conditional")


def changed_by(edit, seed):
    random = Random(f"{edit.__name__} {seed}")
    text, before = original(random.choice(SAMPLES))
    files = edit(text, random)
    assert files != {"a.cs": text} or edit is edits.rename_locals
    after = judgements(files)
    return {(e.id, e.verdict.value) for e in before} ^ {(e.id, e.verdict.value) for e in after}


def purified_by_truncation(seed):
    random = Random(seed)
    text, before = original(random.choice(SAMPLES))
    after = judgements(edits.truncate_method(text, random))
    return {each.id for each in after if is_pure(each)} - {e.id for e in before if is_pure(e)}


def purified_by_hiding(seed):
    random = Random(seed)
    text, before = original(random.choice(SAMPLES))
    hidden = "|".join(random.sample(MISSING_TYPES, random.randint(1, 3)))
    declared = set(re.findall(r"(?:class|struct|interface|record|enum) (\w+)", text))
    uses = re.compile(rf"(?<![\w.])({hidden})\b(?!\()")
    renamed = uses.sub(lambda name: name[0] + "Gone" * (name[0] not in declared), text)
    after = judgements({"a.cs": renamed})
    assert len(after) == len(before)
    # A hidden type is spelt differently in an ID.
    barred = {(each.line, each.id.partition("(")[0]) for each in before if not is_pure(each)}
    barred -= {(each.line, each.id.partition("(")[0]) for each in before if is_pure(each)}
    return {
        (each.id, hidden)
        for each in after
        if is_pure(each) and (each.line, each.id.partition("(")[0]) in barred
    }


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("edit", MEANINGLESS, ids=lambda edit: edit.__name__)
def test_an_edit_without_meaning_changes_no_verdict(edit, seed):
    assert changed_by(edit, seed) == set()


@pytest.mark.parametrize("seed", SEEDS)
def test_truncating_a_method_makes_none_pure(seed):
    assert purified_by_truncation(seed) == set()


@pytest.mark.parametrize("seed", SEEDS)
def test_hiding_a_library_makes_no_method_pure(seed):
    assert purified_by_hiding(seed) == set()


if __name__ == "__main__":
    for number in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        found = {edit.__name__: changed_by(edit, number) for edit in MEANINGLESS}
        found |= {
            "truncation": purified_by_truncation(number),
            "hiding": purified_by_hiding(number),
        }
        for name, faults in found.items():
            if faults:
                print(number, name, sorted(faults), flush=True)
