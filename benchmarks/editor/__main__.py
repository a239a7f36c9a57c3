"""Times findings and hovers after edits of a real codebase, whose files it leaves as they are.

python -m benchmarks.editor FOLDER [--edits N] [flags of purity lsp]
"""

import argparse
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Final

from benchmarks.editor.client import Client, Json, serving
from purity._project.workspace.text import read_source

# A method with a block, up to the brace.
_METHOD: Final = re.compile(
    r"^[ \t]*(?:public|internal|private) [\w <>,?\[\]]+ (?P<name>\w+)\([^(){};]*\)\s*\{",
    re.MULTILINE,
)
_CALL: Final = re.compile(r"^(?![ \t]*(?://|#|\[))[^\"\n]*?\.(?P<name>\w+)\(", re.MULTILINE)
_EDITS: Final = {
    "a dropped result": ' "a".Trim();',
    "a new effect as well": ' "a".Trim(); System.Console.WriteLine();',
}


class _Stopwatch:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._samples: dict[str, list[tuple[float, float]]] = defaultdict(list)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        cpu, wall = self._client.cpu_seconds, time.perf_counter()
        yield
        self._samples[name].append((time.perf_counter() - wall, self._client.cpu_seconds - cpu))

    def report(self) -> None:
        print("| | Count | Median, ms | Worst, ms | The server's CPU, median, ms |")
        print("|---|---|---|---|---|")
        for name, samples in self._samples.items():
            wall, cpu = (
                [1000 * value for value in column] for column in zip(*samples, strict=True)
            )
            figures = (len(wall), statistics.median(wall), max(wall), statistics.median(cpu))
            print(f"| {name} | {' | '.join(f'{figure:,.0f}' for figure in figures)} |")


def _position(text: str, offset: int) -> Json:
    before = text[:offset].split("\n")
    return {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}


def _is_reported(client: Client, file: Path) -> bool:
    """Opens the file, and tells by its hints whether the scan has it."""
    document = {"uri": file.as_uri(), "languageId": "csharp", "version": 0}
    client.texts[file] = read_source(file)
    client.notify("textDocument/didOpen", {"textDocument": document | {"text": client.texts[file]}})
    whole = {"start": _position("", 0), "end": _position(client.texts[file], 10**9)}
    hints = {"textDocument": {"uri": file.as_uri()}, "range": whole}
    return bool(client.request("textDocument/inlayHint", hints))


def _exercise(client: Client, file: Path, edit: str, watch: _Stopwatch, random: Random) -> None:
    text = client.texts[file]
    method = random.choice(list(_METHOD.finditer(text)))
    text = text[: method.end()] + _EDITS[edit] + text[method.end() :]
    with watch.timing(f"Findings, after adding {edit}"):
        found = client.edit(file, text)
    line = _position(text, method.end())["line"]
    if not any(finding["range"]["start"]["line"] == line for finding in found):
        print(f"No new finding at {file}:{line + 1}")
    with watch.timing("Hover straight after that"):
        client.hover(file, _position(text, method.start("name")))
    with watch.timing("The predictions, and the findings in all other files"):
        client.settle()
    with watch.timing("Hover on a method"):
        client.hover(file, _position(text, method.start("name")))
    for call in random.choices(list(_CALL.finditer(text)) or [method], k=3):
        with watch.timing("Hover on a call"):
            client.hover(file, _position(text, call.start("name")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--edits", type=int, default=20)
    options, flags = parser.parse_known_args()
    folder, random = options.folder.resolve(), Random(0)
    texts = {file: read_source(file) for file in sorted(folder.rglob("*.cs"))}
    lines = sum(text.count("\n") for text in texts.values())
    files = [file for file, text in texts.items() if _METHOD.search(text)]
    with serving([folder], flags) as client:
        client.patience = 3600
        watch, memories = _Stopwatch(client), []
        with watch.timing("The first scan and check"):
            client.settle()
        for edit in ([*_EDITS] * options.edits)[: options.edits]:
            while not _is_reported(client, file := random.choice(files)):
                client.close(file)
            _exercise(client, file, edit, watch, random)
            memories.append(client.memory / 1e6)
    print(
        f"{lines:,} lines. After the first edit, {memories[0]:,.0f} MB; last, {memories[-1]:,.0f}."
    )
    watch.report()


if __name__ == "__main__":
    main()
