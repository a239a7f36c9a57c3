"""Derives entries from one of the runtime's assemblies, and checks the shipped ones."""

import pytest

import purity
from benchmarks.tables.effects import main
from benchmarks.tables.entries import encode_clauses
from purity import InputError
from purity._csharp.library.conventions import curated_entry
from purity._csharp.library.derived import derived_path, read_clauses
from purity._csharp.library.entries import parse_clauses
from purity._csharp.symbols.library import base_library

TAG = "M:System.Formats.Asn1.Asn1Tag"


def test_derivation_is_reproducible_and_cautious(dotnet, tmp_path):
    dll = max(dotnet.parent.glob("shared/Microsoft.NETCore.App/*/System.Formats.Asn1.dll"))
    for name in ("first", "second"):
        main([str(dll), "--output", str(tmp_path / name)])
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    clauses = read_clauses(tmp_path / "first")
    assert clauses[f"{TAG}.get_TagValue"] == "pure"
    # It advances the reader, but so would a cache be filled.
    assert "M:System.Formats.Asn1.AsnReader.ReadEncodedValue" not in clauses
    assert clauses["M:System.Formats.Asn1.AsnWriter.Reset"].startswith("writes this")


def test_each_shipped_entry_is_of_a_member_that_cannot_be_overridden():
    clauses = read_clauses(derived_path())
    owners = {each[2:].partition("(")[0].rpartition(".")[0] for each in clauses}
    types = map(base_library().find_type, owners)
    members = {member.id: member for each in types for member in each.all_members}
    assert clauses
    for member_id, text in clauses.items():
        assert not members[member_id].is_overridable
        assert curated_entry(members[member_id]) is None, "derive the entries again"
        assert parse_clauses(text, member_id).effects <= {"nondeterministic", "reads-culture"}


def test_a_scan_uses_the_shipped_entries(tmp_path):
    source = """using System.Formats.Asn1;
    class C { int A(Asn1Tag t) => t.TagValue; void B(AsnWriter w) => w.Reset(); }"""
    (tmp_path / "C.cs").write_text(source)
    methods = purity.scan(tmp_path, static_only=True, jobs=1).methods
    assert [each.verdict for each in methods] == ["pure", "impure"]


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "derived.bin").write_bytes(encode_clauses({"M:A.B": "pure"})[:-3])
    with pytest.raises(InputError, match=r"derived\.bin: the derived entries are damaged"):
        read_clauses(tmp_path / "derived.bin")
