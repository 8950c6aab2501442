"""The one place that chooses a route to the output weights, by the shape of H."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from svmelm.elm import _fast
from svmelm.elm._blocks import Blocks, Layer, Rows
from svmelm.elm._hidden import hidden_matrix
from svmelm.elm._least_squares import minimum_norm
from svmelm.elm._ridge import LeastSquares, ridge

SMALL = 4096  # entries of H, up to which its SVD takes about a millisecond

Method = Callable[..., tuple[np.ndarray, int]]


class OutputLayer(NamedTuple):
    beta: np.ndarray  # (n_hidden, n_outputs)
    intercept: np.ndarray  # (n_outputs,)
    rank: int
    summary: Rows | np.ndarray  # for partial_fit: the rows if few, or their triangle


def solve(
    rows: Rows, layer: Layer, problem: LeastSquares, more_to_come: bool = False
) -> OutputLayer:
    """Fit the output layer to the inputs `rows.X` and the targets `rows.Y`."""
    N, L = len(rows.Y), problem.n_hidden
    small = N * L <= SMALL or N == 1
    basic = problem.alpha == 0 and not problem.fit_intercept

    if small and basic and (rows.sample_weight == 1).all():  # the chapter's method
        H = hidden_matrix(rows.X, *layer)
        beta, rank = minimum_norm(H, rows.Y, rcond=problem.tau)
        return OutputLayer(beta, np.zeros(beta.shape[1]), rank, rows)

    # The rest serves a penalty, an intercept, weighted rows or a large H.
    if small:
        return _from_whole_matrix(rows, layer, problem, ridge)
    if N - problem.fit_intercept < L:  # more unknowns than equations
        return _from_whole_matrix(rows, layer, problem, _fast.solve_wide)
    blocks = Blocks(rows, layer, problem.fit_intercept)
    # The normal equations are quickest, but a stream needs QR's more accurate triangle.
    if not more_to_come and (found := _fast.by_normal_equations(blocks, problem)):
        coef, triangle = found
        intercept = coef[0] if problem.fit_intercept else np.zeros(coef.shape[1])
        return OutputLayer(coef[-L:], intercept, L, triangle)
    empty = _fast.empty_triangle(rows.Y.shape[1], problem)
    return _from_triangle(_fast.absorb(empty, blocks), problem)


def solve_again(
    earlier: Rows | np.ndarray, rows: Rows, layer: Layer, problem: LeastSquares
) -> OutputLayer:
    """Add rows to an `earlier` fit's summary, for `partial_fit`."""
    if isinstance(earlier, Rows):
        return solve(_joined(earlier, rows), layer, problem, more_to_come=True)
    blocks = Blocks(rows, layer, problem.fit_intercept)
    return _from_triangle(_fast.absorb(earlier, blocks), problem)


def _from_whole_matrix(
    rows: Rows, layer: Layer, problem: LeastSquares, method: Method
) -> OutputLayer:
    root = np.sqrt(rows.sample_weight)
    H, Y = root[:, None] * hidden_matrix(rows.X, *layer), root[:, None] * rows.Y
    h_mean, y_mean = np.zeros(H.shape[1]), np.zeros(Y.shape[1])
    if problem.fit_intercept:
        (H, h_mean), (Y, y_mean) = _centred(H, root), _centred(Y, root)
    floor = problem.floor(linalg.norm(root) * linalg.norm(h_mean))
    beta, rank = method(H, Y, problem.tau, problem.alpha, floor)
    return OutputLayer(beta, y_mean - h_mean @ beta, rank, rows)


def _from_triangle(triangle: np.ndarray, problem: LeastSquares) -> OutputLayer:
    first = int(problem.fit_intercept)
    nodes = slice(first, first + problem.n_hidden)
    outputs = slice(nodes.stop, None)
    # Reflecting the ones into the first row has centred all the other rows.
    means = triangle[0] / triangle[0, 0] if first else np.zeros(len(triangle))
    floor = problem.floor(abs(triangle[0, 0]) * linalg.norm(means[nodes]))
    R, Z = triangle[nodes, nodes], triangle[nodes, outputs]
    beta, rank = _fast.solve_triangular(R, Z, problem.tau, floor)
    return OutputLayer(beta, means[outputs] - means[nodes] @ beta, rank, triangle)


def _centred(A: np.ndarray, root: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return weighted rows with their mean taken out, and that mean.

    Centring makes N rows dependent. A reflection leaves N - 1 with the same products.
    """
    length = linalg.norm(root)
    mean = (root / length) @ A / length
    shift = (A[0] + length * mean) / (root[0] + length)
    return A[1:] - root[1:, None] * shift, mean


def _joined(first: Rows, second: Rows) -> Rows:
    inputs = [first.X, second.X]
    if any(map(sparse.issparse, inputs)):
        X = sparse.vstack([sparse.csr_array(part) for part in inputs], format="csr")
    else:
        X = np.vstack(inputs)
    weights = np.concatenate([first.sample_weight, second.sample_weight])
    return Rows(X, np.vstack([first.Y, second.Y]), weights)
