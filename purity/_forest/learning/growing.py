"""Grows one forest: SMOTE balances the classes, and scikit-learn's trees become flat arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.ensemble import RandomForestClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from purity._forest.learning.examples import Examples
from purity._forest.learning.forest import LEAF, Flags, Floats, Forest, Matrix
from purity._forest.learning.model import settle
from purity._forest.metrics.catalogue import paper_metrics

_TREES = 64
_LEAVES = 600
"""A tree's limit, which bounds the size of a model whatever the size of the corpus."""
_NEIGHBOURS = 5
_PLAIN_STRIDE = 4
_PORTABLE = ("returns_value", "call_statements")
"""The paper's metrics that mean the same in any project. The rest mostly measure its style."""


class Recipe(NamedTuple):
    """What a forest learns from, and how closely it follows it."""

    metrics: tuple[str, ...]
    uses_plain: bool = True
    """Whether decided methods are examples too."""
    leaf_size: int = 4
    """The fewest examples in a leaf."""
    choices: int | None = None
    """How many metrics a split chooses among. By default, the square root of their number."""
    is_trial: bool = False
    """Whether half the trees will do."""


def recipes(examples: Examples) -> tuple[Recipe, Recipe]:
    """A narrow one, which travels well between projects, and one that uses everything."""
    local = set(paper_metrics()).difference(_PORTABLE)
    narrow = tuple(name for name in examples.metrics if name not in local)
    return Recipe(narrow, uses_plain=False, leaf_size=10, choices=4), Recipe(examples.metrics)


def held_out_votes(
    examples: Examples, folds: Sequence[Flags], recipe: Recipe, seed: int, *, smote: bool = True
) -> Floats:
    """Each row's vote, from a forest that never saw its fold."""
    rows, votes = examples.columns(recipe.metrics), np.empty(len(examples.rows))
    for fold in folds:
        votes[fold] = grow(examples.where(~fold), recipe, seed, smote=smote).votes(rows[fold])
    return settle(votes, examples.links)


def grow(examples: Examples, recipe: Recipe, seed: int, *, smote: bool = True) -> Forest:
    used = examples.labelled
    if examples.scored.any():
        # Decided methods are easy and plentiful. All of them would crowd out the masked ones.
        sampled = np.cumsum(examples.plain) % _PLAIN_STRIDE == 0
        used &= ~examples.plain | (sampled & recipe.uses_plain)
    rows, pure = examples.columns(recipe.metrics)[used], examples.pure[used]
    if smote:
        rows, pure = balance(rows, pure, seed)
    return flatten(random_forest(recipe, seed).fit(rows, pure))


def random_forest(recipe: Recipe, seed: int) -> RandomForestClassifier:
    return RandomForestClassifier(
        _TREES // 2 if recipe.is_trial else _TREES,
        criterion="entropy",
        max_depth=32,
        max_features=recipe.choices or "sqrt",
        max_leaf_nodes=_LEAVES,
        min_samples_leaf=recipe.leaf_size,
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
