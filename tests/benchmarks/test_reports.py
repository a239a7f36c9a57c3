"""The benchmarks count what they say they count."""

import argparse
import sys

import pytest

from benchmarks import corpus, mutations, thesis
from benchmarks.checkouts import measure, scan_each
from benchmarks.claims import split_by_claim
from benchmarks.scanning import Scanned
from purity._base.errors import InputError
from purity._uses.testing.sdk import ToolError

MARKED = """
using System.Diagnostics.Contracts;
class A {
    int n;
    [Pure] int Method() => n;
    [System.Obsolete, JetBrains.Annotations.PureAttribute] int Qualified() => n++;
    [Pure] int Property { get { return n; } set { n = value; } }
    [System.Obsolete("Pure")] void Plain() { n = 0; }
}
[Pure] class B {
    int Member() => 1;
    class Nested { int Inner() => 2; }
}
"""


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkouts")
    (folder / "shop").mkdir()
    (folder / "shop" / "a.cs").write_text(MARKED)
    return argparse.Namespace(
        folder=folder, scans=folder / ".scans", framework=None, jobs=1, time_limit=600
    )


@pytest.fixture(scope="module")
def scans(options):
    return dict(scan_each(["shop"], options))


def test_a_kept_scan_is_reused_with_its_cost(options, scans):
    assert dict(scan_each(["shop"], options)) == scans
    assert scans["shop"].cost.peak_bytes > 0


def test_the_corpus_table_gives_each_verdicts_share(scans):
    row = next(corpus.describe(scans)).splitlines()[2]
    assert row.replace("|", " ").split()[:6] == ["shop", "7", "57.1%", "0.0%", "42.9%", "0.0%"]


def test_a_command_is_stopped_at_its_limit():
    with pytest.raises(ToolError, match="limit"):
        measure((sys.executable, "-c", "import time; time.sleep(600)"), time_limit=0)


def test_the_attribute_marks_methods_getters_and_a_types_own_members(options, scans):
    marked, _ = split_by_claim(options.folder / "shop", scans["shop"].methods)
    names = [method.id for method in marked]
    assert names == ["M:A.Method", "M:A.Qualified", "M:A.get_Property", "M:B.Member"]


def test_the_thesis_counts_give_its_own_precision_and_recall():
    scores = thesis.scores(thesis.PUBLISHED.values())
    assert [round(float(score.rstrip("%"))) for score in scores] == [65, 17, 54, 69]


def test_only_a_cache_excuses_a_pure_method_that_changed_something(tmp_path):
    path = tmp_path / "seen.tsv"
    path.write_text("id\tchanged\n" + "".join(f"M:{name}\tthis.x\n" for name in "AABCD"))
    listed = [
        Scanned("M:A", "a.cs", 1, "conditional"),
        Scanned("M:B", "a.cs", 2, "pure", effects=("fills-cache",)),
        Scanned("M:C", "a.cs", 3, "impure"),
    ]
    assert mutations.falsely_pure(listed) == listed[:1]
    lines = set(mutations.describe(mutations.read_changes(path), listed))
    assert {"Not found: M:D", "Found: 3 of 4", "Pure, and fills a cache: 1"} <= lines


def test_a_list_without_its_columns_is_refused(tmp_path):
    path = tmp_path / "seen.tsv"
    path.write_text("name\nM:A\n")
    with pytest.raises(InputError, match=r"seen\.tsv"):
        mutations.read_changes(path)
