"""After any edits, a scan with the cache or a resident one equals a fresh scan, and redoes little.

For a longer search, run `python -m tests.scan.cache.test_edits FIRST_SEED LAST_SEED`.
"""

import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from unittest.mock import Mock

import pytest

from purity import scan
from purity._analysis.solver.drafts import Draft
from purity._project.settings.model import ForestChoice, Settings
from purity._scan.compiling import members as compiling
from purity._scan.compiling import pieces as building
from purity._scan.reading import parsing as reading
from purity._scan.resident.session import Cancelled, Resident
from purity._scan.scanning import run_scan
from tests.scan.cache.programs import Program


def everything(found):
    return found.report, [*map(found.analysis.explain, found.analysis.judgements)]


def scanned(root, *, cache):
    return everything(run_scan(root, Settings(cache=cache, jobs=1), ForestChoice()))


def check_edits(folder, seed):
    """The resident analysis has a copy of its own, of which the disk often lags behind."""
    random, root, copy = Random(seed), folder / "saved", folder / "resident"
    root.mkdir()
    program = Program(root, random)
    resident = Resident(copy, Settings(cache=False, jobs=1), ForestChoice())
    for _ in range(12):
        for path in program.save():
            tell(resident, path, copy / path.relative_to(root), is_saved=random.random() < 0.5)
        expected = scanned(root, cache=False)
        assert not any(method.failure for method in expected[0].methods if "Pick" not in method.id)
        assert scanned(root, cache=True) == expected
        assert scan(root) == expected[0]
        with suppress(Cancelled):
            resident.scan(stop=Mock(is_set=lambda: random.random() < 0.1))
        assert everything(resident.scan()) == expected
        for _ in range(random.choice((1, 1, 3))):
            program.edit()


def tell(resident, original, path, *, is_saved):
    if original.exists() and path.exists() and path.suffix == ".cs" and not is_saved:
        resident.edit(path, original.read_text())
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    if original.exists():
        path.write_text(original.read_text())
    resident.revert(path)
    resident.changed_on_disk([path])


@pytest.mark.parametrize("seed", range(4))
def test_reuse_changes_no_verdict_and_no_explanation(tmp_path, seed):
    check_edits(tmp_path, seed)


@pytest.fixture
def work(monkeypatch):
    """Counts the files that are parsed and bound, and the procedures that are evaluated."""
    counts = Counter()

    def count(module, name):
        original = getattr(module, name)

        def counted(*arguments):
            counts[name] += 1
            return original(*arguments)

        monkeypatch.setattr(module, name, counted)

    count(reading, "_parse")
    count(building, "_compile")
    count(Draft, "improve")
    return counts


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", "", {}),
        ("{ return", "{\n\n return", {"_parse": 1, "_compile": 1}),
        ("{ return", "{ _ = new C10(); return", {"_parse": 1, "_compile": 1, "improve": 1}),
        ("{ return", "{ a[0]++; return", {"_parse": 1, "_compile": 1, "improve": 4}),
        ("class C3 {", "class C3 { int N() => 1;", {"_parse": 1, "_compile": 1, "improve": 1}),
    ],
)
def test_an_edit_redoes_only_what_depends_on_it(tmp_path, work, before, after, expected):
    for n in range(30):
        result = f"C{n + 1}.M(a)" if n < 29 else "0"
        text = f"class C{n} {{ internal static int M(int[] a) {{ return {result}; }} }}"
        (tmp_path / f"C{n}.cs").write_text(text)
    scan(tmp_path)
    edited = tmp_path / "C3.cs"
    edited.write_text(edited.read_text().replace(before, after))
    work.clear()
    report = scan(tmp_path)
    assert work == expected
    assert report == scan(tmp_path, cache=False)


def test_the_body_of_a_ref_helper_counts_as_a_declaration(tmp_path):
    program = Program(tmp_path, Random(0))
    for program.filling, verdict in (("if (n == 0) n = 1;", "pure"), ("n++;", "impure")):
        program.save()
        (getter,) = (each for each in scan(tmp_path).methods if each.id == "M:Node.get_Size")
        assert getter.verdict == verdict


def test_running_out_of_memory_is_not_remembered(tmp_path, monkeypatch):
    (tmp_path / "A.cs").write_text("class Forgetful { int F() => 1; }")
    with monkeypatch.context() as patch:
        patch.setattr(compiling, "bind_body", Mock(side_effect=MemoryError))
        with pytest.raises(MemoryError):
            scan(tmp_path)
    assert scan(tmp_path).summary.pure == 1


@pytest.mark.parametrize("option", ["define", "framework"])
def test_a_flag_that_is_no_text_can_be_part_of_a_key(tmp_path, option):
    (tmp_path / "A.cs").write_text("class A { int F() => 1; }")
    reports = [scan(tmp_path, cache=each, **{option: "\udce9"}) for each in (False, True, True)]
    assert reports[0].summary.pure == 1
    assert reports[1:] == reports[:2]


if __name__ == "__main__":
    for number in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        with tempfile.TemporaryDirectory() as folder:
            print(number, flush=True)
            check_edits(Path(folder), number)
