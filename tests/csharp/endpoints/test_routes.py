"""Each `// endpoint` comment in `cases` gives a route of its line, and maybe a verdict."""

import re
from pathlib import Path

import pytest

import purity

CASES = Path(__file__).parent / "cases"
_EXPECTATION = re.compile(r"// endpoint (\S+ \S+)((?: [a-z][\w:-]*)*)")


@pytest.fixture(scope="module")
def report():
    return purity.scan(CASES, static_only=True, jobs=1, cache=False)


def written_in(file):
    lines = (CASES / file).read_text(encoding="utf-8").splitlines()
    return {
        (number, route): words.split()
        for number, line in enumerate(lines, 1)
        for route, words in _EXPECTATION.findall(line)
    }


@pytest.mark.parametrize(
    "file", sorted(path.relative_to(CASES).as_posix() for path in CASES.rglob("*.cs*"))
)
def test_a_file_has_just_the_endpoints_that_it_expects(report, file):
    expected = written_in(file)
    endpoints = [endpoint for endpoint in report.endpoints if endpoint.file == file]
    assert sorted((endpoint.line, endpoint.route) for endpoint in endpoints) == sorted(expected)
    for endpoint in endpoints:
        if words := expected[endpoint.line, endpoint.route]:
            found = {endpoint.verdict, *endpoint.effects, *endpoint.kinds}
            assert found >= set(words), endpoint


def test_every_case_is_read(report):
    assert report.notices == ()
    assert [method.id for method in report.methods if method.failure] == []


def test_only_a_method_has_an_id(report):
    members = {endpoint.route: endpoint.member for endpoint in report.endpoints}
    assert members["GET /group"] == "M:Handlers.Twice(System.Int32)"
    assert members["GET /"] is not members["GET /local"] is members["GET /pure"] is None
