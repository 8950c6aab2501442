"""Test sets, nested training sets and validation splits that never part a group."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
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
        if self.table.ordered:
            return self._past_and_future(rng)
        groups = pd.factorize(self.table.groups)[0]
        group_sizes = np.bincount(groups)
        order = self._shuffled(np.unique(groups, return_index=True)[1], rng)
        n_test_groups = max(1, np.sum(np.cumsum(group_sizes[order]) <= self.test_size))
        in_test = np.isin(groups, order[:n_test_groups])
        rest = np.flatnonzero(~in_test)
        pool = rest[self._shuffled(rest, rng)]
        return self.table.take(pool), self.table.take(np.flatnonzero(in_test))

    def n_available(self) -> int:
        """The rows that every draw leaves for training. A test set is a group at least."""
        if self.table.ordered:  # the present moment varies, so that the repeats differ
            return (len(self.table) - self.test_size) * 3 // 4
        largest_group = np.unique(self.table.groups, return_counts=True)[1].max()
        return len(self.table) - max(self.test_size, int(largest_group))

    def _past_and_future(self, rng: np.random.Generator) -> tuple[Table, Table]:
        """The rows before a random moment, latest first, and those just after it."""
        now = rng.integers(self.n_available(), len(self.table) - self.test_size + 1)
        past, future = np.arange(now)[::-1], np.arange(now, now + self.test_size)
        return self.table.take(past), self.table.take(future)

    def _shuffled(self, rows: Indices, rng: np.random.Generator) -> Indices:
        """A random order, through which every class is spread evenly.

        Otherwise the commonest class of the training rows tends to be rare in the test set.
        """
        order = rng.permutation(len(rows))
        if self.table.task == "regression":
            return order
        labels = pd.Series(self.table.y[rows[order]])
        places = labels.groupby(labels).cumcount() + rng.uniform(size=len(rows))
        return order[np.argsort(places / labels.map(labels.value_counts()))]


def draw(source: Source, seed: int) -> tuple[Table, Table]:
    # Not default_rng(seed): the hidden layer is drawn from that stream.
    return source(np.random.default_rng([seed, 1]))


def validation_splits(train: Table) -> list[tuple[Indices, Indices]]:
    """Rows to fit and rows to validate on: three folds, or one 20% hold-out."""
    rows = np.arange(len(train))
    n_splits = N_FOLDS if len(train) <= LARGEST_CROSS_VALIDATED else 1
    if train.ordered:  # each of the latest fifths is predicted from the rows before it
        size = len(train) // HOLD_OUT_ONE_IN
        starts = size * np.arange(n_splits)
        return [(rows[k + size :], rows[k : k + size]) for k in starts]
    # The rows are in random order already, so groups can be dealt out like cards.
    groups = pd.factorize(train.groups)[0]
    if groups.max() + 1 < N_FOLDS:
        raise ValueError(
            f"a training set of {len(train)} rows holds fewer than {N_FOLDS} distinct "
            "inputs or groups, too few to validate on; use larger sizes or more columns"
        )
    if train.task == "classification":  # class by class, so each fold gets its share
        by_class = np.argsort(train.y, kind="stable")
        groups[by_class] = pd.factorize(groups[by_class])[0]
    hands = groups % (N_FOLDS if n_splits > 1 else HOLD_OUT_ONE_IN)
    return [(rows[hands != k], rows[hands == k]) for k in range(n_splits)]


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
        self.weights, self.test_weights = train.weights(), test.weights()
        self.classes = np.unique(train.y) if train.task == "classification" else None
        self._units = 0.0, 1.0
        if scale_target and self.classes is None:
            self._units = train.y.mean(), train.y.std() if np.ptp(train.y) else 1.0
            self.y = (train.y - self._units[0]) / self._units[1]

    @cached_property
    def Y(self) -> NDArray[np.float64]:
        """The target as least squares takes it: one column, or one for each class."""
        column = self.y[:, None]
        return column if self.classes is None else 1.0 * (column == self.classes)

    @cached_property
    def distinct(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The distinct rows of X, and the mean of Y at each."""
        X, row = np.unique(self.X, axis=0, return_inverse=True)
        sums = [np.bincount(row.ravel(), self.weights * column) for column in self.Y.T]
        return X, (sums / np.bincount(row.ravel(), self.weights)).T

    def decode(self, Y: NDArray[np.float64]) -> NDArray[Any]:
        return Y[..., 0] if self.classes is None else self.classes[Y.argmax(axis=-1)]

    def fit(self, model: BaseEstimator) -> BaseEstimator:
        one_class = self.classes is not None and len(self.classes) == 1
        return (DummyClassifier() if one_class else model).fit(self.X, self.y)

    def errors(self, predicted: NDArray[Any]) -> NDArray[np.float64]:
        """Each scored row's absolute error in the target's units, or its weight if its
        label is wrong. `predicted` may have a row for each of several models."""
        if self.classes is not None:
            return (predicted != self.test.y) * self.test_weights
        return np.abs(self._units[0] + self._units[1] * predicted - self.test.y)
