"""Reads `features/`: the metrics, their order and meaning, and the words that classify names."""

import tomllib
from collections import defaultdict
from enum import StrEnum
from functools import cache
from itertools import repeat
from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct, field

from purity._base.assets import asset_folder

Tally: TypeAlias = defaultdict[str, float]
"""How much of each fact the passes found in one method."""


class Scope(StrEnum):
    """What a category's metrics depend on. The categories come in this order."""

    METHOD = "method"
    """The method's code, and what blocks it."""
    SCAN = "scan"
    """Other methods' verdicts too."""
    MEMBERS = "members"
    """The model of unseen members too."""


class Metric(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    meaning: str
    """A noun phrase for a quantity, or a clause that starts with "whether"."""
    counts: tuple[str, ...]
    """The facts whose tallies are added up."""
    per: str | None = None
    """The fact whose tally divides the sum. Dividing by nothing gives zero."""
    is_warning: bool = False
    """Whether more of it must never raise a tree's vote for pure."""

    def value(self, tally: Tally) -> float:
        counts = self.counts
        total = (
            tally.get(counts[0], 0) if len(counts) == 1 else sum(map(tally.get, counts, repeat(0)))
        )
        if not total:
            return 0
        if self.per is not None:
            total = total / divisor if (divisor := tally.get(self.per)) else 0
        return int(total) if total == int(total) else round(total, 3)


class Category(Struct, frozen=True, forbid_unknown_fields=True):
    format: Literal[1]
    position: int
    title: str
    in_paper: bool
    """Whether it is one of MetPurity's seven."""
    metrics: tuple[Metric, ...]
    scope: Scope = Scope.METHOD
    words: dict[str, frozenset[str]] = field(default_factory=dict)


@cache
def categories() -> tuple[Category, ...]:
    texts = (path.read_text(encoding="utf-8") for path in asset_folder("features").glob("*.toml"))
    found = (msgspec.convert(tomllib.loads(text), Category) for text in texts)
    return tuple(sorted(found, key=lambda category: category.position))


@cache
def metrics() -> tuple[Metric, ...]:
    return tuple(metric for category in categories() for metric in category.metrics)


@cache
def metrics_of(*scopes: Scope) -> tuple[Metric, ...]:
    groups = (category for category in categories() if category.scope in scopes)
    return tuple(metric for category in groups for metric in category.metrics)


def row_of(tally: Tally, scope: Scope) -> tuple[float, ...]:
    return tuple([metric.value(tally) for metric in metrics_of(scope)])


@cache
def paper_metrics() -> tuple[str, ...]:
    """The names of those in MetPurity's seven categories."""
    return tuple(metric.name for each in categories() if each.in_paper for metric in each.metrics)


@cache
def words(kind: str) -> frozenset[str]:
    return next(category.words[kind] for category in categories() if kind in category.words)
