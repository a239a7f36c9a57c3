"""After 200 random edits, the server says what a fresh `check` does, and has not swollen."""

import json
from random import Random

from benchmarks.editor.client import serving
from purity._cli import main
from tests.uses.lsp.editing import hints

EDITS, COMPARISONS, TYPES = 200, 5, 4
STATEMENTS = (
    "",
    "count++;",
    "System.Console.WriteLine();",
    '"😀".Trim();',
    "new T{type}().M{method}();",
    "n += new T{type}().M{method}();",
    "n += new T{type}().Size;",
    "n += Acme.Unseen();",
    "System.Diagnostics.Debug.Assert(count++ > 0);",
    "// purity: ignore PUR002",
)
HALF_TYPED = ("if (n >", "new T0().", "{")


def _source(number, methods, getter):
    members = (
        f"    {claim} public int M{name}()\n    {{\n        var n = 0;\n"
        + "".join(f"        {statement}\n" for statement in statements)
        + "        return n;\n    }\n"
        for name, (claim, statements) in methods.items()
    )
    return (
        f"using System.Diagnostics.Contracts;\nclass T{number}\n{{\n    static int count;\n"
        f"    public int Size => {getter};\n{''.join(members)}}}\n"
    )


def _edit(methods, random):
    name = random.randrange(4)
    claim, statements = methods.get(name, ("", []))
    statement = random.choice(STATEMENTS).format(type=random.randrange(TYPES), method=name)
    methods[name] = random.choice((claim, "", "[Pure]")), [*statements[-2:], statement]
    if random.random() < 0.1:
        del methods[name]
    return random.choice(("count", "count", "count++", "M0()"))


def _fresh(folder, texts):
    for file, text in texts.items():
        (folder / file.name).write_text(text, encoding="utf-8")
    report = folder / "findings.json"
    main(["check", str(folder), "--static-only", "--no-cache", "-o", str(report)])
    return sorted(
        (
            one["file"],
            (one["line"] - 1, one["column"] - 1, one["end_line"] - 1, one["end_column"] - 1),
            one["rule"],
            one["severity"],
            f"{one['message']}. Fix: {one['fix']}.",
            [(step["file"], step["line"] - 1) for step in one["chain"] if step["file"]],
        )
        for one in json.loads(report.read_text())["findings"]
    )


def _published(client):
    def place(location):
        return location["uri"].rpartition("/")[2], location["range"]["start"]["line"]

    return sorted(
        (
            uri.rpartition("/")[2],
            tuple(
                one["range"][end][part]
                for end in ("start", "end")
                for part in ("line", "character")
            ),
            one["code"],
            {2: "warning", 3: "note"}[one["severity"]],
            one["message"],
            [place(step["location"]) for step in one.get("relatedInformation", ())],
        )
        for uri, found in client.diagnostics.items()
        for one in found
    )


def test_the_answers_equal_a_fresh_check(tmp_path):
    random, types = Random(0), [{} for _ in range(TYPES)]
    edited, saved = tmp_path / "edited", tmp_path / "saved"
    files = [edited / f"T{number}.cs" for number in range(TYPES)]
    edited.mkdir()
    saved.mkdir()
    for number, file in enumerate(files):
        file.write_text(_source(number, {}, "count"))
    rules = set()
    with serving([edited], ["--static-only"]) as client:
        for file in files:
            client.open(file)
        client.settle()
        memory = client.memory
        for step in range(1, EDITS + 1):
            number = random.randrange(TYPES)
            file, getter = files[number], _edit(types[number], random)
            text = _source(number, types[number], getter)
            if random.random() < 0.2:
                broken = text.replace("return n;", random.choice(HALF_TYPED), 1)
                random.choice((client.edit, client.type))(file, broken)
            if step % (EDITS // COMPARISONS):
                # An edit that is not waited for is cancelled by the next.
                random.choice((client.edit, client.edit, client.type))(file, text)
                continue
            first = client.edit(file, text)
            client.settle()
            assert first == client.diagnostics[file.as_uri()]
            fresh = _fresh(saved, client.texts)
            assert _published(client) == fresh
            rules.update(finding[2] for finding in fresh)
        assert not any(hint.startswith("was") for file in files for hint in hints(client, file))
        assert client.memory < 1.5 * memory
    assert rules >= {"PUR001", "PUR002", "PUR003", "PUR004"}
