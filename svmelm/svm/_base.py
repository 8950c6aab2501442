"""What the estimators share: checking input, storing a fit, and predicting from it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from .._checks import (
    Seed,
    as_generator,
    check_choice,
    check_integer,
    check_memory,
    check_number,
    check_sample_weight,
    warn,
)
from ._kernel import RANK_ADVICE, Kernel, KernelChoice, fits_in_memory, row_blocks
from ._matrices import LowRank, Unformed
from ._nystrom import Nystrom, pivoted_cholesky
from ._solvers.choose import SolverOptions


class Training(NamedTuple):
    """The rows that have any weight, with their kernel matrix."""

    X: np.ndarray  # every row
    rows: np.ndarray
    C: np.ndarray
    K: Unformed | LowRank
    kernel: Kernel
    nystrom: Nystrom | None


class KernelMachine(BaseEstimator):
    """A model of the form ``f(x) = sum_i d_i k(x, x_i) + b``."""

    kernel: KernelChoice
    C: float
    gamma: float | str
    degree: int
    coef0: float
    n_components: int | None
    random_state: Seed

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "support_")

    @property
    def coef_(self) -> np.ndarray:
        """The weights ``w``, a row for each decision function; linear kernel only."""
        if self.kernel != "linear":
            raise AttributeError('coef_ exists only for kernel="linear".')
        check_is_fitted(self)
        return self._d.T @ self.support_vectors_

    def _validate(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        inputs, targets = validate_data(
            self, X, y, accept_sparse="csr", dtype=np.float64, order="C"
        )
        if issparse(inputs):
            what = "X, which the kernel machines hold as a dense matrix,"
            advice = "Reduce its columns first, for example with TruncatedSVD."
            check_memory(3.0 * inputs.shape[0] * inputs.shape[1], what, advice)
            inputs = inputs.toarray()
        if isinstance(self, RegressorMixin):
            targets = targets.astype(float)
            if not np.isfinite(targets).all():
                raise ValueError("y contains NaN or infinity.")
        return inputs, targets, check_sample_weight(sample_weight, len(inputs))

    def _training(
        self, X: np.ndarray, weights: np.ndarray, factors: np.ndarray | float = 1.0
    ) -> Training:
        """``factors`` multiply ``C`` as ``weights`` do, but do not affect ``gamma``."""
        C = check_number("C", self.C) * weights * factors
        kernel = Kernel(self.kernel, self.gamma, self.degree, self.coef0, X, weights)
        rows = np.flatnonzero(C)
        weighted = X if len(rows) == len(X) else X[rows]
        points = weighted if kernel.table is None else rows
        if self.n_components is None:
            return Training(X, rows, C[rows], Unformed(kernel, points), kernel, None)

        rank = check_integer("n_components", self.n_components, least=1)
        rng = as_generator(self.random_state)
        if not kernel.is_valid and kernel.looks_indefinite(points, balanced=False):
            raise ValueError(
                "n_components needs a positive semidefinite kernel, and this one is "
                "not. Use another kernel, or n_components=None."
            )
        nystrom = pivoted_cholesky(points, kernel, rank, rng, kernel.diagonal(points))
        return Training(X, rows, C[rows], LowRank(nystrom.F), kernel, nystrom)

    def _store(self, training: Training, support: np.ndarray, d: Any, b: Any) -> None:
        """``d`` has a row for each of ``support``, and a classifier's a column a pair."""
        K: Any = training.K
        kernel = training.kernel
        doubtful = not kernel.is_valid and isinstance(K, Unformed)
        if doubtful and kernel.looks_indefinite(K.X, balanced=True):
            warn(
                "The kernel is not positive semidefinite, so the fit need not minimise "
                "anything, solvers may disagree, and a duality gap certifies nothing. "
                'Use a valid kernel, such as "rbf".'
            )
        if d.ndim == 1:  # a regressor's one function, in scikit-learn's shapes
            self.dual_coef_, d = d[np.newaxis], d[:, np.newaxis]
        self.intercept_ = np.atleast_1d(b)
        self._kernel, self._d = training.kernel, d
        self._kernel.table = None  # needed only for training, and large
        self.support_ = training.rows[support].astype(np.int32)
        precomputed = self._kernel.kind == "precomputed"
        self.support_vectors_ = (
            np.empty((0, 0)) if precomputed else training.X[self.support_]
        )
        nystrom = training.nystrom
        self.rank_ = len(nystrom.pivots) if nystrom else None
        self.kernel_error_ = nystrom.error if nystrom else 0.0

    def _evaluate(self, X: ArrayLike) -> np.ndarray:
        return np.vstack(list(self._decide(X)))[:, 0]

    def _decide(self, X: ArrayLike) -> Iterator[np.ndarray]:
        """The decision functions' values, a block of rows at a time."""
        check_is_fitted(self)
        inputs = validate_data(
            self, X, accept_sparse="csr", dtype=np.float64, reset=False
        )
        against_support = self._kernel.against(self.support_vectors_)
        for rows in row_blocks(inputs.shape[0], max(*self._d.shape, inputs.shape[1])):
            block = inputs[rows].toarray() if issparse(inputs) else inputs[rows]
            if self._kernel.kind == "precomputed":
                values = block[:, self.support_] @ self._d
            else:
                values = against_support(block) @ self._d
            yield values + self.intercept_


class DualMachine(KernelMachine):
    """A kernel machine that is trained by solving one or more dual problems."""

    solver: str
    tol: float
    max_iter: int | None
    _timed = (
        False  # a comparison sets it, so that few rows also get the quickest solver
    )

    def _options(self, y: Any = None, squared: bool = False) -> SolverOptions:
        """Check the solver's settings. A regressor gives its targets, less their median."""
        solver = self.solver
        check_choice("solver", solver, ("auto", "smo", "interior-point", "libsvm"))
        advice = 'use solver="auto"'
        if squared and solver == "libsvm":
            raise ValueError(f"LIBSVM cannot fit the squared loss; {advice}.")
        if self.n_components is not None and solver in ("smo", "libsvm"):
            raise ValueError(f'solver="{solver}" cannot use n_components; {advice}.')
        if self.max_iter is not None:
            check_integer("max_iter", self.max_iter, least=1)
        unit = 1.0  # of tol: the span of small targets, outliers aside, and otherwise 1
        if y is not None and y.any():
            unit = float(min(1.0, np.ptp(y), 100 * np.median(np.abs(y[y != 0]))))
        tol = unit * check_number("tol", self.tol)
        plain = y is not None and solver == "auto" and not (squared or self._timed)
        return SolverOptions(solver, tol, self.max_iter, unit, plain)

    def _report(
        self, K: Unformed | LowRank, solvers: set[str], violation: float, gap: float
    ) -> None:
        """Record how the fit ended, and warn unless it is known to be the optimum."""
        last_resorts = ("interior-point", "newton", "smo", "libsvm")
        self.solver_ = min(solvers, key=last_resorts.index)
        self.duality_gap_ = float(gap)
        # LIBSVM stops by a kernel rounded to single precision, so a little beyond tol.
        allowed = 2 * self.tol + 1e-4 if self.solver_ == "libsvm" else self.tol
        if not violation <= allowed:
            advice = "Scale the inputs, lower C, raise max_iter or tol, or try another solver."
            if isinstance(K, Unformed) and not fits_in_memory(len(K.X)):
                advice = f"Scale the inputs or lower C. Or: {RANK_ADVICE}"
            warn(
                f"The {self.solver_} solver stopped before reaching tol={self.tol:g}, "
                f"with a relative duality gap of {self.duality_gap_:.3g}. {advice}",
                ConvergenceWarning,
            )
