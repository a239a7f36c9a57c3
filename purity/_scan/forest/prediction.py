"""Asks the forest about the methods that the analysis left unknown."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from purity._analysis.verdicts.definitions import forbidden_by
from purity._analysis.verdicts.records import Judgement
from purity._base.errors import InputError
from purity._base.vocabulary import Definition, Verdict
from purity._forest.learning.model import Model, tempered
from purity._forest.learning.store import shipped_model
from purity._forest.members.guards import Objection, objections
from purity._scan.analysis import Analysis
from purity._scan.forest.measuring import guesses_for, header, is_askable, links, matrix
from purity._scan.forest.surveys import outlook_of


class Prediction(Struct, frozen=True):
    verdict: Verdict
    """`unknown` where the forest is unsure, or abstains."""
    confidence: float | None
    pure_probability: float
    objections: tuple[Objection, ...] = ()
    conditions: tuple[str, ...] = ()
    """The delegate parameters that it invokes, or hands to unseen code."""


def predict(
    analysis: Analysis, model: Model | None = None, threshold: float | None = None
) -> Mapping[Judgement, Prediction]:
    """Asks `model`, or else the forest shipped for the analysis's definition if there is one.

    `threshold` replaces the model's own for `pure`.
    """
    if threshold is not None and not 0.5 <= threshold <= 1:
        raise InputError(f"the threshold must be from 0.5 to 1, not {threshold}")
    asked = [judgement for judgement in analysis.judgements if is_askable(judgement)]
    if not asked:
        return {}
    rows, pairs = matrix(analysis, asked), links(analysis, asked)
    objected = [objections_to(analysis, judgement) for judgement in asked]
    unfamiliar = np.array([_abstains(found) for found in objected])
    positions: dict[tuple[Definition, bool], list[int]] = defaultdict(list)
    for position, policy in enumerate(map(analysis.policy_for, asked)):
        positions[policy.definition, bool(policy.allowed)].append(position)
    predictions: dict[Judgement, Prediction] = {}
    for (definition, allows_more), own in positions.items():
        if (forest := model_for(analysis, model, definition)) is None:
            continue
        probabilities = forest.probabilities(header(), rows, pairs)
        probabilities = np.where(unfamiliar, tempered(probabilities), probabilities)
        thresholds = forest.thresholds
        if threshold is not None:
            thresholds = replace(thresholds, pure=threshold)
        if allows_more:
            # The forest counts the effects that this project allows against a method.
            thresholds = replace(thresholds, impure=None)
        shown = probabilities.round(3).clip(0.001, 0.999)
        says_pure, says_impure = thresholds.says_pure(shown), thresholds.says_impure(shown)
        for at in own:
            judgement = asked[at]
            conditions = {*judgement.conditions, *outlook_of(analysis, judgement).conditions}
            unsure = Prediction(
                Verdict.UNKNOWN, None, float(shown[at]), objected[at], tuple(sorted(conditions))
            )
            predictions[judgement] = _decided(unsure, says_pure[at], says_impure[at])
    return predictions


def objections_to(analysis: Analysis, judgement: Judgement) -> tuple[Objection, ...]:
    forbidden = forbidden_by(analysis.policy_for(judgement).tolerated)
    return objections(judgement, outlook_of(analysis, judgement), guesses_for(analysis), forbidden)


def model_for(analysis: Analysis, model: Model | None, definition: Definition) -> Model | None:
    """`model` is for the scanned folder's definition. Any other has its shipped forest."""
    if definition is not analysis.options.definition:
        return shipped_model(definition)
    if model is not None and model.definition is not definition:
        raise InputError(
            f"the model was trained for the definition {model.definition}, not {definition}"
        )
    return model or shipped_model(definition)


def _abstains(objected: Sequence[Objection]) -> bool:
    return any(objection.is_abstention for objection in objected)


def _decided(unsure: Prediction, says_pure: bool, says_impure: bool) -> Prediction:
    probability = unsure.pure_probability
    if says_pure and not unsure.objections:
        verdict = Verdict.CONDITIONAL if unsure.conditions else Verdict.PURE
        return replace(unsure, verdict=verdict, confidence=probability)
    if says_impure and not _abstains(unsure.objections):
        return replace(unsure, verdict=Verdict.IMPURE, confidence=round(1 - probability, 3))
    return unsure
