"""`purity.scan`, the command's twin."""

import json

import msgspec
import pytest

import purity
from purity._base.assets import asset_folder

EXAMPLE = asset_folder("data") / "example"


def test_it_returns_the_records_that_the_command_prints(run):
    report = purity.scan(str(EXAMPLE), definition="strict", calls=True, jobs=1)
    printed = run("scan", EXAMPLE, "--format", "json", "--definition", "strict", "--calls").out
    assert (
        msgspec.json.decode(msgspec.json.encode(report.methods)) == json.loads(printed)["methods"]
    )
    assert json.loads(msgspec.json.encode(report.summary)) == json.loads(printed)["summary"]


def test_one_string_is_one_value(write):
    write("A.cs", "class A { static int n; void F() => n++; }")
    write("B.cs", "class B { void G() {} }")
    report = purity.scan(".", allow="writes-static", exclude="B.cs")
    assert [(method.id, method.verdict) for method in report.methods] == [("M:A.F", "pure")]


def test_warnings_are_returned_and_not_printed(write, capsys):
    write("A.cs", "class A { void F() {} }")
    write("Blob.cs", "\0" * 9)
    assert [notice.file for notice in purity.scan(".").notices] == ["Blob.cs"]
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("path", "options", "expected"),
    [
        ("missing", {}, "missing"),
        ("", {}, "the path is empty"),
        ("a\0b", {}, "null character"),
        (EXAMPLE, {"model": "a\0b"}, "null character"),
        (EXAMPLE, {"reference": "a\0b"}, "null character"),
        pytest.param("x" * 5000, {}, "xxx", id="long"),
        (EXAMPLE, {"definition": "lax"}, "no definition 'lax'; choose from side-effect-free"),
        (EXAMPLE, {"allow": ["sin"]}, "no effect 'sin'"),
        (EXAMPLE, {"jobs": 0}, "jobs must be 1 or more"),
        (EXAMPLE, {"threshold": 2}, "threshold must be from 0.5 to 1"),
        (EXAMPLE, {"model": "absent.json"}, "absent.json"),
    ],
)
def test_bad_input(path, options, expected):
    with pytest.raises(purity.InputError, match=expected):
        purity.scan(path, **options)
