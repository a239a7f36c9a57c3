"""Whatever `purity.toml` holds, a scan runs or stops with a clear message."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import purity
from purity._uses.checks.rules import RULE_CODES

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)

SOUND = b"""format = 1
definition = "strict"
allow = ["logs"]
exclude = ["src/**/Gen/", "!*.g.cs"]
define = ["FAST"]
framework = "net8.0"
[declare]
"Acme.*" = ["io"]
"""
KEYS = st.sampled_from(
    [
        "format",
        "definition",
        "allow",
        "define",
        "exclude",
        "framework",
        "reference",
        "declare",
        "check",
        "check.pure-attributes",
        "check.rules",
        "check.ignore",
        RULE_CODES[0],
        '""',
        '"A.*"',
        '"["',
    ]
)
STRINGS = st.lists(
    st.sampled_from([*"*/![](.é ", "**/", "src/", "\\\\", "\\u0000", "\\n", "io", "net", "9" * 30]),
    max_size=5,
).map(lambda pieces: f'"{"".join(pieces)}"')
VALUES = st.recursive(
    STRINGS | st.sampled_from(["1", "-1", "nan", "true", "2001-01-01", "9" * 5000]),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda values: f"[{', '.join(values)}]")
        | st.builds("{{{} = {}}}".format, KEYS, inner)
    ),
    max_leaves=4,
)
LINES = st.one_of(
    st.builds("{} = {}".format, KEYS, VALUES),
    st.builds("{} = [{}]".format, KEYS, STRINGS),
    st.builds("{}.{} = {}".format, KEYS, KEYS, VALUES),
    KEYS.map("[{}]".format),
    KEYS.map("[[{}]]".format),
)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    (folder / "src").mkdir()
    (folder / "src/A.cs").write_text("class A { int M() => 1; }")
    return folder


def check(root, data):
    (root / "purity.toml").write_bytes(data)
    try:
        report = purity.scan(root / "src", static_only=True, jobs=1, cache=False)
    except purity.InputError as error:
        # It names the settings, or the path that they lead to.
        assert str(error).startswith((str(root), "/"))
    else:
        assert [method.id for method in report.methods] == ["M:A.M"]


@seeded
@given(st.lists(LINES, min_size=1, max_size=3))
def test_any_table(root, lines):
    check(root, "\n".join(lines).encode())


@seeded
@given(st.integers(0, len(SOUND)), st.integers(0, 8), st.binary(max_size=3))
def test_any_damage(root, place, length, inserted):
    check(root, SOUND[:place] + inserted + SOUND[place + length :])
