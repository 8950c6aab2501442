"""Least-squares support vector regression."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import LinAlgWarning
from sklearn.base import RegressorMixin

from .._checks import Seed, check_choice
from ._base import KernelMachine, real_targets, warn_if_indefinite
from ._kernel import SCALE_ADVICE, KernelChoice
from ._matrices import Unformed
from ._solvers import least_squares


class LSSVR(RegressorMixin, KernelMachine):
    """Least-squares support vector regression.

    Minimises ``|w|^2 / 2 + C * sum(error ** 2) / 2`` by solving the linear equations
    ``(K + I / C) d + b = y`` and ``sum(d) = 0``. It equals the squared-loss
    :class:`SVR` with half this ``C`` and ``epsilon=0``.

    Parameters
    ----------
    kernel, C, gamma, degree, coef0, n_components, random_state
        As for :class:`SVR`.
    fit_intercept : bool, default=True
        False gives the kernel ELM, which is kernel ridge regression with
        ``alpha = 1 / C``.

    Attributes
    ----------
    support_ : ndarray of shape (n_support,)
        Every row's index: without a tube, every row is a support vector. With
        ``n_components`` the fit is a sum over the pivots, and these are the pivots.
    support_vectors_ : ndarray of shape (n_support, n_features)
        Those rows; empty for a precomputed kernel.
    dual_coef_ : ndarray of shape (1, n_support)
        Their coefficients. In the exact machine each is ``C`` times its row's error.
    intercept_ : ndarray of shape (1,)
    rank_, kernel_error_
        As for :class:`SVR`.

    Examples
    --------
    >>> from svmelm import LSSVR
    >>> model = LSSVR(kernel="linear", C=0.5).fit([[0], [1], [2]], [0, 1, 2])
    >>> model.predict([[0], [2]]).round(3)
    array([0.5, 1.5])
    """

    def __init__(
        self,
        *,
        kernel: KernelChoice = "rbf",
        C: float = 1.0,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        fit_intercept: bool = True,
        n_components: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.fit_intercept = fit_intercept
        self.n_components = n_components
        self.random_state = random_state

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit to ``X`` of shape (n_samples, n_features) and ``y`` of (n_samples,).

        A row's weight multiplies its ``C``, so a whole number equals repeating the
        row. A sparse ``X`` is made dense.
        """
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        inputs, targets, weights = self._validate(X, y, sample_weight)
        targets = real_targets(targets)[weights > 0]
        training = self._training(inputs, weights)
        K, C, nystrom = training.K, training.C, training.nystrom
        if isinstance(K, Unformed):
            d, b = _solve_exactly(K, targets, C, self.fit_intercept)
            support = np.arange(len(d))
        elif nystrom:
            w, b = least_squares.solve_primal(K, targets, C, self.fit_intercept)
            support, d = nystrom.pivots, nystrom.coefficients(w)
        self._store(inputs, training, support, d[:, np.newaxis])
        self.dual_coef_, self.intercept_ = self._d.T, np.array([b])
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The fitted function at each row of ``X``, of shape (n_samples,)."""
        return np.vstack(list(self._decide(X)))[:, 0]


def _solve_exactly(
    K: Unformed, y: np.ndarray, C: np.ndarray, intercept: bool
) -> tuple[np.ndarray, float]:
    matrix, advice = K.formed(), f"{SCALE_ADVICE} Or lower C."
    try:
        d, b = least_squares.solve(matrix.array, y, C, intercept)
    except np.linalg.LinAlgError:
        raise ValueError(
            "K + I / C is not positive definite: either the kernel is not positive "
            f"semidefinite, or 1 / C is lost in its rounding error. {advice}"
        ) from None
    warn_if_indefinite(K)
    error = np.abs(y - b - matrix.times(d) - d / C).max()
    if error > 1e-3 * np.ptp(y) + 1e-9 * np.abs(y).max():
        message = f"Rounding has moved the fit by about {error:.1g}. {advice}"
        warnings.warn(message, LinAlgWarning, stacklevel=3)
    return d, b
