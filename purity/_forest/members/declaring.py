"""Makes the guesses about an unseen member into the effects of one declaration."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from purity._analysis.verdicts.definitions import allowed_effects
from purity._base.vocabulary import Definition, Effect
from purity._forest.members.model import ANY, GUESSED_EFFECTS, QUESTIONS, VARIES, Chances


class Guess(NamedTuple):
    effects: tuple[Effect, ...]
    confidence: float
    """The chance that the member is pure, or impure, as these effects make it."""


def guess(forms: Sequence[Chances], definition: Definition) -> Guess:
    """One line covers all the forms in which a member is used, such as reading and assigning."""
    chances = {question: max(form[question] for form in forms) for question in QUESTIONS}
    forbidden = [effect for effect in GUESSED_EFFECTS if effect not in allowed_effects(definition)]
    asked = (
        question
        for question in (ANY, VARIES, Effect.THROWS)
        if QUESTIONS[question] <= set(forbidden)
    )
    purity = prod(1 - chances[question] for question in asked)
    likely = {effect for effect in GUESSED_EFFECTS if chances[effect] >= 0.5}
    if purity >= 0.5:
        likely.difference_update(forbidden)
    else:
        likely.add(max(forbidden, key=chances.__getitem__))
    return Guess(tuple(filter(likely.__contains__, Effect)), max(purity, 1 - purity))
