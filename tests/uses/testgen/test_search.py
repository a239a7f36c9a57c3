"""What the search reaches, and what its tests assert. Replay has compiled and run each of them."""

import re

import pytest

from purity._base.errors import InputError
from purity._project.settings.model import Settings
from purity._scan.scanning import run_scan
from purity._uses.reports.names import short_name
from purity._uses.testing.coverage import instrument
from purity._uses.testing.generation.bodies import body_of
from purity._uses.testing.generation.examples import examples_in
from purity._uses.testing.generation.omissions import Reason
from purity._uses.testing.generation.searching import Goal, search
from purity._uses.testing.generation.styles import XUNIT
from purity._uses.testing.generation.suite import Search, generate
from purity._uses.testing.risks import Risk
from purity._uses.testing.session import open_session
from purity._uses.testing.spelling import Speller

pytestmark = pytest.mark.usefixtures("no_hurry")

SECONDS = 10
VAULT = frozenset(("M:Reach.Vault.Worth",))


@pytest.fixture(scope="module")
def probed(sdk, samples):
    with open_session(run_scan(samples / "Reach.cs", Settings(jobs=1), None), sdk) as session:
        yield instrument(session)


@pytest.fixture(scope="module")
def suite(probed):
    return generate(probed, Search(XUNIT, 0, SECONDS))


def bodies(cases, types, member):
    """Each test of the member on one line, with simple names for its types."""
    speller = Speller(name.partition("::")[0] for name in types)
    tests = (case for case in cases if short_name(case.operation.id) == member)
    lines = (body_of(case, XUNIT, types, speller).lines for case in tests)
    return "\n".join(" ".join(line for line, _ in body if line) for body in lines)


@pytest.fixture
def check(suite):
    def check(member, *patterns):
        written = bodies(suite.cases, suite.found.types, member)
        assert [pattern for pattern in patterns if not re.search(pattern, written)] == [], written

    return check


def found_for(probed, **goal):
    return search(probed.session, probed, 0, SECONDS, lambda *_: None, Goal(**goal))


def test_every_test_compiles_and_repeats(suite):
    assert (suite.replayed.rejections, suite.cases) == ({}, suite.found.cases)


@pytest.mark.parametrize(
    ("member", "patterns"),
    [
        ("Branches.Magic", [r'"found", Branches.Magic\(123456\)']),
        (
            "Branches.Command",
            [r'1, Branches.Command\("rewind tape"', r'2, Branches.Command\("eject:'],
        ),
        ("Branches.IsFree", [r"True\(Branches.IsFree\(49.95m", r"False\("]),
        ("Branches.Clamp", [r"Equal\(640, Branches.Clamp\(640", r"-1, Branches.Clamp\(641"]),
    ],
)
def test_both_sides_of_a_comparison_are_found(check, member, patterns):
    check(member, *patterns)


@pytest.mark.parametrize("member", ["Branches.Spin", "Branches.Dive"])
def test_a_call_that_never_ends_costs_only_itself(suite, member):
    written = bodies(suite.cases, suite.found.types, member)
    assert written
    assert "(7)" not in written


@pytest.mark.parametrize(
    ("member", "pattern"),
    [
        ("Powers", r"new\[\] { 1, 2, 4, 8, 16, 32 }, .*\.Take\(6\)"),
        ("Faulty", r"Throws<InvalidOperationException>\(\(\) => result.ToArray\(\)\)"),
        ("Rows", r"new\[\] { 1, 2 }, result.ElementAt\(0\)"),
        ("Ages", r'Equal\(31, result\["Ann"\]\)'),
        ("Primes", r"new\[\] { 2, 3, 5 }, Results.Primes\(\).Order\(\)"),
        ("Pair", r'Equal\(\(1, "one"\), '),
        ("Launch", r"Equal\(new DateTime\(2001, 2, 3\), "),
        ("Diagonal", r"Equal\(4, result.To.Y\)"),
        ("Boxed", r"typeof\(Point\), result.GetType\(\).*Equal\(2, \(\(Point\)result\).Y\)"),
        ("TryHalve", r"out var half\);.*Equal\(\d+, half\)"),
        ("Double", r"Double\(ref number\); Assert.Equal\(\d+, number\)"),
        ("Vowels", r'Equal\([1-9], Results.Vowels\("'),
        ("Each", r"x => list.Add\(x\)\); Assert.Equal\(new\[\] { -"),
        ("Least", r"Least<(int|string)>"),
        ("Later", r"Equal\(\d+, await Results.Later"),
        ("Refuse", r"await Assert.ThrowsAsync<NotSupportedException>"),
        ("Inner", r"Equal\(\d+, Results.Inner"),
    ],
)
def test_a_result_is_asserted(check, member, pattern):
    check(f"Results.{member}", pattern)


def test_what_a_call_writes_is_asserted_and_then_what_it_leaves(check):
    written = r'stock.Add\(("[^"]*"), (\d+)\); Assert.Equal\(\2, stock.CountOf\(\1\)\);'
    check("Stock.Add", written + r".*stock.Name")


def test_no_test_reads_back_what_a_setter_stored(suite):
    assert "Label =" not in bodies(suite.cases, suite.found.types, "Bag.#ctor")
    assert not [case for case in suite.cases if case.operation.name.startswith("set_")]


def test_an_initialiser_sets_what_matters(check):
    check("Bag.Fits", r"new Bag { .*Size = \d+ }.*True\(result\)")


def test_a_name_that_the_code_lists_is_looked_up(check):
    check("Options.ValueOf", r'Equal\(70\d, Options.ValueOf\("k49')


def test_an_explicit_implementation_is_called(suite):
    written = "".join(written.text for written in suite.writer.write(suite.cases))
    assert "((IComparable<int>)rank).CompareTo(" in written


def test_only_a_call_that_reads_the_environment_is_left_out(suite):
    written = bodies(suite.cases, suite.found.types, "Options.Folder")
    assert written == 'Assert.Equal("shared", Options.Folder(false));'


def test_required_members_are_set(check):
    check("Parcel.Price", r"new Parcel { Grams = \d+ }")


def test_an_interface_gets_a_stub_that_notes_its_calls(check, suite):
    check("Exchange.Convert", r"new RatesStub { RateOfResult = [\d.]+m }", r'"RateOf\(EUR, _\)"')
    check("Exchange.Ping", r'new\[\] { "Touch\(3\)" }, rates.Calls')
    check("Exchange.Allows", r"True\(result\)", r"False\(result\)")
    assert list(suite.found.support) == ["RatesStub.cs"]


def test_only_the_values_that_vary_are_left_out(suite):
    written = bodies(suite.cases, suite.found.types, "Ticket.#ctor")
    assert set(re.findall(r"ticket\.([\w.]+)", written)) == {"Seats", "Issued.Kind"}


def test_a_date_is_compared_with_the_clock_only_from_far_off(suite):
    written = bodies(suite.cases, suite.found.types, "Ticket.HasExpired")
    years = sorted(map(int, re.findall(r"DateTime\((\d+),", written)))
    assert years[0] < 2024
    assert years[-1] > 2124
    assert not [year for year in years if 2024 < year < 2124]


@pytest.mark.parametrize(
    ("member", "reason"),
    [
        ("M:Reach.Ticket.IsUnlucky", Reason.VARIES),
        ("M:Reach.Ticket.Wins", Reason.VARIES),
        ("M:Reach.Shared.SetMode(System.String)", Reason.WRITES_STATIC),
        ("M:Reach.Shared.Next", Reason.WRITES_STATIC),
        ("M:Reach.Vault.Worth", Reason.NO_RECEIVER),
    ],
)
def test_a_member_that_is_left_out_has_a_reason(suite, member, reason):
    assert suite.omissions[member].reason is reason


def test_a_static_cache_bars_no_test_but_what_reveals_it_does(check, suite):
    check("Shared.NameOf", r'Equal\("#\d+", Shared.NameOf')
    assert "M:Reach.Shared.get_IsUsed" in suite.omissions


def test_a_pure_call_that_is_not_needed_is_not_made(suite):
    for case in suite.cases:
        used = {index for step in case.steps for index in step.uses}
        assert case.pure - {len(case.steps) - 1} <= used


def test_a_factory_makes_what_the_search_cannot(probed, tmp_path):
    (file := tmp_path / "Factories.cs").write_text(
        "using Reach; public static class Factories"
        '{ public static Vault Full() => Vault.Open("secret"); }'
    )
    found = found_for(probed, members=VAULT, factories=file)
    written = bodies(found.cases, found.types, "Vault.Worth")
    assert written == "var vault = Factories.Full(); Assert.Equal(50, vault.Worth());"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('System.IO.File.Exists("vault")', r"Factories.Make\(\) reaches input or output"),
        ("missing", "does not compile by itself"),
    ],
)
def test_a_bad_factory_is_refused(probed, tmp_path, body, message):
    file = tmp_path / "Factories.cs"
    file.write_text(f"public static class Factories {{ public static bool Make() => {body}; }}")
    with pytest.raises(InputError, match=message):
        found_for(probed, members=VAULT, factories=file)


def test_the_constants_of_existing_tests_are_found(tmp_path):
    (tmp_path / "Tests.csproj").write_text(
        '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="xunit" />'
        "</ItemGroup></Project>"
    )
    (tmp_path / "T.cs").write_text(
        r'class T { [InlineData("a\"b", 1_000)] void F(string s) => Codes.Parse<int>(s, -2.5); }'
    )
    workspace = run_scan(tmp_path, Settings(jobs=1), None).analysis.workspace
    assert examples_in(workspace)["Parse"] == ['a"b', "1000", "-2.5"]


def test_with_leave_for_input_and_output_few_and_plain_calls_are_made(sdk, tmp_path):
    (source := tmp_path / "Log.cs").write_text(f"""
        public static class Log
        {{
            public static int Write(string line)
            {{
                if (line == null) return 0;
                if (line.Length > 1000) line = "mutant";
                System.IO.File.AppendAllText(@"{tmp_path / "log"}", line + ";");
                return line == "precious.db" ? 1 : 2;
            }}
        }}""")
    scan = run_scan(source, Settings(jobs=1), None)
    with open_session(scan, sdk, permitted=[Risk.IO]) as session:
        assert found_for(instrument(session)).cases
    lines = (tmp_path / "log").read_text().split(";")
    assert 10 < len(lines) < 50
    assert {"mutant", "precious.db"}.isdisjoint(lines)
