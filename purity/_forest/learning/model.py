"""A forest with what turns its votes into verdicts: calibration, thresholds and the call graph."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from purity._base.errors import InputError
from purity._base.vocabulary import Definition
from purity._forest.learning.forest import Flags, Floats, Forest, Indices, Matrix
from purity._forest.learning.scores import Scores

_Share = Annotated[float, Meta(ge=0, le=1)]


class Calibration(Struct, frozen=True):
    """A rising line through points (vote, probability of being pure), level beyond its ends."""

    points: Annotated[tuple[tuple[_Share, _Share], ...], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if (np.diff(self.points, axis=0) < 0).any():
            raise ValueError("the calibration must not fall")

    def probabilities(self, votes: Floats) -> Floats:
        knots, heights = np.array(self.points).T
        return np.interp(votes, knots, heights)


class Thresholds(Struct, frozen=True):
    """The confidence that each verdict needs. `None`: none was precise enough to predict it."""

    pure: Annotated[float, Meta(ge=0.5, le=1)] | None
    impure: Annotated[float, Meta(ge=0.5, le=1)] | None

    def says_pure(self, probabilities: Floats) -> Flags:
        return probabilities >= (np.inf if self.pure is None else self.pure)

    def says_impure(self, probabilities: Floats) -> Flags:
        reached = 1 - probabilities >= (np.inf if self.impure is None else self.impure)
        return reached & ~self.says_pure(probabilities)


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    definition: Definition
    metrics: tuple[str, ...]
    """The forest's columns, by name, so that it outlives additions to the catalogue."""
    forest: Forest
    calibration: Calibration
    thresholds: Thresholds
    held_out: Scores | None = None
    """What `train` measured on the project's methods that it had held out."""

    def columns(self, header: Sequence[str]) -> list[int]:
        """Where the forest's metrics are in rows that have this header."""
        positions = {name: position for position, name in enumerate(header)}
        for name in self.metrics:
            if name not in positions:
                raise InputError(
                    f"the model needs the metric {name!r}, which this version of purity does not "
                    "measure; train it again"
                )
        return [positions[name] for name in self.metrics]

    def probabilities(self, header: Sequence[str], rows: Matrix, links: Indices) -> Floats:
        """The probability that each row's method is pure. `links` is as in `settle`."""
        return self.calibration.probabilities(self.votes(header, rows, links))

    def votes(self, header: Sequence[str], rows: Matrix, links: Indices) -> Floats:
        return settle(self.forest.votes(rows[:, self.columns(header)]), links)


def settle(votes: Floats, links: Indices) -> Floats:
    """Lowers each caller's vote to the least among all that it reaches.

    `links` holds (caller, callee) pairs of rows. Spreading the lowest votes first visits each row
    once, recursion or not.
    """
    callers: defaultdict[int, list[int]] = defaultdict(list)
    for caller, callee in links.tolist():
        callers[callee].append(caller)
    settled = votes.copy()
    for start in sorted(callers, key=lambda row: votes[row]):
        pending = [start]
        while pending:
            callee = pending.pop()
            for caller in callers.get(callee, ()):
                if settled[caller] > settled[callee]:
                    settled[caller] = settled[callee]
                    pending.append(caller)
    return settled


def tempered(probabilities: Floats) -> Floats:
    """Halves the log-odds of those that favour purity: 0.99 becomes 0.91, and 0.9 becomes 0.75."""
    favour, against = np.sqrt(probabilities), np.sqrt(1 - probabilities)
    halved: Floats = favour / (favour + against)
    return np.minimum(probabilities, halved)
