"""Least-squares support vector regression."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from .._checks import Seed, check_choice
from ._base import KernelMachine
from ._kernel import KernelChoice
from ._matrices import Unformed
from ._solvers import least_squares


@dataclass(eq=False, repr=False, kw_only=True)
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

    kernel: KernelChoice = "rbf"
    C: float = 1.0
    gamma: float | str = "scale"
    degree: int = 3
    coef0: float = 0.0
    fit_intercept: bool = True
    n_components: int | None = None
    random_state: Seed = None

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit to ``X`` of shape (n_samples, n_features) and ``y`` of (n_samples,).

        A row's weight multiplies its ``C``, so a whole number equals repeating the
        row. A sparse ``X`` is made dense.
        """
        check_choice("fit_intercept", self.fit_intercept, (True, False))
        inputs, targets, weights = self._validate(X, y, sample_weight)
        training, y = self._training(inputs, weights), targets[weights > 0]
        K, C, intercept = training.K, training.C, self.fit_intercept
        if isinstance(K, Unformed):
            d, b = least_squares.solve_and_check(K.formed(), y, C, intercept)
            self._store(training, np.arange(len(y)), d, b)
        elif training.nystrom:
            w, b = least_squares.solve_primal(K, y, C, intercept)
            self._store(training, *training.nystrom.expansion(w), b)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The fitted function at each row of ``X``, of shape (n_samples,)."""
        return self._evaluate(X)
