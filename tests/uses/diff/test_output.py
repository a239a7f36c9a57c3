"""The formats and the exit code of `purity diff`."""

import json

import pytest

from purity._uses.diff.changes import Comparison, Direction, Edit, Link, Status, Subject
from purity._uses.diff.formats import markdown

BEFORE = """\
    class Cart {
        int Total() => Rate();
        int Rate() => 2;
        void Show() => System.Console.Beep();
    }"""


@pytest.fixture(autouse=True)
def _versions(write):
    write("old/Cart.cs", BEFORE)
    after = BEFORE.replace("2;", "System.DateTime.UtcNow.Day;")
    write("new/Cart.cs", after.replace("=> System.Console.Beep();", "{ }"))


def test_text(run):
    assert run("diff", "old", "new").out == (
        "Cart.cs:4 in the base: lost io:console\n"
        "  Cart.Show calls Console.Beep  at Cart.cs:4\n"
        "    - Cart.Show  Cart.cs:4\n"
        "\n"
        "Cart.cs:3: gained nondeterministic:clock\n"
        "  Cart.Rate calls DateTime.get_UtcNow  at Cart.cs:3\n"
        "    + Cart.Rate  Cart.cs:3\n"
        "    + Cart.Total  Cart.cs:2\n"
        "\n"
        "1 edit added effects, in 2 members; 1 edit removed effects, in 1 member since old\n"
    )


def test_markdown(run):
    assert run("diff", "old", "new", "--format", "markdown").out.split("\n")[2:7] == [
        "",
        "#### Gained",
        "",
        "- **nondeterministic:clock** at `Cart.cs:3`: `Cart.Rate calls DateTime.get_UtcNow`",
        "  - Members: `Cart.Rate`, `Cart.Total`",
    ]


def test_json(run):
    document = json.loads(run("diff", "old", "new", "--format", "json").out)
    assert list(document) == ["format", "base", "edits", "notices"]
    assert [edit["change"] for edit in document["edits"]] == ["gained", "lost"]
    assert document["edits"][0]["members"][1] == {
        "id": "M:Cart.Total",
        "project": "(no project)",
        "file": "Cart.cs",
        "line": 2,
        "status": "kept",
        "was": None,
        "effects": ["nondeterministic:clock"],
    }


@pytest.mark.parametrize(
    ("effect", "code"),
    [
        ("nondeterministic", 1),
        ("nondeterministic:clock", 1),
        ("nondeterministic:random", 0),
        ("io", 0),
    ],
)
def test_only_a_gain_of_what_is_named_fails(effect, code, run):
    assert run("diff", "old", "new", "--fail-on", effect).code == code


def test_uses_this_counts_only_where_it_is_asked_for_or_forbidden(run, write):
    write("old/Cart.cs", "class Cart { int n; int F() => 1; }")
    write("new/Cart.cs", "class Cart { int n; int F() => n; }")
    assert "gained" not in run("diff", "old", "new").out
    assert "gained uses-this" in run("diff", "old", "new", "--definition", "strict").out
    assert run("diff", "old", "new", "--fail-on", "uses-this").code == 1


def test_a_copy_may_be_of_the_current_folder_or_of_a_file(run, write):
    write("copy/new/Cart.cs", BEFORE)
    for arguments in (("copy", "new"), ("old", "new/Cart.cs"), ("old/Cart.cs", "new/Cart.cs")):
        assert "+ Cart.Rate" in run("diff", *arguments).out


@pytest.mark.parametrize("name", ["changes.md", "changes.json", "changes.txt"])
def test_only_an_earlier_report_is_replaced(name, run, write):
    for base in ("old", "new", "old"):
        assert run("diff", base, "new", "--output", name).code == 0
    write(name, "my own notes\n")
    assert run("diff", "old", "new", "--output", name).code == 2


def comment_on(name, count):
    subject = Subject(
        id=name, project="", file=name, line=1, status=Status.RENAMED, was=name + "s", effects=()
    )
    edits = (
        Edit(
            change=change,
            effects=("io:file",),
            member=name,
            file=name,
            line=1,
            chain=(Link(name, name, 1, name),) * count,
            members=(subject,) * count,
            endpoints=(subject,) * count,
        )
        for change in Direction
    )
    return markdown.render(Comparison(base=name, edits=(*edits,) * count, notices=()))


def test_markdown_keeps_users_text_as_text():
    name = "GET /`a`/<b>@team [c](d)\n# e"
    comment = comment_on(name, 1)
    assert r"`` GET /`a`/<b>@team [c](d)\n# e ``" in comment
    assert "\n# e" not in comment


def test_markdown_fits_in_a_comment():
    assert len(comment_on("n" * 500, 100)) < 65_536
