"""Plays the editor to a `purity lsp` process. It shares no code with the server or with pygls."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, Final

import psutil

Json = dict[str, Any]

_PUBLISH: Final = "textDocument/publishDiagnostics"
_CAPABILITIES: Final = {
    "window": {"workDoneProgress": True},
    "workspace": {
        "didChangeWatchedFiles": {"dynamicRegistration": True},
        "inlayHint": {"refreshSupport": True},
    },
}


class Client:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin
        self.process: Final = process
        self.diagnostics: Final[dict[str, list[Json]]] = {}
        """By URI, as last published."""
        self.heard: Final[list[Json]] = []
        """All the server's notifications and requests."""
        self.texts: Final[dict[Path, str]] = {}
        """Of the open documents."""
        self.patience = 120
        """How many seconds of silence are taken for a hang."""
        self._input = process.stdin
        self._numbers = count(1)
        self._inbox = SimpleQueue[Json | None]()
        self._reader = threading.Thread(target=self._read, args=(process.stdout,), daemon=True)
        self._reader.start()

    def kill(self) -> None:
        """Returns once nothing reads the server's output, which may then be closed."""
        self.process.kill()
        self._reader.join(self.patience)

    def send(self, *messages: Json) -> None:
        """In one write, so that the server gets them together."""
        bodies = (json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages)
        self._input.write(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(b), b) for b in bodies))
        self._input.flush()

    def notify(self, method: str, params: Json | None = None) -> None:
        self.send({"method": method, "params": params})

    def request(self, method: str, params: Json | None = None) -> Any:
        number = next(self._numbers)
        self.send({"id": number, "method": method, "params": params})
        reply = self.reply_to(number)
        assert "error" not in reply, reply["error"]
        return reply["result"]

    def reply_to(self, number: int | str) -> Json:
        return self.until(lambda message: message.get("id") == number and "method" not in message)

    def until(self, is_wanted: Callable[[Json], bool]) -> Json:
        while True:
            try:
                message = self._inbox.get(timeout=self.patience)
            except Empty:
                raise TimeoutError("the server has fallen silent") from None
            assert message is not None, "the server has ended"
            if "method" in message:
                self._hear(message)
            if is_wanted(message):
                return message

    def open(self, file: Path, text: str | None = None) -> list[Json]:
        """This and `edit` return the first findings that are published for the new text."""
        self.texts[file] = file.read_bytes().decode() if text is None else text
        version = next(self._numbers)
        document = {"uri": file.as_uri(), "languageId": "csharp", "version": version}
        self.notify("textDocument/didOpen", {"textDocument": document | {"text": self.texts[file]}})
        return self._published(version)

    def edit(self, file: Path, text: str) -> list[Json]:
        return self._published(self.type(file, text))

    def type(self, file: Path, text: str) -> int:
        """An edit that is not waited for. Returns the version."""
        self.texts[file], version = text, next(self._numbers)
        document = {"uri": file.as_uri(), "version": version}
        change = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.notify("textDocument/didChange", change)
        return version

    def close(self, file: Path) -> None:
        del self.texts[file]
        self.notify("textDocument/didClose", {"textDocument": {"uri": file.as_uri()}})

    def hover(self, file: Path, position: Json) -> Any:
        place = {"textDocument": {"uri": file.as_uri()}, "position": position}
        return self.request("textDocument/hover", place)

    def settle(self) -> None:
        """Waits until every file has been checked."""
        self.until(
            lambda message: (
                message.get("method") == "window/logMessage"
                and message["params"]["message"].startswith("Checked ")
            )
        )

    @property
    def memory(self) -> int:
        return int(psutil.Process(self.process.pid).memory_info().rss)

    @property
    def cpu_seconds(self) -> float:
        return float(sum(psutil.Process(self.process.pid).cpu_times()[:4]))

    def _published(self, version: int) -> list[Json]:
        def is_it(message: Json) -> bool:
            complaint = message.get("method") == "window/showMessage" and message["params"]
            assert not (complaint and complaint["type"] == 1), complaint
            return message.get("method") == _PUBLISH and message["params"].get("version") == version

        return list(self.until(is_it)["params"]["diagnostics"])

    def _hear(self, message: Json) -> None:
        self.heard.append(message)
        if message["method"] == _PUBLISH:
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        if "id" in message:
            self.send({"id": message["id"], "result": None})

    def _read(self, output: IO[bytes]) -> None:
        try:
            while lines := list(iter(lambda: output.readline().strip(), b"")):
                header = dict(line.split(b": ") for line in lines)
                self._inbox.put(json.loads(output.read(int(header[b"Content-Length"]))))
        finally:
            self._inbox.put(None)


@contextmanager
def serving(
    folders: Sequence[Path], flags: Sequence[str] = (), capabilities: Json = _CAPABILITIES
) -> Iterator[Client]:
    command = [sys.executable, "-m", "purity", "lsp", *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        client = Client(process)
        try:
            opened = [{"uri": folder.as_uri(), "name": folder.name} for folder in folders]
            greeting = {"capabilities": capabilities, "workspaceFolders": opened}
            client.request("initialize", greeting | {"processId": None, "rootUri": None})
            client.notify("initialized", {})
            yield client
        finally:
            client.kill()
