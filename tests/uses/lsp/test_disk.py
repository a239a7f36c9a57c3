"""Changes to files whose names do not say what they are."""

import pytest

from benchmarks.editor.client import serving
from purity._cli import main
from tests.uses.lsp.editing import hints, marks, write

WASTEFUL = 'class A { void F() { "a".Trim(); } }'
WATCHING = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}


@pytest.mark.parametrize("capabilities", [WATCHING, {}], ids=["told", "watching"])
def test_it_follows_a_baseline_of_any_name(tmp_path, capabilities):
    file, baseline = tmp_path / "A.cs", tmp_path / "accepted.json"
    flags = ["--static-only", "--baseline", str(baseline)]

    def baseline_of(text):
        file.write_text(text)
        assert main(["check", str(tmp_path), *flags, "--update-baseline"]) == 0
        return baseline.read_text()

    empty = baseline_of("class A { }")
    baseline.unlink()
    baseline_of(WASTEFUL)
    with serving([tmp_path], flags, capabilities) as client:
        assert client.open(file) == []
        if capabilities:
            write(client, baseline, empty)
        else:
            baseline.write_text(empty)
        client.until(lambda _: bool(client.diagnostics[file.as_uri()]))
        assert marks(client, file) == [("PUR002", "Trim()")]


def test_a_name_that_cannot_be_looked_up_does_not_stop_it(client, project):
    [file] = project({"A.cs": WASTEFUL})
    client.open(file)
    changes = [{"uri": file.with_name("n" * 300).as_uri(), "type": 3}]
    client.notify("workspace/didChangeWatchedFiles", {"changes": changes})
    assert hints(client, file) == ["pure"]
