"""A random forest as flat arrays, evaluated with NumPy alone. Growing one is `fitting`'s job."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
"""One row a method, one column a metric. Single precision, because scikit-learn's trees are."""
Floats = NDArray[np.float64]
Indices = NDArray[np.int32]
Flags = NDArray[np.bool_]

LEAF = -1
MAX_DEPTH = 64
MAX_TREES = 1000
_BATCH = 4096


@dataclass(frozen=True, slots=True, eq=False)
class Forest:
    """All trees' nodes, end to end. A node's children come after it, so every walk ends."""

    roots: Indices
    column: Indices
    """The metric that a node tests, or `LEAF`."""
    threshold: Floats
    left: Indices
    """Where values up to the threshold go. A leaf's children are itself."""
    right: Indices
    purity: Floats
    """The share of pure methods among the training examples that reached the node."""

    def votes(self, rows: Matrix) -> Floats:
        """The trees' mean vote for pure, for each row. It is not yet a probability."""
        votes = np.empty(len(rows))
        for start in range(0, len(rows), _BATCH):
            *_, leaves = self._descend(rows[start : start + _BATCH])
            votes[start : start + _BATCH] = self.purity[leaves].mean(axis=1)
        return votes

    def contributions(self, row: Matrix) -> Floats:
        """How far each metric moves one row's vote from the roots' mean. They add up to the gap."""
        moved = np.zeros(len(row))
        levels = self._descend(row[np.newaxis])
        above = next(levels)[0]
        for (below,) in levels:
            stepped = below != above
            change = self.purity[below] - self.purity[above]
            np.add.at(moved, self.column[above[stepped]], change[stepped])
            above = below
        return moved / len(self.roots)

    def check(self, columns: int) -> None:
        """Raises `ValueError` unless these are bounded trees over so many metrics."""
        links = (self.column, self.left, self.right)
        numbers = (self.threshold, self.purity)
        if any(array.dtype != np.int32 for array in (self.roots, *links)) or any(
            array.dtype != np.float64 for array in numbers
        ):
            raise ValueError("an array has the wrong type")
        size = self.column.size
        if self.roots.ndim != 1 or any(array.shape != (size,) for array in (*links, *numbers)):
            raise ValueError("an array has the wrong shape")
        if not 1 <= len(self.roots) <= MAX_TREES:
            raise ValueError(f"it must have from 1 to {MAX_TREES} trees")
        if not (_within(self.purity, 0, 1) and np.isfinite(self.threshold).all()):
            raise ValueError("a node holds an impossible number")
        if not _within(self.column, LEAF, columns - 1):
            raise ValueError("a node tests a metric that the manifest does not name")
        if not all(_within(nodes, 0, size - 1) for nodes in (self.roots, self.left, self.right)):
            raise ValueError("a link leads outside the forest")
        nodes, is_leaf = np.arange(size), self.column == LEAF
        for children in (self.left, self.right):
            if not np.where(is_leaf, children == nodes, children > nodes).all():
                raise ValueError("a link leads backwards")
        level = self.roots
        for _ in range(MAX_DEPTH):
            level = level[~is_leaf[level]]
            level = np.union1d(self.left[level], self.right[level])
        if not is_leaf[level].all():
            raise ValueError(f"a tree is deeper than {MAX_DEPTH} levels")

    def _descend(self, rows: Matrix) -> Iterator[Indices]:
        """The node that each row has reached in each tree, level by level."""
        nodes = np.tile(self.roots, (len(rows), 1))
        yield nodes
        while ((columns := self.column[nodes]) != LEAF).any():
            goes_left = np.take_along_axis(rows, columns, axis=1) <= self.threshold[nodes]
            nodes = np.where(goes_left, self.left[nodes], self.right[nodes])
            yield nodes


def _within(values: Floats | Indices, low: int, high: int) -> bool:
    return bool(((values >= low) & (values <= high)).all())
