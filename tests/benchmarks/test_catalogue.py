"""Execution judges the library table, on a seeded sample of the framework's members."""

import random

import pytest

from benchmarks.catalogue.judging import judge
from benchmarks.catalogue.members import Permission, permissions
from benchmarks.catalogue.probing import examine
from purity._csharp.library import conventions
from purity._csharp.library.entries import parse_clauses
from purity._csharp.symbols.caching import forget
from purity._uses.testing.sdk import find_sdk

SAMPLE_SIZE = 400
ENTRIES_TOO_PURE = {
    "a receiver changes": ("M:System.Collections.Generic.Stack`1.Pop", "pure"),
    "an argument changes": ("M:System.Array.Reverse``1(``0[])", "pure"),
    "a stream is read": ("M:System.Xml.XmlReader.Create(System.IO.Stream)", "pure"),
    "a stream is closed": ("M:System.Net.Http.StreamContent.#ctor(System.IO.Stream)", "pure"),
    "a callback runs": (
        "M:System.Collections.Generic.List`1.ForEach(System.Action{`0})",
        "keeps action",
    ),
    "a callback is given its state": (
        "M:System.Threading.CancellationToken.Register(System.Action{System.Object},System.Object)",
        "keeps callback",
    ),
    "a result is an argument": ("M:System.MemoryExtensions.AsSpan``1(``0[])", "returns fresh"),
}
FILLS_A_CACHE = "M:System.Collections.Generic.Dictionary`2.get_Keys"
OFF_LIMITS = "M:System.Diagnostics.Process.GetCurrentProcess"


@pytest.fixture(scope="module")
def examinations(dotnet):
    allowed = permissions() | {OFF_LIMITS: Permission.READS}
    harmless = [member for member in allowed if allowed[member]]
    named = (*(member for member, _ in ENTRIES_TOO_PURE.values()), FILLS_A_CACHE, OFF_LIMITS)
    subjects = [*named, *random.Random(1).sample(harmless, SAMPLE_SIZE)]
    return {found.id: found for found in examine(find_sdk(dotnet), allowed, subjects, seed=1)}


def test_no_change_is_called_pure(examinations, tmp_path):
    outcomes = judge(examinations.values(), tmp_path)
    wrong = [outcome for outcome in outcomes if outcome.is_falsely_pure]
    assert not wrong, "\n".join(map(str, wrong))
    # Calling nothing would pass too, and so would witnesses that do not bind.
    assert sum(found.skipped is None for found in examinations.values()) > SAMPLE_SIZE / 5
    assert sum(outcome.verdict == "impure" for outcome in outcomes) > 0.9 * len(outcomes) > 50


@pytest.mark.parametrize(("member", "clauses"), ENTRIES_TOO_PURE.values(), ids=ENTRIES_TOO_PURE)
def test_an_entry_that_is_too_pure_is_caught(examinations, member, clauses, tmp_path, monkeypatch):
    right = conventions.curated_entry
    wrong = parse_clauses(clauses, member)
    monkeypatch.setattr(
        conventions, "curated_entry", lambda asked: wrong if asked.id == member else right(asked)
    )
    forget()
    try:
        outcomes = judge([examinations[member]], tmp_path)
    finally:
        forget()
    assert any(outcome.is_falsely_pure for outcome in outcomes)


def test_filling_a_cache_is_no_change(examinations):
    found = examinations[FILLS_A_CACHE]
    assert found.skipped is None
    # The keys can be touched through the result, but getting it changes nothing.
    assert found.witnesses
    assert all("Touch()" in witness.source for witness in found.witnesses)


def test_what_is_off_limits_is_not_called_whatever_the_table_says(examinations):
    assert examinations[OFF_LIMITS].skipped == "could reach a file, a socket or the process"
