"""Files as people save them."""

import codecs
import random

import pytest

from purity import scan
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
    [
        (b"", ""),
        (codecs.BOM_UTF8 + b"// \xc3\xa9\xff.", "// é\ufffd."),
        (b"// \x81\xe9", "// \ufffdé"),
        (b"class A { }\r\n\x1a", "class A { }\r\n"),
        (TEXT.encode() + b"char nothing = '\0';", TEXT + "char nothing = '\0';"),
    ],
)
def test_odd_but_readable(tmp_path, data, text):
    (tmp_path / "a.cs").write_bytes(data)
    assert read_source(tmp_path / "a.cs") == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("form", ["// {}\n", "class C{} {{ }}", "char c = '{}';", "// Jos{}e\n"])
def test_a_short_file_with_one_accented_letter(tmp_path, form, encoding):
    for letter in "éèüößñçåøÉÄ€©£°µœ":
        (tmp_path / "a.cs").write_bytes(form.format(letter).encode(encoding))
        assert read_source(tmp_path / "a.cs") == form.format(letter)


@pytest.mark.parametrize(("letter", "encoding"), [("表", "cp932"), ("功", "big5"), ("診", "gbk")])
def test_an_error_in_a_misread_file_names_the_encoding(tmp_path, letter, encoding):
    (tmp_path / "a.cs").write_bytes(f'class A {{ string F() => "{letter}"; }}'.encode(encoding))
    (tmp_path / "b.cs").write_bytes('class B { string F() => "é; }'.encode())
    notices = scan(tmp_path, jobs=1, cache=False).notices
    assert {notice.file for notice in notices} == {"a.cs", "b.cs"}
    assert {notice.file for notice in notices if "as Windows-1252" in notice.message} == {"a.cs"}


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
