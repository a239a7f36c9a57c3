"""Reads and parses a workspace's files, once for each way in which their `#if`s come out."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from msgspec import msgpack

from purity._deep import run_deep
from purity._errors import InputError, Notice
from purity._pipeline.options import Progress
from purity._pipeline.workers import spread
from purity._syntax.declarations import CompilationUnit
from purity._syntax.parser import parse
from purity._syntax.preprocessor import mentioned_symbols
from purity._workspace.model import Source, Target, Workspace
from purity._workspace.text import read_source

_CHARACTERS_A_BATCH: Final = 400_000
_BATCHES_WORTH_WORKERS: Final = 12


class Reading(NamedTuple):
    """A file, with those of the defined symbols that it tests."""

    source: Source
    symbols: frozenset[str]


class Texts:
    def __init__(self, workspace: Workspace) -> None:
        self.notices: list[Notice] = []
        self._texts: dict[Path, str] = {}
        self._mentioned: dict[Path, frozenset[str]] = {}
        sources = {each.path: each for project in workspace.projects for each in project.sources}
        for path, source in sources.items():
            try:
                self._texts[path] = read_source(path)
            except InputError as error:
                self.notices.append(Notice(source.name, str(error).removeprefix(f"{path}: ")))
            else:
                self._mentioned[path] = mentioned_symbols(self._texts[path])

    def readings(self, target: Target) -> tuple[Reading, ...]:
        return tuple(
            Reading(source, target.symbols & self._mentioned[source.path])
            for source in target.sources
            if source.path in self._texts
        )

    def parse(
        self, readings: Sequence[Reading], jobs: int | None, progress: Progress
    ) -> dict[Reading, CompilationUnit]:
        batches = list(self._batches(readings))
        jobs = jobs if len(batches) >= _BATCHES_WORTH_WORKERS else 1
        decoder = msgpack.Decoder(list[CompilationUnit])
        units: list[CompilationUnit] = []
        for encoded in spread(_parse_batch, batches, jobs):
            units += decoder.decode(encoded)
            progress("Parsing", len(units), len(readings))
        return dict(zip(readings, units, strict=True))

    def _batches(self, readings: Sequence[Reading]) -> Iterator[list[tuple[str, frozenset[str]]]]:
        batch, size = [], 0
        for source, symbols in readings:
            batch.append((self._texts[source.path], symbols))
            size += len(batch[-1][0])
            if size >= _CHARACTERS_A_BATCH:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


def _parse_batch(batch: list[tuple[str, frozenset[str]]]) -> bytes:
    return run_deep(lambda: msgpack.encode([parse(text, symbols) for text, symbols in batch]))
