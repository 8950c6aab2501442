"""The data that the benchmarks run on."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svmelm import datasets

N_TEST = 5000


class Split(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray

    def rmse(self, predictions: ArrayLike) -> str:
        return f"{np.sqrt(np.mean((np.ravel(predictions) - self.y_test) ** 2)):.4f}"


def friedman(n_samples: int) -> Split:
    """Friedman 1 with inputs in [-1, 1], unit noise and noise-free test targets."""
    X, y = datasets.make_friedman(n_samples, noise=1.0, rng=0)
    X_test, y_test = datasets.make_friedman(N_TEST, rng=1)
    return _standardise_targets(2 * X - 1, y, 2 * X_test - 1, y_test)


def sinc(n_samples: int) -> Split:
    """SinC on its own interval, [-10, 10], with noise-free test targets."""
    X, y = datasets.make_sinc(n_samples, noise=0.1, rng=0)
    return _standardise_targets(X, y, *datasets.make_sinc(N_TEST, rng=1))


def table(name: str, n_samples: int) -> Split:
    """A bundled table with standardised inputs. The other rows are the test set."""
    X, y = (np.asarray(part, dtype=float) for part in datasets.load(name))
    train, test = np.split(np.random.default_rng(0).permutation(len(y)), [n_samples])
    X = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
    return _standardise_targets(X[train], y[train], X[test], y[test])


def _standardise_targets(
    X: np.ndarray, y: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> Split:
    return Split(X, (y - y.mean()) / y.std(), X_test, (y_test - y.mean()) / y.std())
