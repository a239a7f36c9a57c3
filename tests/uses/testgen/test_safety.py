"""What is never run, and what the runner survives."""

import pytest
from msgspec.structs import replace

from purity._project.settings.model import ForestChoice, Settings
from purity._scan.scanning import run_scan
from purity._uses.reports.names import short_name
from purity._uses.testing.coverage import instrument
from purity._uses.testing.generation.styles import XUNIT
from purity._uses.testing.generation.suite import Search, generate
from purity._uses.testing.plan import plan_for
from purity._uses.testing.risks import Risk
from purity._uses.testing.sequences import Constant, Step
from purity._uses.testing.session import open_session
from purity._uses.testing.verification.catalogue import Catalogue
from purity._uses.testing.verification.exploring import Explorer
from purity._uses.testing.verification.running import run


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    return tmp_path_factory.mktemp("marks")


@pytest.fixture(scope="module")
def session(sdk, samples, marks, tmp_path_factory):
    source = tmp_path_factory.mktemp("hazards") / "Hazards.cs"
    source.write_text((samples / source.name).read_text().replace("MARKS", str(marks)))
    with open_session(run_scan(source, Settings(), None), sdk) as session:
        yield session


def called(session, plan, is_target):
    session.runner.stop()
    explorer = Explorer(session.runner, plan, 0, is_target=is_target)
    return {short_name(each.operation.id) for each in explorer.explore(20, 600)}


@pytest.mark.parametrize(
    ("member", "risk"),
    [
        ("M:Hazards.Outside.Write", Risk.IO),
        ("M:Hazards.Outside.Indirect", Risk.IO),
        ("M:Hazards.Outside.Reflect", Risk.UNSEEN),
        ("M:Hazards.Outside.Native", Risk.UNSEEN),
        ("M:Hazards.Eager.Harmless", Risk.IO),
        ("F:Hazards.Eager.Limit", Risk.IO),
        ("M:Hazards.Bystander.Calls", Risk.IO),
        ("M:Hazards.Mortal.#ctor", Risk.IO),
        ("M:Hazards.Chatty.#ctor", Risk.IO),
        ("M:Hazards.Wrapper.Rigged", Risk.IO),
        ("M:Hazards.Wrapper.Later", Risk.IO),
        ("M:Hazards.Bell.Wire", Risk.IO),
        ("M:Hazards.Wail.Fail", Risk.IO),
        ("M:Hazards.Tracer.Open", Risk.IO),
    ],
)
def test_a_risk_needs_its_permit(session, member, risk):
    assert not replace(session.plan, permitted=frozenset(Risk) - {risk}).may_call(member)
    assert replace(session.plan, permitted=frozenset({risk, Risk.UNPROVEN})).may_call(member)


def test_a_module_initialiser_puts_every_member_at_risk(tmp_path):
    (tmp_path / "Code.cs").write_text("""
        public static class Sum { public static int One() => 1; }
        static class Start
        {
            [System.Runtime.CompilerServices.ModuleInitializer]
            internal static void Run() => System.Console.WriteLine();
        }""")
    assert plan_for(run_scan(tmp_path, Settings(), None)).entries["M:Sum.One"].risks == {Risk.IO}


def test_a_delegate_that_a_type_initialiser_leaves_is_not_invoked(tmp_path):
    (tmp_path / "Code.cs").write_text("""
        using System;
        public static class Shared
        {
            public static Lazy<int> Key { get; } = new(() => Console.Read());
            public static int One() => 1;
        }
        public static class Use { public static int Force(Lazy<int> lazy) => lazy.Value; }""")
    plan = plan_for(run_scan(tmp_path, Settings(), None))
    assert plan.may_call("M:Shared.One")
    assert not plan.may_call("M:Use.Force(System.Lazy{System.Int32})")


def test_a_missing_library_is_called_only_on_a_prediction(tmp_path):
    (tmp_path / "Code.cs").write_text("""
        public class Order
        {
            Lib.Lines lines = new();
            public bool IsEmpty => lines.IsEmpty;
            public void Save() => lines.Save();
        }""")
    plan = plan_for(run_scan(tmp_path, Settings(), ForestChoice(None, 0.5)))
    assert set(filter(plan.may_call, plan.entries)) == {"M:Order.get_IsEmpty"}


@pytest.mark.usefixtures("no_hurry")
def test_the_search_for_tests_leaves_no_mark_though_unconfined(sdk, session, marks, monkeypatch):
    monkeypatch.setattr("purity._uses.testing.session.why_unconfined", lambda _: "it needs Linux")
    before = set(marks.iterdir())
    with open_session(session.scan, sdk, session.assemblies) as unconfined:
        suite = generate(instrument(unconfined), Search(XUNIT, 0, 2))
    reached = set(map(short_name, suite.found.called))
    assert {"Bystander.Show", "Bystander.Hidden", "Door.Open", "Reckless.Hoard"} <= reached
    assert not [case for case in suite.cases if "OutOfMemory" in (case.throws or "")]
    assert set(marks.iterdir()) == before


def test_nothing_leaves_a_mark_unless_permitted(sdk, session, marks):
    reached = called(session, session.plan, lambda each: "Reckless" not in each)
    assert {"Bystander.Show", "Bystander.Hidden", "Sly.#ctor", "Door.Open"} <= reached
    assert {"Wrapper.Run", "Bell.Ring"} <= reached
    assert not list(marks.iterdir())
    with open_session(session.scan, sdk, session.assemblies, [Risk.IO]) as permissive:
        called(permissive, permissive.plan, lambda each: "Outside" in each)
    assert [each.name for each in marks.iterdir()] == ["written"]


@pytest.mark.parametrize("name", ["Loop", "Recurse", "Exit"])
def test_a_fatal_call_loses_only_its_sequence(session, name):
    assert call(session, name, "true") is None
    assert call(session, name, "false").values[0].text == "1"


def test_memory_is_limited(session):
    assert call(session, "Hoard", "true").thrown == "System::OutOfMemoryException"


def test_printing_does_not_disturb_the_answers(session):
    assert call(session, "Print", "true").values[0].text == "1"


def call(session, name, argument):
    session.runner.stop()
    owners = {member: each.owner for member, each in session.plan.entries.items()}
    catalogue = Catalogue(session.runner, owners)
    operation = next(each for each in catalogue.statics if each.name == name)
    given = Constant(catalogue.types["System::Boolean"], argument)
    return run(session.runner, (Step(operation, (given,)),))
