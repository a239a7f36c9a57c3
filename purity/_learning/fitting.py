"""Fits a model: SMOTE and a random forest, then calibration and thresholds on held-out folds."""

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.ensemble import RandomForestClassifier
from sklearn.isotonic import isotonic_regression
from sklearn.metrics import average_precision_score
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from purity._errors import InputError
from purity._learning.examples import Examples
from purity._learning.forest import LEAF, Flags, Floats, Forest, Matrix
from purity._learning.model import Calibration, Model, Thresholds, settle
from purity._vocabulary import Definition

PURE_PRECISION = 0.98
FALLBACK_CONFIDENCE = 0.95
"""What `pure` needs where no threshold reaches `PURE_PRECISION`."""
LEAST_CONFIDENCE = 0.9
"""Many easy examples can carry a few doubtful ones to that precision. Those are not `pure`."""
IMPURE_PRECISION = 0.85
FEWEST_OF_A_CLASS = 20
_CALIBRATION_FOLDS = 3
_PLAIN_STRIDE = 4
_BIN_SIZE = 60
_MOST_BINS = 25
_NEIGHBOURS = 5
_TREES = 64
_LEAF_SIZES = (12, 4)
"""The fewest examples in a leaf. The folds that calibrate also choose among these."""
_LEAVES = 600
"""A tree's limit, which bounds the size of a model whatever the size of the corpus."""


class TooFewExamplesError(InputError):
    """The code gives too little to learn from."""


def fit(examples: Examples, definition: Definition, seed: int) -> Model:
    require_enough(examples)
    folds, pure = examples.folds(_CALIBRATION_FOLDS), examples.pure[examples.scored]
    trials = {
        size: _held_out_votes(examples, folds, seed, size)[examples.scored] for size in _LEAF_SIZES
    }
    leaf_size = max(trials, key=lambda size: average_precision_score(pure, trials[size]))
    votes = trials[leaf_size]
    calibration = calibrate(votes, pure)
    probabilities = calibration.probabilities(votes)
    precise = threshold_for(PURE_PRECISION, probabilities, pure) or FALLBACK_CONFIDENCE
    thresholds = Thresholds(
        pure=max(precise, LEAST_CONFIDENCE),
        impure=threshold_for(IMPURE_PRECISION, 1 - probabilities, ~pure),
    )
    forest = grow(examples, seed, leaf_size=leaf_size)
    return Model(definition, examples.metrics, forest, calibration, thresholds)


def require_enough(examples: Examples) -> None:
    pure = int((examples.scored & examples.pure).sum())
    impure = int(examples.scored.sum()) - pure
    if min(pure, impure) < FEWEST_OF_A_CLASS:
        lack = "only one class" if bool(pure) != bool(impure) else "too few examples"
        raise TooFewExamplesError(
            f"{lack} to train on: masking gave {pure} pure and {impure} impure examples"
        )
    if len(examples.folds(2)) < 2:
        raise TooFewExamplesError(
            "too few examples to train on: all come from one type, so none can be held out"
        )


def _held_out_votes(examples: Examples, folds: list[Flags], seed: int, leaf_size: int) -> Floats:
    """Each row's vote, from a forest that never saw its fold."""
    votes = np.empty(len(examples.rows))
    for fold in folds:
        forest = grow(examples.where(~fold), seed, leaf_size=leaf_size)
        votes[fold] = forest.votes(examples.rows[fold])
    return settle(votes, examples.links)


def grow(
    examples: Examples, seed: int, *, smote: bool = True, leaf_size: int = _LEAF_SIZES[-1]
) -> Forest:
    used = examples.labelled
    if examples.scored.any():
        # Decided methods are easy and plentiful. All of them would crowd out the masked ones.
        used &= ~examples.plain | (np.cumsum(examples.plain) % _PLAIN_STRIDE == 0)
    rows, pure = examples.rows[used], examples.pure[used]
    if smote:
        rows, pure = balance(rows, pure, seed)
    return flatten(random_forest(seed, leaf_size).fit(rows, pure))


def random_forest(seed: int, leaf_size: int = _LEAF_SIZES[-1]) -> RandomForestClassifier:
    return RandomForestClassifier(
        _TREES,
        criterion="entropy",
        max_depth=32,
        max_leaf_nodes=_LEAVES,
        min_samples_leaf=leaf_size,
        random_state=seed,
    )


def balance(rows: Matrix, pure: Flags, seed: int) -> tuple[Matrix, Flags]:
    """Appends synthetic rows of the rarer class until the classes are equal.

    Neighbours are found among standardised logarithms, or the largest counts would decide alone.
    The new rows are scaled back, so a stored forest needs no scaler.
    """
    neighbours = min(_NEIGHBOURS, int(min(pure.sum(), (~pure).sum())) - 1)
    if neighbours < 1:
        return rows, pure
    scaler = StandardScaler()
    scaled = scaler.fit_transform(np.log1p(rows.astype(np.float64)))
    # Ties between neighbours would otherwise be broken by the number of cores.
    with threadpool_limits(1):
        scaled, labels = SMOTE(k_neighbors=neighbours, random_state=seed).fit_resample(scaled, pure)
    restored = np.expm1(scaler.inverse_transform(scaled)[len(rows) :]).round(4)
    return np.concatenate([rows, restored.astype(np.float32)]), labels


def flatten(classifier: RandomForestClassifier) -> Forest:
    trees = [estimator.tree_ for estimator in classifier.estimators_]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    offsets, nodes = np.repeat(roots, sizes), np.arange(sum(sizes))
    left = np.concatenate([tree.children_left for tree in trees])
    right = np.concatenate([tree.children_right for tree in trees])
    column = np.concatenate([tree.feature for tree in trees])
    shares = np.concatenate([tree.value[:, 0] for tree in trees])
    is_leaf = left < 0
    return Forest(
        roots=roots.astype(np.int32),
        column=np.where(is_leaf, LEAF, column).astype(np.int32),
        threshold=np.concatenate([tree.threshold for tree in trees]),
        left=np.where(is_leaf, nodes, left + offsets).astype(np.int32),
        right=np.where(is_leaf, nodes, right + offsets).astype(np.int32),
        purity=shares[:, classifier.classes_].sum(axis=1) / shares.sum(axis=1),
    )


def calibrate(votes: Floats, pure: Flags) -> Calibration:
    """Isotonic regression over bins of equal size, which keep it from trusting a few examples."""
    count = min(_MOST_BINS, max(2, len(votes) // _BIN_SIZE))
    edges = np.quantile(votes, np.arange(1, count) / count, method="lower")
    _, bins, sizes = np.unique(np.digitize(votes, edges), return_inverse=True, return_counts=True)
    centres = np.bincount(bins, votes) / sizes
    shares = (np.bincount(bins, pure) + 0.5) / (sizes + 1)
    heights = isotonic_regression(shares, sample_weight=sizes)
    points = zip(centres.round(4).tolist(), heights.round(4).tolist(), strict=True)
    return Calibration(tuple(points))


def threshold_for(precision: float, confidences: Floats, correct: Flags) -> float | None:
    """The lowest confidence, from a half up, at which the verdicts given have this precision.

    One imaginary mistake is added, so that a few lucky examples cannot set a threshold.
    """
    for thousandths in range(500, 1000):
        given = correct[confidences >= thousandths / 1000]
        if given.sum() >= precision * (len(given) + 1):
            return thousandths / 1000
    return None
