"""Grows one forest: SMOTE balances the classes, and scikit-learn's trees become flat arrays."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from imblearn.over_sampling import SMOTE
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from purity._forest.learning.examples import Examples
from purity._forest.learning.forest import LEAF, Flags, Floats, Forest, Matrix
from purity._forest.learning.model import settle
from purity._forest.metrics import catalogue
from purity._forest.metrics.catalogue import Scope

_TREES = 64
_NEIGHBOURS = 5
_LEAF_SHARE = 0.015
"""The least share of a tree's examples in a leaf. Smaller leaves learn single projects."""
_SMALLEST_LEAF = 5
_MOST_SAMPLES = 3500
"""How many examples one tree draws."""
_CHOICES = 0.3
"""The share of the metrics among which a split chooses."""
_MOST_FOR_A_BLOCKER = 10


def metrics_for(examples: Examples) -> tuple[str, ...]:
    """Across projects, the paper's and those of the model of members.

    That model has weighed the names and the habits that the others count, and it travels better.
    """
    if len(np.unique(examples.repositories)) == 1:
        return examples.metrics
    direct = {metric.name for metric in catalogue.metrics_of(Scope.METHOD, Scope.SCAN)}
    local = direct.difference(catalogue.paper_metrics())
    return tuple(name for name in examples.metrics if name not in local)


def held_out_votes(
    examples: Examples,
    folds: Sequence[Flags],
    metrics: Sequence[str],
    seed: int,
    *,
    smote: bool = True,
) -> Floats:
    """Each row's vote, from a forest that never saw its fold."""
    rows, votes = examples.columns(metrics), np.empty(len(examples.rows))
    forests = Parallel()(
        delayed(grow)(examples.where(~fold), metrics, seed, smote=smote) for fold in folds
    )
    for fold, forest in zip(folds, forests, strict=True):
        votes[fold] = forest.votes(rows[fold])
    return settle(votes, examples.links)


def grow(examples: Examples, metrics: Sequence[str], seed: int, *, smote: bool = True) -> Forest:
    """From the masked methods or, where there are none, from the decided ones."""
    used = _with_varied_blockers(examples) if examples.scored.any() else examples.labelled
    rows, pure = examples.columns(metrics)[used], examples.pure[used]
    if smote:
        rows, pure = balance(rows, pure, seed)
    return flatten(random_forest(metrics, seed, min(len(rows), _MOST_SAMPLES)).fit(rows, pure))


def _with_varied_blockers(examples: Examples) -> Flags:
    """Only the first few of each label that one unseen member blocks.

    One missing guard can turn hundreds of methods unknown, and they are all the same lesson.
    """
    used, taken = examples.scored, Counter[tuple[str, str, int]]()
    columns = (examples.repositories, examples.blockers, examples.labels)
    for row, lesson in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        if used[row]:
            taken[lesson] += 1
            used[row] = taken[lesson] <= _MOST_FOR_A_BLOCKER
    return used


def random_forest(
    metrics: Sequence[str], seed: int, samples: int | None = None
) -> RandomForestClassifier:
    """Left free, trees learn which project a row is from, and so are wrong about the next."""
    warnings = {metric.name for metric in catalogue.metrics() if metric.is_warning}
    return RandomForestClassifier(
        _TREES,
        criterion="entropy",
        max_depth=32,
        max_features=_CHOICES,
        max_samples=samples,
        monotonic_cst=[-(name in warnings) for name in metrics],
        min_samples_leaf=max(_SMALLEST_LEAF, int((samples or 0) * _LEAF_SHARE)),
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
