"""Files as people save them."""

import codecs
import random

import pytest

from purity._base.errors import InputError
from purity._project.workspace.text import read_source

TEXT = 'class Café { string s = "€ œ"; }\r\n// one\r// two\n'


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
        (codecs.BOM_UTF32_BE, "utf-32-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (b"", "cp1252"),
    ],
)
def test_every_encoding_gives_the_same_text(tmp_path, mark, encoding):
    (tmp_path / "a.cs").write_bytes(mark + TEXT.encode(encoding))
    assert read_source(tmp_path / "a.cs") == TEXT


@pytest.mark.parametrize(
    ("data", "text"),
    [(b"", ""), (b"// \x81\xe9", "// \x81é"), (b"char nothing = '\0';", "char nothing = '\0';")],
)
def test_odd_but_readable(tmp_path, data, text):
    (tmp_path / "a.cs").write_bytes(data)
    assert read_source(tmp_path / "a.cs") == text


def test_what_is_not_text_names_the_file_and_the_cause(tmp_path):
    (tmp_path / "a.cs").write_bytes(b"MZ\x90\0\3\0\0\0\4\0\0\0\xff\xff\0\0")
    (tmp_path / "b.cs").mkdir()
    for name, cause in [("a", "binary"), ("b", "not a regular file"), ("c", "cannot be read")]:
        with pytest.raises(InputError, match=f"{name}.cs: .*{cause}"):
            read_source(tmp_path / f"{name}.cs")


def test_noise_is_binary_though_it_has_no_two_nuls_together(tmp_path):
    (tmp_path / "a.cs").write_bytes(random.Random(0).randbytes(600).replace(b"\0", b""))
    with pytest.raises(InputError, match="binary"):
        read_source(tmp_path / "a.cs")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.cs").open("wb") as stream:
        stream.truncate(257 << 20)
    with pytest.raises(InputError, match=r"huge\.cs: larger than 256 MB"):
        read_source(tmp_path / "huge.cs")
