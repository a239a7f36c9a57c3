"""Parses a workspace's files, once for each way in which their `#if`s come out."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

from msgspec import Struct, msgpack

from purity._base.cache.keys import Digest, digest_of, key_of
from purity._base.errors import InputError
from purity._base.recipes import Recipe
from purity._csharp.generators.sources import parse_source
from purity._csharp.syntax.declarations import CompilationUnit, Problem
from purity._csharp.syntax.limits import OversizeError
from purity._csharp.syntax.surface import outermost_types, surface_of
from purity._project.workspace.model import Source, Target
from purity._scan.reading.directives import Condition, conditions_in
from purity._scan.reading.inputs import Inputs
from purity._scan.running.exhaustion import blaming
from purity._scan.running.run import Run

_BYTES_A_SECOND: Final = 2_000_000


class Reading(NamedTuple):
    """A file, with those of the defined symbols that it tests."""

    source: Source
    symbols: frozenset[str]


class Parsed(Struct, frozen=True, array_like=True, gc=False):
    """A tree that stays encoded until it is bound, and what planning needs to know of it."""

    encoded: bytes
    digest: Digest
    surface: Digest
    types: tuple[str, ...]
    problems: tuple[Problem, ...]
    unread: tuple[str, ...]

    def unit(self) -> CompilationUnit:
        return msgpack.decode(self.encoded, type=CompilationUnit)


class _Text(NamedTuple):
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


def parse_all(readings: Iterable[Reading], inputs: Inputs, run: Run) -> dict[Reading, Parsed]:
    keys: dict[Reading, Digest] = {}
    texts: dict[Digest, _Text] = {}
    for reading in readings:
        content = inputs.sources[reading.source.path]
        recipe = reading.source.recipe
        companions = [
            inputs.sources[path].data if path in inputs.sources else b""
            for path in map(Path, recipe.companions if recipe else ())
        ]
        keys[reading] = key = key_of("syntax", content.digest, reading.symbols, recipe, companions)
        texts[key] = _Text(reading.source.name, content.data, reading.symbols, recipe, companions)
    found = run.fetch_or_make("Parsing", texts, _parse_batch)
    parsed = {key: msgpack.decode(each, type=Parsed) for key, each in found.items()}
    return {reading: parsed[key] for reading, key in keys.items()}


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
    surface = digest_of(surface_of(unit))
    parsed = Parsed(
        encoded, digest_of(encoded), surface, outermost_types(unit), unit.problems, unit.unread
    )
    return msgpack.encode(parsed)
