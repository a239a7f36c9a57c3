"""A logistic regression from the clues about a member to the chance of each effect."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from purity._base.vocabulary import Effect

Clues: TypeAlias = dict[str, float]
Chances: TypeAlias = Mapping[str, float]
"""By the name of a question."""

ACTS: Final = "acts"
VARIES: Final = "varies"
ANY: Final = "any"
_GLOBAL: Final = (Effect.WRITES_STATIC, Effect.IO, Effect.LOGS, Effect.RAISES_EVENT)
_UNSTABLE: Final = (Effect.READS_STATIC, Effect.NONDETERMINISTIC, Effect.READS_CULTURE)
_WRITES: Final = (Effect.WRITES_THIS, Effect.WRITES_ARGUMENT)
GUESSED_EFFECTS: Final = (*_WRITES, *_GLOBAL, *_UNSTABLE, Effect.THROWS)
QUESTIONS: Final[Mapping[str, frozenset[Effect]]] = {
    **{effect.value: frozenset([effect]) for effect in GUESSED_EFFECTS},
    ACTS: frozenset(_GLOBAL),
    VARIES: frozenset(_UNSTABLE),
    ANY: frozenset((*_WRITES, *_GLOBAL)),
}
"""Each asks whether a member has any of some effects. Effects go together, so groups are asked."""


@dataclass(frozen=True, slots=True, eq=False)
class MemberModel:
    clues: Mapping[str, int]
    """Each clue's row of weights."""
    weights: NDArray[np.float32]
    """One column a question."""

    def chances(self, members: Sequence[Clues]) -> list[Chances]:
        known = [
            (position, row, value)
            for position, clues in enumerate(members)
            for clue, value in clues.items()
            if (row := self.clues.get(clue)) is not None
        ]
        odds = np.zeros((len(members), len(QUESTIONS)))
        if known:
            positions, rows, values = map(np.array, zip(*known, strict=True))
            np.add.at(odds, positions, self.weights[rows] * values[:, np.newaxis])
        chances = (1 / (1 + np.exp(-odds.clip(-30, 30)))).round(4)
        return [dict(zip(QUESTIONS, row, strict=True)) for row in chances.tolist()]
