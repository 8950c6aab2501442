"""An estimator's kernel: its settings, the memory it needs, and warnings about it."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.linalg import solve_triangular
from sklearn import get_config

from .. import kernels
from .._checks import (
    check_choice,
    check_integer,
    check_memory,
    check_number,
    warn,
)

KernelChoice = str | Callable[[np.ndarray, np.ndarray], np.ndarray]

SCALE_ADVICE = "Scale the inputs, for example with StandardScaler."
RANK_ADVICE = (
    "Set n_components, say to 500, for a fit whose cost is linear in the rows."
)


def row_blocks(n_rows: int, width: int) -> Iterator[slice]:
    """Slices that cut a matrix of this width into blocks of about 8 MB."""
    height = max(64, 2**20 // max(width, 1))
    return (slice(top, top + height) for top in range(0, n_rows, height))


def fits_in_memory(n_samples: int) -> bool:
    # A setting, not the free memory, so that every machine picks the same solver.
    return 8 * n_samples**2 <= 2 * get_config()["working_memory"] * 2**20


class Kernel:
    """A kernel whose parameters have been checked and fixed for the inputs ``X``.

    The points of a precomputed kernel are row numbers, which it looks up in ``table``.
    """

    def __init__(
        self,
        kind: KernelChoice,
        gamma: float | str,
        degree: int,
        coef0: float,
        X: np.ndarray,
        weights: np.ndarray,
    ) -> None:
        if not callable(kind):
            check_choice("kernel", kind, ("linear", "poly", "rbf", "precomputed"))
        if isinstance(gamma, str):
            check_choice("gamma", gamma, ("scale", "auto"))
            gamma = _gamma_rule(gamma, X, weights) if kind in ("poly", "rbf") else 1.0
        self.kind, self.coef0 = kind, check_number("coef0", coef0, signed=True)
        self.gamma = check_number("gamma", gamma, zero_allowed=True)
        self.degree = check_integer("degree", degree, least=0)
        # Whether a theorem says that it is positive semidefinite.
        self.is_valid = kind in ("linear", "rbf") or (kind == "poly" and coef0 >= 0)
        self.table = _check_symmetric(X) if kind == "precomputed" else None
        self.badly_scaled = kind in ("linear", "poly") and self._too_large(X, weights)

    def __call__(self, X: np.ndarray, Z: np.ndarray) -> np.ndarray:
        if self.table is not None:
            return self.table[np.ix_(X, Z)]
        if callable(self.kind):
            K = np.ascontiguousarray(self.kind(X, Z), dtype=np.float64)
            if K.shape != (len(X), len(Z)) or not np.isfinite(K).all():
                raise ValueError(
                    "The kernel function must return a finite matrix of shape "
                    f"{len(X), len(Z)}; it returned shape {K.shape}."
                )
            return K
        if self.kind == "linear":
            return kernels.linear(X, Z)
        if self.kind == "poly":
            return kernels.polynomial(
                X, Z, degree=self.degree, gamma=self.gamma, coef0=self.coef0
            )
        return kernels.gaussians_at(Z, self.gamma)(X)

    def against(self, Z: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """``k(X, Z)`` as a function of ``X``, for many blocks of rows in turn."""
        if self.kind == "rbf" and len(Z):
            return kernels.gaussians_at(Z, self.gamma)
        return lambda X: self(X, Z) if len(Z) else np.empty((len(X), 0))

    def diagonal(self, X: np.ndarray) -> np.ndarray | None:
        """``k(x, x)`` for each row, where a formula gives it."""
        if self.kind == "rbf":
            return np.ones(len(X))
        if self.kind == "linear":
            return (X * X).sum(axis=1)
        if self.kind == "poly":
            return (self.gamma * (X * X).sum(axis=1) + self.coef0) ** self.degree
        return None

    def matrix(self, X: np.ndarray) -> np.ndarray:
        """The kernel matrix of training rows, which the caller must not change."""
        if self.table is not None:
            return self.table if len(X) == len(self.table) else self(X, X)
        what = f"The kernel matrix of {len(X):,} rows"
        if not fits_in_memory(len(X)):
            raise ValueError(
                f"{what} needs {8 * len(X) ** 2 / 1e9:,.3g} GB of memory, and a solver "
                f"needs as much again. {RANK_ADVICE} If you do have the memory, raise "
                "sklearn.set_config(working_memory=...), in MiB, to half the matrix."
            )
        if len(X) > 2000:
            check_memory(2 * len(X) ** 2, f"{what}, with its factor,", RANK_ADVICE)
        return _check_symmetric(self(X, X)) if callable(self.kind) else self(X, X)

    def looks_indefinite(self, X: np.ndarray, *, balanced: bool) -> bool:
        """Whether ``d.K d < 0`` for some ``d``, with ``sum(d) = 0`` if ``balanced``.

        A full test would cost more than most fits. This one tries up to 300 rows
        together with each other row in turn.
        """
        sample = X[:: -(-len(X) // 300)]
        K = self(sample, sample)
        # Enough to forgive a kernel that was computed in single precision.
        allowance = 1e-6 * len(K) ** 0.5 * (np.abs(K).max() or 1.0)
        # Moving the origin to the first point's image leaves only balanced d to test.
        shift = float(balanced)
        origin = shift * (K[0] - K[0, 0] / 2)
        try:
            L = np.linalg.cholesky(
                K - origin - origin[:, np.newaxis] + allowance * np.eye(len(K))
            )
        except np.linalg.LinAlgError:
            return True
        for rows in row_blocks(len(X) if len(X) > len(K) else 0, 4096):
            columns = self(sample, X[rows])
            own = shift * (columns[0] - K[0, 0] / 2)
            G = solve_triangular(L, columns - own - origin[:, np.newaxis], lower=True)
            diagonal = self(X[rows], X[rows]).diagonal() - 2 * own
            if ((G * G).sum(axis=0) > 1.0001 * diagonal + allowance).any():
                return True
        return False

    def _too_large(self, X: np.ndarray, weights: np.ndarray) -> bool:
        """Warn, and return True, if the kernel's values are too large to work with."""
        with np.errstate(over="ignore"):
            largest = (X * X).sum(axis=1)[weights > 0].max()
            if self.kind == "poly":
                largest = (self.gamma * largest + abs(self.coef0)) ** self.degree
        if largest > 1e100:
            raise ValueError(f"The kernel's values overflow. {SCALE_ADVICE}")
        if largest > 1e9:
            warn(
                f"The kernel's values reach {largest:.0e}, so the fit may stop early "
                f"and be inaccurate. {SCALE_ADVICE}"
            )
        return bool(largest > 1e9)


def _gamma_rule(rule: str, X: np.ndarray, weights: np.ndarray) -> float:
    if rule == "auto":
        return 1 / X.shape[1]
    if np.ptp(weights) == 0:
        variance = X.var()
    else:
        X, weights = X[weights > 0], weights[weights > 0]
        mean = np.average(X.mean(axis=1), weights=weights)
        variance = np.average(((X - mean) ** 2).mean(axis=1), weights=weights)
    # The rule pools all entries, so one column's scale or offset can hide another.
    # Ranges, unlike standard deviations, raise no false alarm over a rare category.
    ranges = np.ptp(X, axis=0)
    if ((ranges > 0) & (50 * ranges < np.sqrt(variance))).any():
        warn(
            'The columns\' scales or offsets differ so much that gamma="scale" all but '
            f"ignores some of them. {SCALE_ADVICE}"
        )
    return 1 / (X.shape[1] * variance) if np.ptp(X) > 0 else 1.0


def _check_symmetric(K: np.ndarray) -> np.ndarray:
    if K.shape[0] != K.shape[1]:
        raise ValueError(f"A precomputed kernel must be square; got shape {K.shape}.")
    # One irregular vector exposes asymmetry without a transposed copy of K.
    probe = 2 + np.sin(np.arange(len(K)))
    scale = len(K) * max(np.abs(K.diagonal()).max(), np.abs(K[0]).max())
    if np.abs(K @ probe - probe @ K).max() > 1e-6 * scale:
        raise ValueError("The kernel matrix of the training rows must be symmetric.")
    return K
