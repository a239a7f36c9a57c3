"""Each fix is applied, and must then have done what it says."""

import re

import pytest

from purity._base.errors import InputError
from purity._uses.lsp.declaring import declare
from tests.uses.lsp.editing import actions, applied, hints, marks


def test_pure_is_added_only_where_it_is_proven(client, project):
    text = (
        "using System;\r\nclass A\r\n{\r\n    int Twice(int n) => 2 * n;\r\n"
        "    public virtual int Next() => 1;\r\n    int Tax() => Acme.Rate();\r\n}\r\n"
        "class B : A { int n; public override int Next() => n++; }\r\n"
    )
    [file] = project({"A.cs": text})
    client.open(file)
    assert not any(
        "[Pure]" in title for name in ("Next", "Tax") for title in actions(client, file, name)
    )
    client.edit(
        file, applied(client, file, actions(client, file, "Twice")["Add [Pure] to A.Twice"])
    )
    assert client.texts[file] == text.replace(
        "System;\r\n", "System;\r\nusing System.Diagnostics.Contracts;\r\n"
    ).replace("    int Twice", "    [Pure]\r\n    int Twice")
    assert actions(client, file, "Twice") == {}


@pytest.mark.parametrize(
    ("name", "text", "commented"),
    [
        (
            "A.cs",
            "class A {\n\tvoid F(string s) {\n\t\ts\n\t\t.Trim(); } }",
            "\t\t// purity: ignore PUR002\n\t\t.Trim",
        ),
        ("A.cs", 'class A {\n void F() { @"a\nb".Trim(); } }', " // purity: ignore PUR002\n void"),
        ("A.razor", '<p>a</p>\n@{ "a".Trim(); }', "@* purity: ignore PUR002 *@\n@{"),
    ],
    ids=["in a chain", "after a string of two lines", "in Razor"],
)
def test_a_finding_is_ignored_by_a_comment(client, project, name, text, commented):
    file, _ = project({name: text, "A.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web" />'})
    client.open(file)
    assert marks(client, file) == [("PUR002", "Trim()")]
    ignore = actions(client, file, "Trim")["Ignore PUR002 here"]
    assert client.edit(file, applied(client, file, ignore)) == []
    assert commented in client.texts[file]


def test_an_edit_names_the_version_that_it_was_made_for(client, project):
    [file] = project({"A.cs": "class A { }"})
    client.open(file)
    version = client.type(file, 'class A { void F() { "a".Trim(); } }')
    edit = actions(client, file, "Trim")["Ignore PUR002 here"]["edit"]
    document = {"uri": file.as_uri(), "version": version}
    edits = edit["changes"][file.as_uri()]
    assert edit["documentChanges"] == [{"textDocument": document, "edits": edits}]


def test_unseen_members_are_declared_one_by_one(client, project):
    [file] = project({"src/A.cs": "class A { int F() => Acme.Rate() + Acme.Send(); }"})
    client.open(file)
    assert len(actions(client, file, "F()")) == 4
    for call, title in (("Rate", "Acme.Rate has no effects"), ("Send", "Acme.Send does I/O")):
        command = actions(client, file, call)[f"Declare that {title}"]["command"]
        client.request("workspace/executeCommand", command)
    assert hints(client, file) == ["impure: io:other"]
    settings = file.parent.with_name("purity.toml").read_text()
    assert settings == '[declare]\n"Acme.Rate" = []\n"Acme.Send" = ["io"]\n'


def test_a_declaration_leaves_the_rest_of_the_settings_alone(tmp_path):
    text = '# Ours.\r\n[declare]\r\n"A.B" = [ ]  # Sure.\r\n\r\n[check.rules]\r\nPUR002 = "off"\r\n'
    (file := tmp_path / "purity.toml").write_bytes(text.encode())
    declare(file, 'C."D', ["io"])
    assert file.read_bytes().decode() == text.replace("Sure.\r\n", 'Sure.\r\n"C.\\"D" = ["io"]\r\n')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "marked",
    [
        '[declare]\n"A" = [\n  "io",\n]«\n"B" = []»\n\n# Of the café.\n[check]\n',
        "[[check.contracts]]\r\n[check.rules]\n# Of the café.\n[[check.contracts]]\r\n"
        '«\r\n[declare]\r\n"B" = []\r\n»',
        'define = ["X"]«\n\n[declare]\n"B" = []\n»',
        'declare."A" = []«\ndeclare."B" = []»\n[check]\n',
        'declare = { "A" = []«, "B" = []» }\n',
        '[declare]«\r"B" = []»\r[check]\rname = """\r[declare]\r"""\r',
    ],
    ids=["a table", "a split array", "no line end", "dotted", "inline", "a string like a table"],
)
def test_a_declaration_only_inserts(tmp_path, marked, encoding):
    """What it must insert is between the marks."""
    (file := tmp_path / "purity.toml").write_bytes(re.sub("(?s)«.*»", "", marked).encode(encoding))
    declare(file, "B", [])
    assert file.read_bytes() == re.sub("[«»]", "", marked).encode(encoding)


@pytest.mark.parametrize(
    "text", ["[declare", "declare = 1", "declare = []", '[declare]\n"A.B" = ["io"]']
)
def test_broken_settings_and_earlier_declarations_are_left_alone(tmp_path, text):
    (file := tmp_path / "purity.toml").write_text(text)
    with pytest.raises(InputError, match=r"purity\.toml: cannot be added to"):
        declare(file, "A.B", [])
    assert file.read_text() == text
