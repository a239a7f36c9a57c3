"""MSBuild's conditions and property functions, and framework names."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purity._project.workspace.disk import Disk
from purity._project.workspace.frameworks import nearest, newest_first
from purity._project.workspace.msbuild.conditions import decide
from purity._project.workspace.msbuild.expansion import Budget, Scope, expand
from purity._project.workspace.msbuild.machine import Machine
from purity._project.workspace.questions import explore

HERE = Path(__file__).parent
PROPERTIES = {"tf": "net8.0", "yes": "True", "quote": "it's (so", "version": "v4.7.2"}


def check(condition):
    """`None` if it goes both ways."""

    def verdict(inquiry):
        scope = Scope(Disk(), str(HERE), PROPERTIES, "/absent/a.csproj", Budget(), Machine(inquiry))
        holds = decide(condition, scope, expand)
        inquiry.decide()
        return holds

    verdicts = {holds for _, holds in explore(verdict, 1000)}
    return verdicts.pop() if len(verdicts) == 1 else None


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("", True),
        (" '$(TF)|$(Unset)' == 'NET8.0|' ", True),
        ("$(Yes)", True),
        ("!$(Yes)", False),
        ("'$(Yes)' == 'on'", True),
        ("'1.0' == '1'", True),
        ("'4.10.1' > '4.9'", True),
        ("true Or false AND false", True),
        ("(true or false) and false", False),
        ("Exists('test_text.py') and !exists('there')", True),
        ("HasTrailingSlash('a\\')", True),
        ("'$(Quote)' != ''", True),
        ("$(Quote.Contains('('))", True),
        ("'$(TF.StartsWith('net8'))' == 'true'", True),
        ("$(TF.ToUpper().Replace(`NET`, '').Substring(0, 1)) >= 8", True),
        ("$(TF.Equals('NET8.0', StringComparison.OrdinalIgnoreCase))", True),
        ("$([MSBuild]::IsTargetFrameworkCompatible('$(TF)', 'netstandard2.1'))", True),
        ("$([MSBuild]::IsTargetFrameworkCompatible(net48, netstandard2.1))", False),
        ("$([MSBuild]::VersionLessThan($(Version), '4.8'))", True),
        ("$([System.String]::IsNullOrEmpty('$(Unset)'))", True),
        ("'$([System.DateTime]::Now)' == ''", None),
        ("true or '$([System.DateTime]::Now)' == ''", True),
        ("$([A]::B()) or !$([A]::B())", True),
        ("'$([A]::B())' == 'x' and '$([A]::B())' != 'X'", False),
        ("$([A]::B(1)) and !$([A]::B(2))", None),
        ("'v$([A]::B())' == ''", False),
        ("$([MSBuild]::IsOSPlatform('Linux'))", None),
        ("$([MSBuild]::IsOSPlatform('Linux')) and $([System.OperatingSystem]::IsMacOS())", False),
        ("Exists('/usr/lib/mono')", None),
        ("Exists('Q:\\Tools')", None),
        ("$([MSBuild]::VersionGreaterThanOrEquals($([Machine]::SdkVersion()), 8.0.100))", True),
        ("'$([Machine]::SdkVersion())' > '7.0.400'", True),
        ("'$([Machine]::SdkVersion())' == '10.0.401'", None),
        ("'a' == ", None),
        ("'a' < 'b'", None),
        pytest.param("(" * 5000 + "true" + ")" * 5000, None, id="deep"),
    ],
)
def test_conditions(condition, expected):
    assert check(condition) is expected


PIECES = [
    *"()'`!,. <",
    "$(",
    "@(",
    "==",
    " and ",
    "TF",
    "Exists",
    ".Remove(",
    "[MSBuild]::Add(",
    "1",
]


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_is_decided_or_declined(condition):
    assert check(condition) in (True, False, None)


def test_frameworks_are_ordered_newest_first():
    names = ["net10.0", "net8.0", "netcoreapp3.1", "netstandard2.0", "net48", "net472", "uap10.0"]
    assert newest_first(reversed(names)) == names


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [("net9.0", "net8.0"), ("net6.0", "netstandard2.0"), ("net48", "net462"), ("", "net10.0")],
)
def test_a_reference_takes_the_nearest_framework(wanted, expected):
    assert nearest(wanted, ["net462", "netstandard2.0", "net8.0", "net10.0"]) == expected
