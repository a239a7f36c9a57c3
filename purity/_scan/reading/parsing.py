"""Parses a workspace's files, once for each way in which their `#if`s come out."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

from msgspec import Struct, msgpack

from purity._base.cache.keys import Digest, digest_of, key_of
from purity._base.errors import InputError
from purity._base.recipes import Recipe
from purity._csharp.generators.sources import parse_source
from purity._csharp.symbols.directory import Contents, contents_of
from purity._csharp.syntax.declarations import CompilationUnit, Problem
from purity._csharp.syntax.limits import OversizeError
from purity._project.workspace.model import Source, Target
from purity._scan.reading.directives import Condition, conditions_in
from purity._scan.reading.inputs import Content, Inputs
from purity._scan.reading.shelves import Shelf
from purity._scan.running.exhaustion import blaming
from purity._scan.running.run import Run

_BYTES_A_SECOND: Final = 2_000_000


class Reading(NamedTuple):
    """A file, with those of the defined symbols that it tests."""

    source: Source
    symbols: frozenset[str]


class Parsed(Struct, frozen=True, array_like=True, gc=False):
    """A tree that stays encoded until it is bound, and what planning needs to know of it."""

    key: Digest
    """Its key in the cache, which is made from the text."""
    encoded: bytes
    digest: Digest
    """Of the tree, which not every edit changes."""
    contents: Contents
    problems: tuple[Problem, ...]
    unread: tuple[str, ...]

    def unit(self) -> CompilationUnit:
        return msgpack.decode(self.encoded, type=CompilationUnit)


class _Text(NamedTuple):
    key: Digest
    file: str
    data: bytes
    symbols: frozenset[str]
    recipe: Recipe | None
    companions: list[bytes]

    @property
    def seconds(self) -> float:
        return len(self.data) / _BYTES_A_SECOND


class Readings:
    """Symbols under which a file's `#if`s come out alike give it one reading."""

    def __init__(self, inputs: Inputs) -> None:
        self._sources = inputs.sources
        self._firsts: dict[object, frozenset[str]] = {}
        self.conditions = cache(self._conditions)

    def of(self, target: Target) -> tuple[Reading, ...]:
        readable = (source for source in target.sources if source.path in self._sources)
        return tuple(Reading(source, self._tested(source.path, target)) for source in readable)

    def _tested(self, path: Path, target: Target) -> frozenset[str]:
        if not (conditions := self.conditions(path)):
            return frozenset()
        outcomes = tuple(condition.outcome(target.symbols) for condition in conditions)
        tested = frozenset[str]().union(*(condition.symbols for condition in conditions))
        return self._firsts.setdefault((path, outcomes), target.symbols & tested)

    def _conditions(self, path: Path) -> tuple[Condition, ...]:
        return conditions_in(self._sources[path].data.decode()) if path in self._sources else ()


class Parser:
    """Holds what it has parsed, so that a later run finds an unchanged file's very object."""

    def __init__(self) -> None:
        self.shelf: Final = Shelf(lambda _, encoded: msgpack.decode(encoded, type=Parsed))
        self._latest: dict[Reading, tuple[Content, Parsed]] = {}

    def parse(self, readings: Sequence[Reading], inputs: Inputs, run: Run) -> dict[Reading, Parsed]:
        latest, sources = self._latest, inputs.sources
        keys: dict[Reading, Digest] = {}
        texts: dict[Digest, _Text] = {}
        for reading in readings:
            known, source = latest.get(reading), reading.source
            if not known or source.recipe or known[0] is not sources[source.path]:
                text = _text_of(reading, inputs)
                keys[reading], texts[text.key] = text.key, text
        self.shelf.stock("Parsing", texts, _parse_batch, run)
        for reading, key in keys.items():
            latest[reading] = sources[reading.source.path], self.shelf[key]
        return {reading: latest[reading][1] for reading in readings}

    def keep_only(self, parsed: Mapping[Reading, Parsed]) -> None:
        self.shelf.keep_only([file.key for file in parsed.values()])
        if len(self._latest) > len(parsed):
            self._latest = {reading: self._latest[reading] for reading in parsed}


def _text_of(reading: Reading, inputs: Inputs) -> _Text:
    content, recipe = inputs.sources[reading.source.path], reading.source.recipe
    companions = [
        inputs.sources[path].data if path in inputs.sources else b""
        for path in map(Path, recipe.companions if recipe else ())
    ]
    key = key_of("syntax", content.digest, reading.symbols, recipe, companions)
    return _Text(key, reading.source.name, content.data, reading.symbols, recipe, companions)


def _parse_batch(batch: list[_Text]) -> list[bytes]:
    parsed = []
    for text in batch:
        try:
            with blaming(text.file, "parsing"):
                parsed.append(_parse(text))
        except OversizeError as error:
            raise InputError(f"{text.file}: {error}; leave it out with --exclude") from None
    return parsed


def _parse(text: _Text) -> bytes:
    companions = [data.decode() for data in text.companions]
    unit = parse_source(text.data.decode(), text.symbols, text.recipe, companions)
    encoded = msgpack.encode(unit)
    parsed = Parsed(
        text.key, encoded, digest_of(encoded), contents_of(unit), unit.problems, unit.unread
    )
    return msgpack.encode(parsed)
