"""Kinds in each output, as a filter, and wherever an effect may be named."""

import csv
import json

import pytest

import purity
from purity import Effect, InputError, Kind

SOURCE = """\
using System;
using System.IO;
class C
{
    static void Say() => Console.Beep();
    static void Save(System.Data.IDbCommand command) => command.ExecuteNonQuery();
    static void Both() { Say(); File.Delete("a"); }
    static object Now() => DateTime.UtcNow;
    static object Fresh() => Guid.NewGuid();
    static void Mail() => Mailer.Send();
    static void SayAndWrite(int[] cells) { Say(); cells[0] = 1; }
    static void Own() => SayAndWrite(new int[1]);
    static void Given(int[] cells) => SayAndWrite(cells);
}
"""


@pytest.fixture(autouse=True)
def source(write):
    write("C.cs", SOURCE)


def name_of(member_id):
    return member_id.removeprefix("M:C.").partition("(")[0]


def having(verdict, **options):
    report = purity.scan(".", static_only=True, jobs=1, **options)
    return {name_of(method.id) for method in report.methods if method.verdict == verdict}


def test_formats_for_programs_list_the_kinds(run):
    methods = json.loads(run("scan", "--static-only", "--format", "json").out)["methods"]
    assert (methods[2]["effects"], methods[2]["kinds"]) == (["io"], ["io:file", "io:console"])
    assert methods[5]["kinds"] == []
    rows = list(csv.DictReader(run("scan", "--static-only", "--format", "csv").out.splitlines()))
    assert rows[2]["kinds"] == "io:file io:console"


def test_formats_for_people_show_the_kinds(run):
    summary = run("scan", "--static-only").out
    assert "io: 5 console, 1 database, 1 file\nnondeterministic: 1 clock, 1 random\n" in summary
    table = run("scan", "--static-only", "--format", "table").out
    assert "C.Both()  io:file, io:console\n" in table
    assert "C.Now()  (allowed: nondeterministic:clock)\n" in table


@pytest.mark.parametrize(
    ("effects", "shown"),
    [
        (["io:database"], ["Save"]),
        (["io:database", "io:file"], ["Save", "Both"]),
        (["nondeterministic"], ["Now", "Fresh"]),
        (["io:ui"], []),
    ],
)
def test_the_filter_takes_effects_and_kinds(run, effects, shown):
    flags = [f"--effect={effect}" for effect in effects]
    listed = run("scan", "--static-only", "--format", "list", *flags).out.splitlines()
    assert [name_of(row.split("\t")[0]) for row in listed] == shown


def test_explain_gives_a_chain_for_each_kind(run):
    text = run("explain", "C.Both", "--allow", "io:console").out
    forbidden, allowed = text.split("Allowed effects")
    assert "io:file" in forbidden
    assert "File.Delete uses the file system" in forbidden
    assert "io:console" not in forbidden
    assert "C.Say calls Console.Beep" in allowed


def test_allowing_one_kind_leaves_the_others_forbidden():
    assert having("impure", allow=["io:console"]) == {"Save", "Both", "SayAndWrite", "Given"}
    assert having("pure", allow=["io:console"]) == {"Say", "Now", "Fresh", "Own"}
    assert having("pure", allow=list(Kind)) == having("pure", allow=[Effect.IO])
    assert having("pure", definition="deterministic", allow=[Kind.CLOCK]) == {"Now"}


def test_the_report_names_an_allowed_kind_from_the_cache_too():
    for _ in range(2):
        assert Kind.CONSOLE in (allowed := purity.scan(".", allow="io:console").allowed)
        assert all(isinstance(word, Effect | Kind) for word in allowed)
        assert Effect.IO not in allowed


@pytest.mark.parametrize(
    ("declared", "kind", "verdict"),
    [("io:network", Kind.NETWORK, "pure"), ("io", Kind.OTHER, "impure")],
)
def test_settings_allow_and_declare_kinds(write, declared, kind, verdict):
    write("purity.toml", f'allow = ["io:network"]\n[declare]\n"Mailer.Send" = ["{declared}"]')
    mail = purity.scan(".", static_only=True).methods[5]
    assert (mail.effects, mail.kinds, mail.verdict) == ((Effect.IO,), (kind,), verdict)


def test_a_wrong_kind_is_refused(run, write):
    assert run("scan", "--effect", "io:disk").code == 2
    with pytest.raises(InputError, match="no kind 'io:disk'"):
        purity.scan(".", allow=["io:disk"])
    write("purity.toml", 'allow = ["io:databse"]')
    assert "did you mean 'io:database'?" in run("scan").err


def test_check_names_the_kind(run, write):
    write("C.cs", SOURCE.replace("static void Both", "[Pure] static void Both"))
    assert "(io:file)" in run("check", "--allow", "io:console").out


@pytest.mark.parametrize(
    ("then", "now", "code"),
    [("io:console", "io:console", 0), ("io:console", "io", 0), ("io", "io:console", 2),
     ("io:console", "io:file", 2)],
)  # fmt: skip
def test_a_baseline_remembers_the_allowed_kinds(run, then, now, code):
    assert run("check", "--update-baseline", "--allow", then).code == 0
    assert run("check", "--allow", now).code == code
