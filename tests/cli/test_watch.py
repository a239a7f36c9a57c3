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
def watching(command, path, output, *flags):
    """Gives a function that waits for a run to end, and returns its messages and its JSON."""
    arguments = [command, path, "--watch", "--static-only", "--jobs", "1", "--output", output]
    with subprocess.Popen(
        [sys.executable, "-m", "purity", *arguments, *flags], stderr=subprocess.PIPE, text=True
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


def test_scan_follows_imports_links_and_folders_that_are_made_anew(tmp_path):
    app, shared = tmp_path / "App", tmp_path / "shared"
    for folder in (app, shared, tmp_path / "staged" / "build", tmp_path / "staged" / "App"):
        folder.mkdir(parents=True)
    (shared / "B.cs").write_text("class B { int G() => 1; }")
    for folder in (app, tmp_path / "staged" / "App"):
        (folder / "App.csproj").write_text(PROJECT.format(""))
        (folder / "A.cs").write_text(f"#if LOUD\n{IMPURE}\n#else\n{PURE}\n#endif")
        (folder / "B.cs").symlink_to(shared / "B.cs")
    (tmp_path / "Directory.Build.props").write_text(
        """<Project><Import Project="build/x.props"
        Condition="Exists('$(MSBuildThisFileDirectory)build/x.props')" /></Project>"""
    )
    (tmp_path / "staged" / "build" / "x.props").write_text(
        "<Project><PropertyGroup><DefineConstants>LOUD</DefineConstants></PropertyGroup></Project>"
    )

    with watching("scan", app, tmp_path / "out.json") as next_run:

        def until(pure, impure):
            """One change may be noticed in several runs."""
            while True:
                said, report = next_run()
                counts = report["summary"]["pure"], report["summary"]["impure"]
                if counts == (pure, impure) and "no such file" not in said:
                    return

        until(2, 0)
        (tmp_path / "staged" / "build").rename(tmp_path / "build")
        until(1, 1)
        save(tmp_path / "build" / "x.props", "<Project />")
        until(2, 0)
        save(shared / "B.cs", "class B { int G() => 1; int H() => 2; }")
        until(3, 0)
        (tmp_path / "staged" / "App" / "C.cs").write_text("class C { int K() => 1; }")
        app.rename(tmp_path / "gone")
        (tmp_path / "staged" / "App").rename(app)
        until(4, 0)
        save(app / "A.cs", IMPURE)
        until(3, 1)


def test_check_follows_a_baseline_of_any_name(tmp_path):
    (tmp_path / "A.cs").write_text(IMPURE)
    baseline, flags = tmp_path / "known.json", ["--static-only", "--update-baseline", "--baseline"]
    main(["check", str(tmp_path), *flags, str(tmp_path / "draft.json")])
    (tmp_path / "A.cs").write_text(PURE)
    main(["check", str(tmp_path), *flags, str(baseline)])
    (tmp_path / "A.cs").write_text(IMPURE)
    with watching("check", tmp_path, tmp_path / "out.json", "--baseline", baseline) as next_run:
        assert next_run()[1]["findings"]
        save(baseline, (tmp_path / "draft.json").read_text())
        said, outcome = next_run()
        assert "known.json changed" in said
        assert outcome["findings"] == []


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
