"""Edits a resident analysis, and prints each answer's wall seconds as JSON. `bench` starts it."""

import json
import sys
import time
from pathlib import Path
from random import Random

from benchmarks.speed.edits import add_method, edited, print_in_body
from purity._project.settings.model import ForestChoice, Settings
from purity._scan.resident.session import Resident
from purity._scan.scanning import answer

EDITS = {"body": print_in_body, "method": add_method}


def main(path: str, count: str, framework: str | None = None) -> None:
    settings = Settings(framework=framework)
    resident, random = Resident(Path(path), settings, ForestChoice()), Random(0)
    scan = resident.scan()
    seconds: dict[str, list[float]] = {name: [] for name in EDITS}
    texts = {}
    for name, edit in [*EDITS.items()] * int(count):
        file, text = edited(edit, scan.analysis.judgements, scan.analysis.text_of, random)
        texts[source := scan.analysis.path_of(file)] = text
        del scan
        resident.prepare_for_edits()  # As `--watch` does while it waits.
        start = time.perf_counter()
        resident.edit(source, text)
        scan = resident.scan()
        seconds[name].append(time.perf_counter() - start)
    for source, text in texts.items():
        source.write_bytes(text.encode())
    if scan.report != answer(Path(path), settings, ForestChoice()).report:
        sys.exit("after the edits, a fresh scan gives another report than the resident one")
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
