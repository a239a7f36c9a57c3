"""Labelled rows of metrics, and how they split into folds. The pipeline gathers them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from purity._forest.learning.forest import Flags, Indices, Matrix

PLAIN = "plain"
"""The view in which nothing is masked."""


class Label(IntEnum):
    NONE = -1
    """The row is only there because an example calls it."""
    IMPURE = 0
    PURE = 1
    ONE_SIDED = 2
    """It is impure, and reaches code that is missing with no mask. Its like cannot be proven pure,
    so learning from it would teach that unseen code is impure."""


@dataclass(frozen=True, slots=True, eq=False)
class Examples:
    """Parallel arrays with one entry a method and view, and the calls between those entries."""

    header: NDArray[np.str_]
    links: Indices
    """(caller, callee) pairs of rows."""
    rows: Matrix
    labels: NDArray[np.int8]
    repositories: NDArray[np.str_]
    types: NDArray[np.str_]
    views: NDArray[np.str_]
    """The mask under which the method was measured, or `PLAIN`."""
    blockers: NDArray[np.str_]
    """The unseen member that is likeliest to make the method impure, if any."""
    inspectors: Flags
    """MetPurity's slice: the method takes no parameters and returns a primitive."""
    barred: Flags
    """Whether something objects to predicting it pure."""
    unfamiliar: Flags
    """Whether the forest abstains on it."""

    @property
    def metrics(self) -> tuple[str, ...]:
        return tuple(self.header.tolist())

    @property
    def labelled(self) -> Flags:
        return np.isin(self.labels, (Label.IMPURE, Label.PURE))

    @property
    def pure(self) -> Flags:
        return np.equal(self.labels, Label.PURE)

    @property
    def plain(self) -> Flags:
        return np.char.equal(self.views, PLAIN)

    @property
    def scored(self) -> Flags:
        """The rows like those that a scan asks about. Only they calibrate or score a forest."""
        return self.labelled & ~self.plain

    def columns(self, metrics: Sequence[str]) -> Matrix:
        header = self.metrics
        return self.rows[:, [header.index(name) for name in metrics]]

    def where(self, kept: Flags) -> Examples:
        position = np.cumsum(kept, dtype=np.int32) - 1
        links = position[self.links[kept[self.links].all(axis=1)]]
        return Examples(self.header, links, *(getattr(self, name)[kept] for name in _PER_ROW))

    def labelled_as(self, labels: NDArray[np.int8]) -> Examples:
        """With these labels, and without the rows that no labelled one depends on."""
        needed = np.not_equal(labels, Label.NONE)
        callers, callees = self.links.T
        while (missing := needed[callers] & ~needed[callees]).any():
            needed[callees[missing]] = True
        return replace(self, labels=labels).where(needed)

    def folds(self, most: int) -> list[Flags]:
        """Splits the rows evenly between repositories or, within a single one, between types."""
        several = len(np.unique(self.repositories[self.scored])) > 1
        names, groups = np.unique(self.repositories if several else self.types, return_inverse=True)
        sizes = np.bincount(groups[self.scored], minlength=len(names))
        loads = np.zeros(max(1, min(most, int(np.count_nonzero(sizes)))), np.int64)
        fold_of = np.zeros(len(names), np.int64)
        for group in np.argsort(-sizes, kind="stable"):
            fold_of[group] = loads.argmin()
            loads[fold_of[group]] += sizes[group]
        return [fold_of[groups] == fold for fold in range(len(loads))]

    @staticmethod
    def join(parts: Sequence[Examples]) -> Examples:
        starts = np.cumsum([0, *(len(part.rows) for part in parts)], dtype=np.int32)
        links = np.concatenate([part.links + starts[index] for index, part in enumerate(parts)])
        columns = (np.concatenate([getattr(part, name) for part in parts]) for name in _PER_ROW)
        return Examples(parts[0].header, links, *columns)


_PER_ROW = tuple(field.name for field in fields(Examples) if field.name not in ("header", "links"))
