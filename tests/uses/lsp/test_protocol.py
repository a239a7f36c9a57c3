"""A session with `purity lsp`, from `initialize` to `exit`."""

import subprocess
import sys

import pytest

from benchmarks.editor.client import serving
from tests.uses.lsp.editing import actions, applied, covered, hints, hover, marks, position

CART = """using System.Diagnostics.Contracts;
class Cart
{
    int total;
    [Pure] public int Total() => total;
    public int Tax() => Acme.Rates.Of(total);
}
"""


def test_open_edit_hover_action_cancel_and_shutdown(tmp_path):
    (file := tmp_path / "Cart.cs").write_text(CART)
    with serving([tmp_path]) as client:
        # A question waits for the first scan, and that for the client's leave to show progress.
        place = {"textDocument": {"uri": file.as_uri()}, "position": position(CART, "Total")}
        client.send(
            {"id": "stale", "method": "textDocument/hover", "params": place},
            {"method": "$/cancelRequest", "params": {"id": "stale"}},
        )
        assert client.reply_to("stale")["error"]["code"] == -32800

        assert client.open(file) == []
        stages = [m["params"]["value"]["kind"] for m in client.heard if m["method"] == "$/progress"]
        assert (stages[0], "report" in stages) == ("begin", True)
        assert "client/registerCapability" in [message["method"] for message in client.heard]

        client.edit(file, CART.replace("=> total", "=> total++"))
        assert marks(client, file) == [("PUR001", "Total")]
        assert hover(client, file, "Total").startswith("Cart.Total() is **impure**.")
        ignore = actions(client, file, "Total")["Ignore PUR001 here"]
        assert client.edit(file, applied(client, file, ignore)) == []

        assert hints(client, file)[0] == "impure: writes-this"
        assert "The forest puts the chance" in hover(client, file, "Tax")
        assert {"kind": "end"} in [
            m["params"]["value"] for m in client.heard if m["method"] == "$/progress"
        ]

        assert client.request("shutdown") is None
        client.notify("exit")
        assert client.process.wait() == 0
    assert file.read_text() == CART


def test_an_edit_keeps_the_predictions_that_it_does_not_bear_on(tmp_path):
    text = "class A {\n int F() => Acme.Tax.Rate();\n int G() => Acme.Tax.Rate();\n}"
    (file := tmp_path / "A.cs").write_text(text)
    with serving([tmp_path], ["--threshold", "0.9"]) as client:
        client.open(file)
        predicted, _ = hints(client, file)
        assert predicted.startswith("pure? (predicted")
        client.type(file, "\n" + text.replace("Rate();\n}", "Total();\n}"))
        kept, _ = hints(client, file)
        assert kept.startswith("pure? (predicted")
        client.settle()
        assert "The forest puts the chance" in hover(client, file, "G")


def test_it_exits_with_messages_still_to_send(tmp_path, capfd):
    (file := tmp_path / "Cart.cs").write_text(CART)
    with serving([tmp_path], ["--static-only"]) as client:
        # It is never answered, since the scan awaits the client's leave to show progress.
        place = {"textDocument": {"uri": file.as_uri()}, "position": position(CART, "Total")}
        client.send({"id": "late", "method": "textDocument/hover", "params": place})
        client.notify("exit")
        assert client.process.wait(client.patience) == 1
    assert "Traceback" not in capfd.readouterr().err


def test_it_watches_the_disk_itself_for_a_client_that_cannot(tmp_path):
    with serving([tmp_path], ["--static-only"], capabilities={}) as client:
        client.until(lambda message: message.get("method") == "window/logMessage")  # No C# yet.
        (tmp_path / "new").mkdir()
        (file := tmp_path / "new/A.cs").write_text('class A { void F() { "a".Trim(); } }')
        client.until(lambda _: bool(client.diagnostics.get(file.as_uri())))
        assert marks(client, file) == [("PUR002", "Trim()")]
        client.request("shutdown")
        client.notify("exit")
        assert client.process.wait() == 0


def test_it_ends_when_its_editor_does():
    ended = subprocess.run([sys.executable, "-m", "purity", "lsp"], input=b"", capture_output=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (1, b"", b"")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
def test_positions_are_counted_as_the_protocol_does(tmp_path, encoding):
    """It has no folder and no optional capability, so the file is scanned alone."""
    text = (
        '\ufeffclass A { void F() { /* 😀 */ "é".Trim(); }\f /* \u2028 \x85 */\r\n'
        '\tvoid G() {\r/* 😀名 \u2028 */ "😀".ToUpper(); } }'
    )
    (file := tmp_path / "A.cs").write_text("")
    capabilities = {"general": {"positionEncodings": [encoding]}}
    with serving([], ["--static-only"], capabilities) as client:
        found = client.open(file, text)
        assert [covered(text, one["range"], encoding) for one in found] == ["Trim()", "ToUpper()"]
        shown = client.hover(file, position(text, "ToUpper", encoding))
        assert covered(text, shown["range"], encoding) == "ToUpper"
        assert not any("id" in message for message in client.heard)
