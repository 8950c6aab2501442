"""The output weights, as the chapter "elm-least-squares" derives them."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

EPS = float(np.finfo(np.float64).eps)


def minimum_norm(
    H: np.ndarray, Y: np.ndarray, tau: float, alpha: float = 0.0, floor: float = 0.0
) -> tuple[np.ndarray, int]:
    """Return the shortest beta that minimises |H beta - Y|^2 + alpha |beta|^2.

        beta = sum over k of  v_k  sigma_k / (sigma_k^2 + alpha)  u_k'Y

    With alpha = 0 this is the pseudoinverse, H^+ Y. The sum leaves out the directions
    in which sqrt(sigma_k^2 + alpha) is at or below the cutoff, tau * sigma_1. Only a fit
    with an intercept raises that by a `floor`. The second result is the number of
    directions kept. Y and beta have a column for each output.
    """
    U, sigma, Vt = svd(H)
    damped = np.hypot(sigma, np.sqrt(alpha))  # sqrt(sigma^2 + alpha), without overflow
    keep = damped > np.hypot(tau * sigma.max(initial=0.0), floor)
    gain = sigma[keep] / damped[keep] / damped[keep]
    beta = Vt[keep].T @ (gain[:, None] * (U[:, keep].T @ Y))
    return beta, int(keep.sum())


def svd(A: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the thin SVD. LAPACK's quick driver fails to converge on rare matrices."""
    try:
        return np.linalg.svd(A, full_matrices=False)
    except linalg.LinAlgError:
        return linalg.svd(A, full_matrices=False, lapack_driver="gesvd")


class LeastSquares(NamedTuple):
    """Everything about a least-squares problem but its data."""

    n_samples: float
    n_hidden: int
    alpha: float
    fit_intercept: bool
    rcond: float | None = None

    @property
    def tau(self) -> float:
        """The cutoff: `rcond` in a basic ELM that has one, or else eps * max(N, L)."""
        if self.rcond is not None and self.alpha == 0:
            return self.rcond
        return EPS * max(self.n_samples, self.n_hidden)

    def floor(self, offset: float) -> float:
        """The rounding noise that stays in H when centring takes `offset` from its norm."""
        return self.tau * offset if self.rcond is None or self.alpha > 0 else 0.0
