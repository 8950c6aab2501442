"""The output weights in general: with a ridge penalty, an intercept, or both."""

from typing import NamedTuple

import numpy as np

from svmelm.elm._least_squares import svd

EPS = float(np.finfo(np.float64).eps)

# Above what rounding leaves of a singular value that should be zero, at any N. The worst
# case is repeated rows, whose errors add up where those of distinct rows cancel.
DEFAULT_RCOND = 1e-13


def ridge(
    H: np.ndarray, Y: np.ndarray, tau: float, alpha: float = 0.0, floor: float = 0.0
) -> tuple[np.ndarray, int]:
    """Return the shortest beta that minimises |H beta - Y|^2 + alpha |beta|^2.

        beta = sum over k of  v_k  sigma_k / (sigma_k^2 + alpha)  u_k'Y

    The second result counts the terms. They are those in which sigma_k^2 + alpha exceeds
    (tau sigma_1)^2 + floor^2, so with alpha = floor = 0 this is `minimum_norm`.
    """
    U, sigma, Vt = svd(H)
    damped = np.hypot(sigma, np.sqrt(alpha))  # sqrt(sigma^2 + alpha), without overflow
    keep = damped > np.hypot(tau * sigma.max(initial=0.0), floor)
    gain = sigma[keep] / damped[keep] / damped[keep]  # sigma / (sigma^2 + alpha)
    beta = Vt[keep].T @ (gain[:, None] * (U[:, keep].T @ Y))
    return beta, int(keep.sum())


class LeastSquares(NamedTuple):
    """Everything about a least-squares problem but its data."""

    n_hidden: int
    alpha: float
    fit_intercept: bool
    tau: float = DEFAULT_RCOND  # the cutoff
    offset: np.ndarray | float = 0.0  # taken from Y first, so that it costs no digits
    timed: bool = False  # then the quickest route is taken, even on few rows
