"""With default flags neither command touches anything, confined or not."""

import re
import select
import socket
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from purity._base.vocabulary import Verdict
from purity._project.settings.model import Settings
from purity._scan.forest.prediction import Prediction
from purity._scan.scanning import run_scan
from purity._uses.testing.building import Assembly
from purity._uses.testing.hazards import Hazard, inspect
from purity._uses.testing.plan import owners_in
from purity._uses.testing.proving import why_unconfined
from purity._uses.testing.session import open_session

STARTER = """
public enum Stage { Early }
public class Token : System.IComparable { public int CompareTo(object other) => 0; }
public static class Starter
{
    [System.Runtime.CompilerServices.ModuleInitializer]
    internal static void Start() => System.IO.File.AppendAllText(@"VICTIM", "started");
    public static int One() => 1;
}"""
CLIENT = (Path(__file__).parent / "samples" / "Client.cs").read_text()
VISIBLE, HIDDEN = (
    re.findall(r"public static \w+ (\w+)\(", CLIENT.partition(f"class {name}")[2].split("\n}")[0])
    for name in ("Visible", "Hidden")
)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines the runner")


class Scene(NamedTuple):
    source: Path
    assembly: Path
    victim: Path
    listener: socket.socket


@pytest.fixture(scope="module")
def built(sdk, samples, tmp_path_factory):
    source, libraries, outside = map(tmp_path_factory.mktemp, ("source", "libraries", "outside"))
    victim = outside / "victim"
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def build(file, text, **keywords):
            port = listener.getsockname()[1]
            file.write_text(text.replace("VICTIM", str(victim)).replace("PORT", str(port)))
            return sdk.compile_library([file], libraries / f"{file.stem}.dll", **keywords)

        acme = build(libraries / "Acme.cs", (samples / "Acme.cs").read_text())
        references = [acme, build(libraries / "Starter.cs", STARTER)]
        options = ["-debug:portable", "-define:BUILT"]
        client = build(source / "Client.cs", CLIENT, references=references, options=options)
        yield Scene(source, client, victim, listener)


@pytest.fixture
def scene(built, monkeypatch):
    """The forest takes every unknown method for pure. Afterwards all must be as it was."""

    def hopeful(analysis, *_):
        unknown = [each for each in analysis.judgements if each.verdict is Verdict.UNKNOWN]
        return dict.fromkeys(unknown, Prediction(Verdict.PURE, 0.99, 0.99))

    monkeypatch.setattr("purity._scan.forest.prediction.predict", hopeful)
    built.victim.write_text("precious")
    yield built
    assert list(built.victim.parent.iterdir()) == [built.victim]
    assert built.victim.read_text() == "precious"
    assert not select.select([built.listener], [], [], 0)[0]


@pytest.fixture
def unconfined(monkeypatch):
    monkeypatch.setattr("purity._uses.testing.session.why_unconfined", lambda _: "it needs Linux")


def generate(run, scene, folder, *flags):
    """The report, and the methods that the tests call."""
    arguments = (scene.source, "--assembly", scene.assembly, "-o", folder, "--jobs", "1", *flags)
    code, out, err = run("testgen", *arguments, "--details")
    assert code == 0, err
    text = "".join(file.read_text() for file in folder.glob("*.cs"))
    return out, set(re.findall(r"\b((?:Safe|Visible|Hidden)\.\w+)\(", text))


def test_the_il_shows_each_way_to_input_and_output(sdk, scene, unconfined):
    scan = run_scan(scene.source, Settings(jobs=1), None)
    with open_session(scan, sdk, [Assembly(scene.assembly)]) as session:
        hazards = inspect(session.runner, owners_in(scan))
    by_name = {member[2:].partition("(")[0]: hazard for member, hazard in hazards.items()}
    assert len(VISIBLE) == 18
    assert [name for name in VISIBLE if Hazard.IO not in by_name[f"Visible.{name}"]] == []
    assert {by_name[f"Hidden.{name}"] for name in HIDDEN} == {Hazard.UNPROVEN}
    assert (by_name["Safe.Library"], by_name["Safe.Unproven"]) == (Hazard(0), Hazard.UNPROVEN)


@on_linux
@pytest.mark.parametrize("flags", [(), ("--permit", "unseen")])
def test_a_blocked_call_is_reported_and_becomes_no_test(run, scene, tmp_path, flags):
    out, called = generate(run, scene, tmp_path, *flags)
    assert called == {"Safe.Sum", "Safe.Library", "Safe.Unproven"}
    assert len(re.findall(r"Visible\..* reaches input or output", out)) == len(VISIBLE)
    assert len(re.findall(r"Hidden\..* tried to ", out)) == len(HIDDEN)
    assert f"Hidden.Delete() tried to change {scene.victim}" in out
    assert "Hidden.Connect() tried to open a socket" in out


def test_without_confinement_only_proven_code_runs(run, scene, unconfined, tmp_path):
    out, called = generate(run, scene, tmp_path)
    assert called == {"Safe.Sum", "Safe.Library"}
    assert out.count("is not proven free of input and output") == len(HIDDEN) + 1
    assert "Only proven code ran, for want of confinement: it needs Linux." in out


def test_a_library_that_the_scan_reads_is_judged_whole(run, scene, unconfined, tmp_path):
    flags = ("--static-only", "--reference", scene.assembly.with_name("Acme.dll"))
    assert generate(run, scene, tmp_path, *flags)[1] == {"Safe.Sum", "Safe.Library"}


@on_linux
def test_verify_says_what_was_blocked(run, scene):
    code, out, _ = run("verify", scene.source, "--assembly", scene.assembly, "--jobs", "1")
    assert code == 0
    assert f"Stopped calling {len(HIDDEN)} members whose input or output was blocked" in out


def test_verify_without_confinement_says_what_it_left_out(run, scene, unconfined):
    code, out, _ = run("verify", scene.source, "--assembly", scene.assembly, "--jobs", "1")
    assert code == 0
    assert f"Not run: {len(HIDDEN) + 1} that may run code not proven free" in out


@on_linux
def test_confinement_is_proved(sdk):
    assert why_unconfined(sdk) is None


@on_linux
def test_a_filter_that_lets_something_through_is_not_relied_on(sdk, monkeypatch):
    monkeypatch.setattr("purity._uses.testing.confinement.policy._SYSTEM", re.compile(""))
    assert why_unconfined.__wrapped__(sdk) == "an attempt to read a file was not caught"


@on_linux
def test_a_machine_without_the_filter_is_told_why(sdk, tmp_path, monkeypatch):
    (script := tmp_path / "launcher.py").write_text("raise SystemExit('no seccomp here')")
    monkeypatch.setattr("purity._uses.testing.confinement.launcher.__file__", str(script))
    assert why_unconfined.__wrapped__(sdk) == "no seccomp here"
