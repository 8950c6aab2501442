"""Test sets, nested training sets and validation splits that never part a group."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier

from svmelm.study._table import Encoder, Scaling, Table

N_FOLDS = 3
LARGEST_CROSS_VALIDATED = 1000
HOLD_OUT_ONE_IN = 5

Indices = NDArray[np.intp]
Source = Callable[[np.random.Generator], tuple[Table, Table]]
"""Draws a pool, whose first N rows are the training set of size N, and a test set."""


@dataclass(frozen=True)
class TableSource:
    table: Table
    test_size: int

    def __call__(self, rng: np.random.Generator) -> tuple[Table, Table]:
        groups = pd.factorize(self.table.groups)[0]
        group_sizes = np.bincount(groups)
        order = rng.permutation(len(group_sizes))
        n_test_groups = max(1, np.sum(np.cumsum(group_sizes[order]) <= self.test_size))
        in_test = np.isin(groups, order[:n_test_groups])
        pool = rng.permutation(np.flatnonzero(~in_test))
        return self.table.take(pool), self.table.take(np.flatnonzero(in_test))

    def n_available(self) -> int:
        """The rows that every draw leaves for training. A test set is a group at least."""
        largest_group = np.unique(self.table.groups, return_counts=True)[1].max()
        return len(self.table) - max(self.test_size, int(largest_group))


def draw(source: Source, seed: int) -> tuple[Table, Table]:
    # Not default_rng(seed): the hidden layer is drawn from that stream.
    return source(np.random.default_rng([seed, 1]))


def validation_splits(train: Table) -> list[tuple[Indices, Indices]]:
    """Rows to fit and rows to validate on: three folds, or one 20% hold-out."""
    # The rows are in random order already, so groups can be dealt out like cards.
    groups = pd.factorize(train.groups)[0]
    if groups.max() + 1 < N_FOLDS:
        raise ValueError(
            f"a training set of {len(train)} rows holds fewer than {N_FOLDS} distinct "
            "inputs or groups, too few to validate on; use larger sizes or more columns"
        )
    if len(train) > LARGEST_CROSS_VALIDATED:
        held_out = [groups % HOLD_OUT_ONE_IN == 0]
    else:
        held_out = [groups % N_FOLDS == fold for fold in range(N_FOLDS)]
    return [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in held_out]


class Split:
    """Rows to fit and rows to score, both prepared from the rows to fit alone."""

    def __init__(
        self,
        train: Table,
        test: Table,
        *,
        scaling: Scaling = "standard",
        scale_target: bool = True,
    ) -> None:
        encode = Encoder(train, scaling)
        self.X, self.X_test = encode(train), encode(test)
        self.y, self.test, self.n_features = train.y, test, self.X.shape[1]
        self._classes = np.unique(train.y) if train.task == "classification" else None
        self._units = 0.0, 1.0
        if scale_target and self._classes is None:
            self._units = train.y.mean(), train.y.std() if np.ptp(train.y) else 1.0
            self.y = (train.y - self._units[0]) / self._units[1]

    @property
    def Y(self) -> NDArray[np.float64]:
        """The target as least squares takes it: one column, or one for each class."""
        column = self.y[:, None]
        return column if self._classes is None else 1.0 * (column == self._classes)

    def decode(self, Y: NDArray[np.float64]) -> NDArray[Any]:
        return Y[:, 0] if self._classes is None else self._classes[Y.argmax(axis=1)]

    def fit(self, model: BaseEstimator) -> BaseEstimator:
        one_class = self._classes is not None and len(self._classes) == 1
        return (DummyClassifier() if one_class else model).fit(self.X, self.y)

    def errors(self, predicted: NDArray[Any]) -> NDArray[np.float64]:
        """Each scored row's absolute error in the target's units, or 1 for a wrong label."""
        predicted = np.ravel(predicted)
        if self._classes is not None:
            return (predicted != self.test.y).astype(float)
        return np.abs(self._units[0] + self._units[1] * predicted - self.test.y)
