"""The least-squares machine, whose dual is a system of linear equations."""

import numpy as np
from scipy.linalg import LinAlgWarning

from ..._checks import warn
from .._kernel import SCALE_ADVICE
from .._matrices import Dense, LowRank, cholesky, solve_balanced


def solve(
    K: np.ndarray, y: np.ndarray, C: np.ndarray, intercept: bool
) -> tuple[np.ndarray, float]:
    """Solve ``(K + diag(1 / C)) d + b = y``, with ``sum(d) = 0`` or else ``b = 0``."""
    solve_linear = cholesky(K.copy().T, 1 / C)
    if not intercept:
        return solve_linear(y), 0.0
    d, b = solve_balanced(solve_linear, y - y.mean(), 0.0)
    return d, b + y.mean()


def solve_and_check(
    K: Dense, y: np.ndarray, C: np.ndarray, intercept: bool
) -> tuple[np.ndarray, float]:
    """``solve``, with a message if rounding has spoilt it."""
    advice = f"{SCALE_ADVICE} Or lower C."
    try:
        d, b = solve(K.array, y, C, intercept)
    except np.linalg.LinAlgError:
        raise ValueError(
            "K + I / C is not positive definite: either the kernel is not positive "
            f"semidefinite, or 1 / C is lost in its rounding error. {advice}"
        ) from None
    error = np.abs(y - b - K.times(d) - d / C).max()
    if error > 1e-3 * np.ptp(y) + 1e-9 * np.abs(y).max():
        message = f"Rounding has moved the fit by about {error:.1g}. {advice}"
        warn(message, LinAlgWarning)
    return d, b


def solve_primal(
    K: LowRank, y: np.ndarray, C: np.ndarray, intercept: bool
) -> tuple[np.ndarray, float]:
    """The same fit for ``K = F F'``, as a ridge regression ``y ~ F w + b``."""
    shares = intercept * C / C.sum()
    centre, mean = shares @ K.F, shares @ y
    solve_linear = K.factor_primal(C, centre)
    w = np.zeros(K.F.shape[1])
    for _ in range(2):  # the second round corrects the first one's rounding error
        d = C * (y - mean - K.F @ w + centre @ w)
        w += solve_linear(d @ K.F - d.sum() * centre - w)
    return w, mean - centre @ w
