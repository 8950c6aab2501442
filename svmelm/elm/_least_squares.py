"""The basic ELM's output weights, as the chapter "elm-least-squares" derives them."""

import numpy as np
import scipy.linalg


def minimum_norm(H: np.ndarray, y: np.ndarray, rcond: float) -> tuple[np.ndarray, int]:
    """Return beta = H^+ y = V Sigma^-1 U^T y, and the numerical rank of H.

    This is the shortest beta that minimises |H beta - y|. Singular values up to
    rcond * sigma_1 count as zero. y may have a column for each of several outputs.
    """
    U, sigma, Vt = svd(H)
    keep = sigma > rcond * sigma[0]
    inverse_Sigma = np.diag(1 / sigma[keep])  # a matrix, as y may be one
    beta = Vt[keep].T @ (inverse_Sigma @ (U[:, keep].T @ y))
    return beta, int(keep.sum())


def svd(A: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """NumPy's SVD or, in the rare case that it does not converge, SciPy's slower one."""
    try:
        return np.linalg.svd(A, full_matrices=False)
    except np.linalg.LinAlgError:
        return scipy.linalg.svd(A, full_matrices=False, lapack_driver="gesvd")
