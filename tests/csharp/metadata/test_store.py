"""The file of signatures, and the command that writes it."""

import pytest

from benchmarks.tables.signatures import main
from purity._base.errors import InputError
from purity._csharp.metadata.records import MethodRecord, Named, TypeRecord
from purity._csharp.metadata.store import VERSION, Store, encode_types

PLAIN = TypeRecord("A.B.Plain", "A.B", "Plain", "class", base_type=Named("System.Object"))
EXTENDING = TypeRecord("E", "", "E", "class", methods=(MethodRecord("M", is_extension=True),))
DATA = encode_types([PLAIN, EXTENDING])
MARK_SIZE = DATA.index(b"\n") + 1


def test_round_trip():
    store = Store(DATA, "test")
    assert (store.read("A.B.Plain"), store.read("E"), store.read("F")) == (PLAIN, EXTENDING, None)
    assert store.index.namespaces == ("A", "A.B")
    assert store.index.extensions == {"M": ("E",)}


def test_the_bytes_do_not_depend_on_order():
    assert encode_types([EXTENDING, PLAIN]) == DATA


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a file of signatures"),
        (DATA[:MARK_SIZE] + bytes([VERSION + 1]) + DATA[MARK_SIZE + 1 :], "in format"),
        (DATA[: MARK_SIZE + 12], "damaged"),
        (DATA[:-5], "damaged"),
    ],
    ids=["empty", "newer", "cut index", "cut type"],
)
def test_bad_files_are_named(data, message):
    with pytest.raises(InputError, match=f"^test: .*{message}"):
        Store(data, "test").read("E")


@pytest.mark.parametrize(("file", "message"), [("a.txt", "no assemblies"), ("a.dll", "a.dll: not")])
def test_the_command_writes_nothing_from_bad_input(tmp_path, capsys, file, message):
    (tmp_path / file).write_text("text")
    with pytest.raises(SystemExit, match="2"):
        main([str(tmp_path), "--output", str(tmp_path / "out.bin")])
    assert message in capsys.readouterr().err
    assert [each.name for each in tmp_path.iterdir()] == [file]
