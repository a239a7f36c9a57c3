"""`--output` replaces only what the same command wrote, and changes nothing but its content."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from purity._base.files import replace_file

SOURCE = "public class A { int n; public int M() => 1; [Pure] int F() => ++n; }\n"
WRITERS = {
    "scan": [
        *(f"scan --static-only --format {name}" for name in ("summary", "table", "json", "csv")),
        *(f"scan --static-only --format {name}" for name in ("list", "html")),
        *(f"scan --name Absent --format {name}" for name in ("summary", "table", "csv", "list")),
    ],
    "check": [f"check --format {name}" for name in ("text", "msbuild", "json", "sarif")],
    "features": ["features"],
    "observers": ["export observers", "export observers --format json"],
    "ca1806": ["export ca1806"],
    "resharper": ["export resharper"],
}
COMMANDS = [commands[0].split() for commands in WRITERS.values()]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links and modes")


@pytest.fixture(autouse=True)
def source(write):
    write("A.cs", SOURCE)


def assert_refused(run, command, name):
    before = Path(name).read_bytes()
    code, _, err = run(*command, "-o", name)
    assert (code, Path(name).read_bytes()) == (2, before), command
    assert err.startswith(f"purity: {name}: ")


@pytest.mark.parametrize(
    ("kind", "command"), [(kind, command) for kind in WRITERS for command in WRITERS[kind]]
)
def test_a_command_replaces_its_own_output_and_no_other_does(run, kind, command):
    assert [run(*command.split(), "-o", "out.xml").code < 2 for _ in range(2)] == [True, True]
    for other in WRITERS.keys() - {kind} if Path("out.xml").stat().st_size else ():
        assert_refused(run, WRITERS[other][0].split(), "out.xml")
    assert run(*WRITERS[kind][0].split(), "-o", "out.xml").code < 2


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    "content",
    [
        b"root = true\n[*.cs]\nindent_size = 4\n",
        b'{"format": 1, "name": "mine"}',
        b"id,project\n1,mine\n",
        b"M:System.GC.Collect(System.Int32);Banned\n",
        b"<!doctype html>\n<html>\n<title>Mine</title>\n</html>\n",
        b'{"runs": [{"tool": {"driver": {"name": "other"}}}]}',
        bytes(range(256)) + b"\0\0",
    ],
)
def test_a_users_file_is_not_replaced(run, command, content):
    Path("mine.xml").write_bytes(content)
    assert_refused(run, command, "mine.xml")


@pytest.mark.parametrize("name", ["summary", "table", "json", "csv", "list", "html"])
def test_a_report_that_was_added_to_is_not_replaced(run, name):
    run("scan", "--format", name, "-o", "out")
    Path("out").write_bytes(Path("out").read_bytes() + b"My notes.\n")
    assert_refused(run, ["scan"], "out")


@posix
@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("target", ["A.cs", "Empty.cs", "purity-baseline.json", "accepted.json"])
def test_a_link_disguises_nothing(run, write, command, link, target):
    write("Empty.cs", "")
    if target.endswith(".json"):
        run("check", "--static-only", "--update-baseline", "--baseline", target)
    link(target, "out.xml")
    assert_refused(run, command, "out.xml")


@pytest.mark.parametrize("name", ["B.cs", "purity.toml", "purity-baseline.json", "-"])
def test_no_file_is_made_that_would_be_taken_for_an_input(run, name):
    assert (run("scan", "-o", name).code, Path(name).exists()) == (2, False)


def test_an_empty_file_is_filled_without_colour(run, write, folder, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    write("out.txt", "")
    assert run("scan", "-o", "out.txt").code == 0
    assert Path("out.txt").read_text("utf-8").startswith("2 methods in 1 file.")
    assert sorted(file.name for file in folder.iterdir()) == ["A.cs", "out.txt"]


def test_a_read_only_report_stays(run):
    run("scan", "-o", "out.txt")
    Path("out.txt").chmod(0o444)
    assert_refused(run, ["scan", "--format", "csv"], "out.txt")


def test_training_spares_a_file_that_has_a_forests_name(run, write):
    write("forests/side-effect-free.json", '{"mine": true}')
    assert "side-effect-free.json: not replaced" in run("train", "-o", "forests").err


@posix
def test_standard_output_by_name_is_written_to_and_not_replaced(write):
    write("log", "earlier\n")
    with Path("log").open("a") as log:
        command = ["export", "observers", "--static-only", "-o", "/dev/stdout"]
        subprocess.run([sys.executable, "-m", "purity", *command], stdout=log, check=True)
    assert Path("log").read_text() == "earlier\nM:A.M\n"


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("command", ["scan --format list -o out.txt", "annotate --write"])
def test_owner_mode_and_links_are_kept(run, command, link):
    run("scan", "-o", "out.txt")
    file = Path("A.cs" if "annotate" in command else "out.txt")
    owner = (1234, 4321) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(file, *owner)
    file.chmod(0o640)
    link(file, "twin")
    before = file.read_bytes()
    assert run(*command.split()).code == 0
    status = file.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o7777) == (*owner, 0o640)
    assert Path("twin").read_bytes() == file.read_bytes() != before


@posix
def test_another_users_file_is_written_in_place(folder, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "fchown", refuse)
    inode = Path("A.cs").stat().st_ino
    replace_file(Path("A.cs"), b"new")
    assert [(file.stat().st_ino, file.read_text()) for file in folder.iterdir()] == [(inode, "new")]


@pytest.mark.parametrize("has_twin", [False, True])
@pytest.mark.parametrize(
    ("fault", "code"), [(OSError(28, "No space left"), 2), (KeyboardInterrupt(), 130)]
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(
    run, folder, monkeypatch, fault, code, has_twin
):
    def fail(_descriptor):
        raise fault

    run("scan", "-o", "out.txt")
    if has_twin:
        os.link("out.txt", "twin")
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    monkeypatch.setattr(os, "fsync", fail)
    assert run("scan", "--format", "csv", "-o", "out.txt").code == code
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before
