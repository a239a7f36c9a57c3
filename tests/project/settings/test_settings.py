"""Finding, reading and complaining about `purity.toml`."""

import random
from textwrap import dedent

import pytest

from purity import Definition, Effect, InputError
from purity._project.settings.discovery import settings_for
from purity._project.settings.model import Settings
from purity._project.workspace.patterns import Patterns

EVERYTHING = """\
format = 1
definition = "deterministic"
allow = ["logs"]
exclude = ["*.g.cs"]
define = []
framework = "net8.0"

[declare]
"Größe.*" = []
"Acme.Mail.Send" = ["io", "throws"]
"""


def read(folder, text, below=".", encoding="utf-8"):
    (folder / "purity.toml").write_bytes(dedent(text).encode(encoding))
    return settings_for(folder / below)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_setting_as_people_save_it(tmp_path, encoding, line_end):
    assert read(tmp_path, EVERYTHING.replace("\n", line_end), encoding=encoding) == Settings(
        definition=Definition.DETERMINISTIC,
        allow=(Effect.LOGS,),
        exclude=("*.g.cs",),
        define=(),
        framework="net8.0",
        declare=(
            ("Größe.*", frozenset()),
            ("Acme.Mail.Send", frozenset({Effect.IO, Effect.THROWS})),
        ),
    )


def test_files_are_merged_up_to_a_root(tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    assert read(tmp_path, 'framework = "net48"', below="a/b") == Settings(framework="net48")
    assert read(tmp_path / "a", "define = []", below="b") == Settings(define=(), framework="net48")
    assert read(tmp_path / "a", "root = true\ndefine = []", below="b") == Settings(define=())


def test_a_choice_replaces_a_setting_even_if_it_is_empty():
    file = Settings(definition=Definition.STRICT, allow=(Effect.LOGS,))
    merged = file.overridden_by(Settings(allow=()))
    assert merged == Settings(definition=Definition.STRICT, allow=())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\nexclued = []", ":2: no setting 'exclued'; did you mean 'exclude'?"),
        ('# alow\ndefine = ["""\nalow = 1\n"""]\nalow = []', ":5: no setting 'alow'"),
        ("[zebra]", ":1: no setting 'zebra'; choose from format, definition"),
        ('definition = "Strict"', ":1: definition: no definition 'Strict'; did you mean 'strict'?"),
        ('allow = ["log"]', ":1: allow: no effect 'log'; did you mean 'logs'?"),
        ('exclude = "obj"', ":1: exclude: expected a list of strings"),
        ("framework = 8", ":1: framework: expected a string"),
        ("declare = []", ":1: declare: expected a table"),
        ('[declare]\n"A.B" = []\n"A" = ["oi"]', ":3: declare: no effect 'oi'"),
        ('[declare]\n"A.*" = "pure"', ":2: declare: expected a list of strings"),
        ("[declare]\nA.B = []", ":2: declare: put a name with dots in quotes"),
        ('[declare]\nallow = ["logs"]', ":2: declare: move 'allow' above"),
        ("novelty = 1\nformat = 2", ":2: format: 2 is newer than this purity reads"),
        ("format = true", ":1: format: expected the number 1"),
        ("\nallow = = ", ": not valid TOML: Invalid value (at line 2"),
        pytest.param("a = " + "[" * 5000, ": not valid TOML", id="deep"),
        pytest.param("\0" * 9, ": a binary file", id="binary"),
    ],
)
def test_complaints(tmp_path, text, expected):
    with pytest.raises(InputError) as raised:
        read(tmp_path, text)
    assert f"purity.toml{expected}" in str(raised.value)


def test_a_damaged_file_is_read_or_refused_but_never_crashes(tmp_path):
    chance = random.Random(0)
    outcomes = set()
    for _ in range(200):
        text = list(EVERYTHING)
        for _ in range(chance.randint(1, 3)):
            text[chance.randrange(len(text))] = chance.choice(["", *'[]{}".=#\n1a\\'])
        try:
            outcomes.add(type(read(tmp_path, "".join(text))))
        except InputError:
            outcomes.add(InputError)
    assert outcomes == {Settings, InputError}


@pytest.mark.parametrize(
    "patterns",
    [
        ["*.g.cs"],
        ["Gen/"],
        ["/Gen"],
        ["src/Shop/Gen/"],
        ["src/*/Gen/*.cs"],
        ["**/Gen/**"],
        ["src/**/A.cs"],
        ["**/Shop/Gen"],
        ["tests/Shop/A.cs"],
        ["src/Shop/*.cs", "!src/Shop/A.cs"],
    ],
    ids=str,
)
def test_excludes_mean_the_same_from_a_subfolder(tmp_path, patterns):
    (tmp_path / "src" / "Shop").mkdir(parents=True)
    rebased = read(tmp_path, f"exclude = {patterns}", below="src/Shop").exclude
    above, below = Patterns(patterns), Patterns(rebased)
    for file in ["A.cs", "B.g.cs", "Gen/A.cs", "Deep/Gen/B.cs", "Shop/Gen/C.cs"]:
        assert below.covers(file) == above.covers(f"src/Shop/{file}"), file


@pytest.mark.parametrize("pattern", ["/tests", "tests/**"])
def test_an_excluded_folder_is_scanned_when_asked_for_by_name(tmp_path, pattern):
    (tmp_path / "tests").mkdir()
    assert read(tmp_path, f'exclude = ["{pattern}"]', below="tests").exclude == ()
