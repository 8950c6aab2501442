"""Kernel functions: each maps two sets of points to the matrix of k(x, z)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from svmelm._checks import check_finite, check_integer, check_number

__all__ = ["linear", "polynomial", "rbf"]


def linear(X: ArrayLike, Z: ArrayLike) -> np.ndarray:
    """The linear kernel, ``k(x, z) = x . z``.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_features)
    Z : array-like of shape (n_columns, n_features)

    Returns
    -------
    ndarray of shape (n_rows, n_columns)

    Examples
    --------
    >>> from svmelm.kernels import linear
    >>> linear([[1, 2]], [[3, 4], [0, 1]])
    array([[11.,  2.]])
    """
    X, Z = _as_points(X, Z)
    return X @ Z.T


def polynomial(
    X: ArrayLike,
    Z: ArrayLike,
    *,
    degree: int = 3,
    gamma: float = 1.0,
    coef0: float = 0.0,
) -> np.ndarray:
    """The polynomial kernel, ``k(x, z) = (gamma x . z + coef0) ** degree``.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_features)
    Z : array-like of shape (n_columns, n_features)
    degree : int, default=3
        Zero or more.
    gamma : float, default=1.0
        Zero or more.
    coef0 : float, default=0.0
        Zero keeps only the monomials of exactly this degree.

    Returns
    -------
    ndarray of shape (n_rows, n_columns)

    Examples
    --------
    >>> from svmelm.kernels import polynomial
    >>> polynomial([[1, 2]], [[3, 4], [0, 1]], degree=2, coef0=1)
    array([[144.,   9.]])
    """
    check_number("gamma", _plain(gamma), zero_allowed=True)
    check_integer("degree", _plain(degree), least=0)
    check_number("coef0", _plain(coef0), signed=True)
    K = linear(X, Z)
    K *= gamma
    K += coef0
    K **= degree
    return K


def rbf(X: ArrayLike, Z: ArrayLike, *, gamma: float = 1.0) -> np.ndarray:
    """The Gaussian kernel, ``k(x, z) = exp(-gamma |x - z| ** 2)``.

    It stays accurate for inputs far from the origin, such as timestamps.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_features)
    Z : array-like of shape (n_columns, n_features)
    gamma : float, default=1.0
        Zero or more. The larger it is, the narrower the kernel.

    Returns
    -------
    ndarray of shape (n_rows, n_columns)

    Examples
    --------
    >>> from svmelm.kernels import rbf
    >>> rbf([[0.0]], [[0.0], [1.0]], gamma=1.0).round(3)
    array([[1.   , 0.368]])
    """
    check_number("gamma", _plain(gamma), zero_allowed=True)
    X, Z = _as_points(X, Z)
    return gaussians_at(Z, gamma)(X)


def gaussians_at(Z: np.ndarray, gamma: float) -> Callable[[np.ndarray], np.ndarray]:
    """``rbf(X, Z)`` as a function of ``X``, unchecked, with the work on ``Z`` done once."""
    centre = Z.mean(axis=0)
    V = np.sqrt(gamma) * (Z - centre)
    vv = np.einsum("ij,ij->i", V, V)
    right = np.column_stack([V, np.ones(len(V)), vv]).T

    def values(X: np.ndarray) -> np.ndarray:
        # 2 u.v - |u|^2 - |v|^2 is one quick matrix product. Its terms would cancel if
        # the points lay many kernel widths from their centre.
        if vv.max() < 1e4:
            U = np.sqrt(gamma) * (X - centre)
            uu = np.einsum("ij,ij->i", U, U)
            exponent = np.column_stack([2 * U, -uu, -np.ones(len(U))]) @ right
            exponent[exponent > 0] = 0.0
        else:
            exponent = cdist(X, Z, "sqeuclidean")
            exponent *= -gamma
        return np.exp(exponent, out=exponent)

    return values


def _plain(value: float) -> object:
    """Optimisers give a number as an array of one, and grids a whole one as a float."""
    number = np.squeeze(value).tolist()
    whole = isinstance(number, int | float) and float(number).is_integer()
    return int(number) if whole else number


def _as_points(X: ArrayLike, Z: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    X = check_finite("X", X, ndim=2, layout=" with a row for each point")
    Z = check_finite("Z", Z, ndim=2, layout=" with a row for each point")
    if X.shape[1] != Z.shape[1]:
        raise ValueError(f"X has {X.shape[1]} columns but Z has {Z.shape[1]}.")
    return X, Z
