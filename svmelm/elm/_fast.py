"""Faster ways to the beta of `minimum_norm` and `ridge`: Cholesky or QR.

Each tests its own accuracy, and gives way to a safer method if it has to.

A tall problem is reduced, block by block, to the triangle R of the QR factorisation of

    [ 1       H        Y ]
    [ 0  sqrt(alpha) I 0 ]

(without the first column if there is no intercept). R has the same solution as the
data, does not grow with N, and can absorb more rows later.
"""

from contextlib import suppress

import numpy as np
from scipy import linalg
from scipy.linalg import blas, lapack

from svmelm.elm._blocks import WIDE_LAYER, Blocks, one_blas_thread
from svmelm.elm._ridge import EPS, LeastSquares, ridge

# Normal equations leave a relative error of at most about EPS times their condition
# number, and a step of refinement multiplies the error by that figure again.
WORST_REFINABLE_ERROR = 1e-4
ACCEPTED_ERROR = 1e-6

# A Gram matrix whose norm is between this and its reciprocal is far inside float64.
LARGEST_NORM = 1e200


def by_normal_equations(
    blocks: Blocks, problem: LeastSquares
) -> tuple[np.ndarray, np.ndarray] | None:
    """Return the weights, with any intercept first, and the triangle; or None if unsafe."""
    penalties = _penalties(problem)
    size, n_outputs = len(penalties), blocks.rows.Y.shape[1]

    if _looks_hopeless(blocks, penalties):
        return None
    products = blocks.total(lambda block: block.T @ block)
    gram, moments = np.hsplit(products[:size], [size])
    gram[np.diag_indices(size)] += penalties
    R, error = _cholesky(gram)
    if not _is_safe(error, problem.tau):
        return None
    coef = linalg.cho_solve((R, False), moments)

    def descent(block: np.ndarray) -> np.ndarray:
        A, Y = np.hsplit(block, [size])
        return A.T @ (Y - A @ coef)

    if error > ACCEPTED_ERROR:
        # The residual must come from H itself: H'H has already lost the digits.
        remainder = blocks.total(descent) - penalties[:, None] * coef
        coef += linalg.cho_solve((R, False), remainder)
    triangle = np.zeros((size + n_outputs, size + n_outputs))
    triangle[:size] = np.hstack([R, R @ coef])
    return coef, triangle


def empty_triangle(n_outputs: int, problem: LeastSquares) -> np.ndarray:
    """Return the triangle of no data, which holds only the penalty."""
    return np.diag(np.sqrt(np.append(_penalties(problem), np.zeros(n_outputs))))


def absorb(triangle: np.ndarray, blocks: Blocks) -> np.ndarray:
    """Return the triangle after more rows, by Householder reflections."""
    panel = min(8 if len(triangle) < 100 else 32, len(triangle))
    for block in blocks:
        triangle = lapack.dtpqrt(0, panel, triangle, block, overwrite_b=True)[0]
    return triangle


def solve_wide(
    H: np.ndarray, Y: np.ndarray, tau: float, alpha: float, floor: float
) -> tuple[np.ndarray, int]:
    """Stand in for `ridge` when there are fewer rows than nodes."""
    with np.errstate(over="ignore", invalid="ignore"):
        gram = H @ H.T + alpha * np.eye(len(H))
    R, error = _cholesky(gram)
    beta = np.zeros((H.shape[1], Y.shape[1]))
    if error < 1 and _is_safe(error, np.hypot(tau, floor / gram.max() ** 0.5)):
        dual = np.zeros_like(Y)  # beta = H'(HH' + alpha I)^-1 Y
        for _ in range(2):  # the second round is the refinement
            step = linalg.cho_solve((R, False), Y - H @ beta - alpha * dual)
            dual += step
            beta += H.T @ step
        return beta, len(H)
    # With [sqrt(alpha) I, H] = R'Q', beta ends the shortest solution of R'Q'x = Y.
    penalty = np.sqrt(alpha) * np.eye(len(H))
    R, reflectors, T, _ = lapack.dtpqrt(0, min(32, len(H)), penalty, H.T)
    Z, rank = solve_triangular(R.T, Y, tau, floor, lower=True)
    return lapack.dtpmqrt(0, reflectors, T, Z, beta)[1], rank


def solve_triangular(
    R: np.ndarray, Z: np.ndarray, tau: float, floor: float, lower: bool = False
) -> tuple[np.ndarray, int]:
    """Solve by substitution, or by the SVD if the cutoff may drop something."""
    # Frobenius norms bound the largest singular value above and the smallest below.
    cutoff = np.hypot(tau * lapack.dlange("F", R), floor)
    if np.abs(np.diag(R)).min() > cutoff:
        inverse = lapack.dtrtri(R, lower=lower)[0]
        if 1 / lapack.dlange("F", inverse) > cutoff:
            return linalg.solve_triangular(R, Z, lower=lower), len(R)
    if floor == 0 and tau > 0:
        with suppress(linalg.LinAlgError):  # the same SVD, without forming U and V
            beta, _, rank, _ = linalg.lstsq(R, Z, cond=tau)
            return beta, int(rank)
    return ridge(R, Z, tau, floor=floor)


def _looks_hopeless(blocks: Blocks, penalties: np.ndarray) -> bool:
    """Try the normal equations on two rows a node, which may save a whole pass."""
    size = len(penalties)
    if (step := len(blocks.rows.Y) // (2 * size)) < 8:
        return False
    with one_blas_thread(size <= WIDE_LAYER):
        sample = blocks.block(slice(None, None, step))[:, :size]
        safe_share = np.sqrt(EPS * step / WORST_REFINABLE_ERROR)
        if np.sqrt(penalties[-1]) > safe_share * linalg.norm(sample.ravel("K")):
            return False  # the penalty alone makes them safe
        gram = blas.dsyrk(1.0, sample, trans=1) + np.diag(penalties / step)
        # A sample is worse conditioned than the whole, hence the margin.
        return _cholesky(gram)[1] > 100 * WORST_REFINABLE_ERROR


def _cholesky(gram: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the factor, and the relative error that a solution from it may have."""
    norm = lapack.dlange("1", gram)
    R, failed = lapack.dpotrf(gram)
    if failed or not 1 / LARGEST_NORM < norm < LARGEST_NORM:
        return R, np.inf
    return R, EPS / max(lapack.dpocon(R, norm)[0], EPS)


def _is_safe(error: float, tau: float) -> bool:
    """Tell whether the error can be refined away, and the cutoff would drop nothing."""
    # The 10 is a margin, as LAPACK only estimates the condition number.
    return error < WORST_REFINABLE_ERROR and 10 * tau < np.sqrt(EPS / error)


def _penalties(problem: LeastSquares) -> np.ndarray:
    return np.repeat([0.0, problem.alpha], [problem.fit_intercept, problem.n_hidden])
