"""The SVM and kernel ridge, as contenders."""

from functools import partial
from itertools import islice
from typing import Any, Self

import numpy as np
from scipy.linalg import solve
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import Ridge
from sklearn.utils.class_weight import compute_sample_weight

from svmelm._checks import as_generator
from svmelm.kernels import rbf
from svmelm.study import _sweeps
from svmelm.study._contender import Bounds, Contender
from svmelm.study._splits import Split
from svmelm.study._walk import Point
from svmelm.svm import LSSVR, SVC, SVR
from svmelm.svm._dual import linear_loss_dual
from svmelm.svm._matrices import Dense
from svmelm.svm._nystrom import Nystrom, pivoted_cholesky
from svmelm.svm._solvers.common import BoxedDual
from svmelm.svm._solvers.interior_point import MAX_ITER, central_path

# A search only ranks settings, so it stops the SVR's solver at this relative duality gap.
GAP_TO_RANK = 3e-3
MOST_ROWS_TO_FACTOR = 10_000


class KernelContender(Contender):
    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        found = {"C": 2.0 ** point[0], "gamma": 2.0 ** point[1] / n_features}
        rank = self.protocol.n_components
        return found if rank is None else found | {"n_components": rank}


class SVM(KernelContender):
    bounds = {"C": (-10, 24), "gamma": (-16, 12), "epsilon": (-12, 2)}
    # A wider kernel needs a larger C, so the valley of good settings runs diagonally.
    moves = [(2, 0, 0), (0, 1, 0), (2, -1, 0), (0, 0, -1), (4, -1, 0)]
    growth = [(0, 1, 0), (2, 0, 0)]

    def starts(self, n_train: int) -> list[Point]:
        grid = [(2, -1), (6, -3), (0, 0), (2, 2), (10, -5)]
        return [(*point, -2) for point in grid]

    def bounds_at(self, n_train: int) -> Bounds:
        # Thousands of rows can afford an even weaker penalty.
        bounds = self.bounds | ({"C": (-10, 30)} if n_train > 1000 else {})
        return bounds | ({} if self.task == "regression" else {"epsilon": (-2, -2)})

    def settings(self, point: Point, n_features: int) -> dict[str, Any]:
        tube = {"epsilon": 2.0 ** point[2]} if self.task == "regression" else {}
        return super().settings(point, n_features) | tube

    def build(self, settings: dict[str, Any], seed: int) -> BaseEstimator:
        machine = SVR if self.task == "regression" else SVC
        model = machine(**settings, **self.weighting, random_state=seed)
        model._timed = True
        return model

    def predictions(self, point: Point, split: Split, seed: int) -> dict[Point, Any]:
        exact = (
            self.protocol.n_components is None and len(split.X) <= MOST_ROWS_TO_FACTOR
        )
        if self.task == "classification" or not exact:
            return super().predictions(point, split, seed)
        C, gamma, epsilon = self.settings(point, split.n_features).values()
        K, y = rbf(split.X, split.X, gamma=gamma), split.y
        dual = BoxedDual.of(linear_loss_dual(y, np.full(len(y), C), epsilon))
        for iterate in islice(central_path(dual, Dense(K)), MAX_ITER):
            if iterate.gap < GAP_TO_RANK:
                break
        residuals = y - K @ iterate.d
        b = np.median([residuals - epsilon, residuals + epsilon])  # minimises the loss
        return {point: rbf(split.X_test, split.X, gamma=gamma) @ iterate.d + b}


class KernelRidge(KernelContender):
    """The SVM's features with the ELM's loss. Every C comes from one factorisation."""

    bounds = {"C": (-10, 36), "gamma": (-16, 12)}
    moves = growth = [(0, 1)]

    def starts(self, n_train: int) -> list[Point]:
        return [(0, -4), (0, -1), (0, 2)]

    def build(self, settings: dict[str, Any], seed: int) -> BaseEstimator:
        machine = LSSVR if self.task == "regression" else KernelRidgeClassifier
        return machine(**settings, **self.weighting, random_state=seed)

    def predictions(self, point: Point, split: Split, seed: int) -> dict[Point, Any]:
        X, gamma = split.X, self.settings(point, split.n_features)["gamma"]
        low, high = self.bounds["C"]
        points = {2.0**-C: (C, point[1]) for C in range(int(low), int(high) + 1)}
        if self.protocol.n_components is None:
            K, K_test = rbf(X, X, gamma=gamma), rbf(split.X_test, X, gamma=gamma)
            found = _sweeps.kernel_penalties(
                K, K_test, split, [*points], intercept=True
            )
        else:
            factor = _factor(X, gamma, self.protocol.n_components, seed)
            found = _sweeps.feature_penalties(
                lambda rows, columns: factor.features(rows)[:, columns],
                len(factor.pivots),
                split,
                [*points],
                intercept=True,
            )
        return {points[alpha]: split.decode(Y) for alpha, Y in found.items()}


class KernelRidgeClassifier(ClassifierMixin, BaseEstimator):
    """`LSSVR` on a 0/1 column for each class, all from one factorisation."""

    def __init__(
        self,
        C: float,
        gamma: float,
        n_components: int | None = None,
        class_weight: str | None = None,
        random_state: int = 0,
    ) -> None:
        self.C, self.gamma, self.n_components = C, gamma, n_components
        self.class_weight, self.random_state = class_weight, random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.unique(y)
        Y = 1.0 * (y[:, None] == self.classes_)
        C = self.C * compute_sample_weight(self.class_weight, y)
        if self.n_components is None:
            K = rbf(X, X, gamma=self.gamma)
            K[np.diag_indices_from(K)] += 1 / C
            right = np.column_stack([np.ones(len(X)), Y])
            ones, d = np.hsplit(
                solve(K.T, right, overwrite_a=True, assume_a="pos"), [1]
            )
            self.intercept_ = d.sum(axis=0) / ones.sum()
            self.points_, self.dual_coef_ = X, d - ones * self.intercept_
        else:
            factor = _factor(X, self.gamma, self.n_components, self.random_state)
            ridge = Ridge(alpha=1.0).fit(factor.F, Y, sample_weight=C)
            self.intercept_, self.points_ = ridge.intercept_, factor.points
            self.dual_coef_ = factor.expansion(ridge.coef_.T)[1]
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        scores = rbf(X, self.points_, gamma=self.gamma) @ self.dual_coef_
        return self.classes_[(scores + self.intercept_).argmax(axis=1)]


def _factor(X: np.ndarray, gamma: float, rank: int, seed: int) -> Nystrom:
    kernel, rng = partial(rbf, gamma=gamma), as_generator(seed)
    return pivoted_cholesky(X, kernel, rank, rng, diagonal=np.ones(len(X)))
