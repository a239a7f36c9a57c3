"""`--watch` answers again after each change on disk, and outlives bad input."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from threading import Timer

import pytest

from purity._cli import main

PURE = "class A { int n; [System.Diagnostics.Contracts.Pure] int F() => n; }"
IMPURE = PURE.replace("=> n", "=> n++")
PROJECT = '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>{}</ItemGroup></Project>'

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it sends Ctrl-C as a signal")


@contextmanager
def watching(command, path, output):
    """Gives a function that waits for a run to end, and returns its messages and its JSON."""
    arguments = [command, path, "--watch", "--static-only", "--jobs", "1", "--output", output]
    with subprocess.Popen(
        [sys.executable, "-m", "purity", *arguments], stderr=subprocess.PIPE, text=True
    ) as process:
        patience = Timer(300, process.kill)
        patience.start()

        def next_run():
            said = ""
            while "watching for changes" not in (line := process.stderr.readline()):
                assert line, f"it ended, having said: {said}"
                said += line
            return said, json.loads(output.read_text())

        try:
            yield next_run
        finally:
            process.send_signal(signal.SIGINT)
            rest = process.stderr.read()
            patience.cancel()
    assert (process.returncode, rest) == (130, "")


def save(file, text):
    """As editors do, so that the change is one event."""
    draft = file.with_name("draft~")
    draft.write_text(text)
    draft.replace(file)


def test_scan_follows_sources_references_and_settings(tmp_path):
    app, library = tmp_path / "App", tmp_path / "Lib"
    for folder, items in ((app, '<ProjectReference Include="../Lib/Lib.csproj" />'), (library, "")):
        folder.mkdir()
        (folder / f"{folder.name}.csproj").write_text(PROJECT.format(items))
    (app / "A.cs").write_text("class A { int F() => B.G(); }")
    (library / "B.cs").write_text("public class B { static int n; public static int G() => n; }")

    with watching("scan", app, app / "out.json") as next_run:
        assert next_run()[1]["summary"]["pure"] == 1
        save(library / "B.cs", (library / "B.cs").read_text().replace("=> n", "=> n++"))
        said, report = next_run()
        assert "B.cs changed" in said
        assert report["summary"]["impure"] == 1
        save(tmp_path / "purity.toml", "allow = [")
        assert "purity: " + str(tmp_path / "purity.toml") in next_run()[0]
        save(tmp_path / "purity.toml", 'allow = ["writes-static"]')
        assert next_run()[1]["summary"]["pure"] == 1
        save(app / "C.cs", "class C { int H() => 1; }")
        assert next_run()[1]["summary"]["pure"] == 2


def test_check_reports_a_finding_until_it_is_mended(tmp_path):
    (tmp_path / "A.cs").write_text(IMPURE)
    with watching("check", tmp_path, tmp_path / "out.json") as next_run:
        assert len(next_run()[1]["findings"]) == 1
        save(tmp_path / "A.cs", PURE)
        assert next_run()[1]["findings"] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["scan", "nowhere"], "nowhere: no such file"),
        (["scan", "--endpoints", "--format", "csv"], "has no csv format"),
        (["check", "--update-baseline"], "would accept every finding"),
        (["check", "--output", "A.cs"], "it is an input"),
    ],
)
def test_what_no_edit_could_mend_ends_it(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert main([*arguments, "--watch"]) == 2
    assert message in capsys.readouterr().err
