"""The other side of the cap on a search's width: a wide winner, with many more nodes.

An interpolating layer's RMSE is about sqrt(L / (L - N)) times that of an endless one. On
4,000 rows the search's 16,384 nodes leave 15% of that, and 131,072 leave under 2%.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.linalg import blas, solve
from sklearn.base import BaseEstimator
from sklearn.utils import gen_batches

from svmelm.elm._hidden import draw_layer, hidden_matrix
from svmelm.study._contender import Bounds
from svmelm.study._elms import WideELM
from svmelm.study._sweeps import BLOCK
from svmelm.study._walk import Point

WIDER = 17  # log2 of the width


class WiderELM(WideELM):
    """No search: the ranges are the wide winner's."""

    def bounds_at(self, n_train: int) -> Bounds:
        return self.bounds | {"n_hidden": (WIDER, WIDER)}

    def regimes(self, n_train: int, earlier: Sequence[Point]) -> list[list[Point]]:
        return [[(WIDER, *ranges) for _, *ranges in earlier]]

    def stages(self, start: Point, n_train: int) -> list[list[Point]]:
        return []

    def build(self, settings: dict[str, Any], seed: int) -> BaseEstimator:
        return Interpolator(super().build(settings, seed), self.task != "regression")


class Interpolator(BaseEstimator):
    """Fits a wide basic `elm` a block of nodes at a time, as its H would fill the memory."""

    def __init__(self, elm: BaseEstimator, classify: bool) -> None:
        self.elm, self.classify = elm, classify

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        elm, self.classes_ = self.elm, np.unique(y)
        self.weights_, self.biases_ = draw_layer(
            X.shape[1], elm.n_hidden, elm.weight_scale, elm.random_state, elm.bias_scale
        )
        Y = 1.0 * (y[:, None] == self.classes_) if self.classify else y[:, None]
        X, row, counts = np.unique(X, axis=0, return_inverse=True, return_counts=True)
        Y = np.column_stack([np.bincount(row.ravel(), part) / counts for part in Y.T])
        blocks, gram = self._blocks(), np.zeros((len(X), len(X)), order="F")
        for nodes in blocks:
            H = self._hidden(X, nodes)
            blas.dsyrk(1.0, H.T, 1.0, gram, trans=True, overwrite_c=True)
        dual = solve(gram, Y, overwrite_a=True, assume_a="pos")
        self.beta_ = np.vstack([self._hidden(X, nodes).T @ dual for nodes in blocks])
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        Y = np.sum([self._hidden(X, n) @ self.beta_[n] for n in self._blocks()], axis=0)
        return self.classes_[Y.argmax(axis=1)] if self.classify else Y[:, 0]

    def _blocks(self) -> list[slice]:
        return list(gen_batches(len(self.biases_), BLOCK))

    def _hidden(self, X: np.ndarray, nodes: slice) -> np.ndarray:
        weights, biases = self.weights_[:, nodes], self.biases_[nodes]
        return hidden_matrix(X, weights, biases, self.elm.activation)
