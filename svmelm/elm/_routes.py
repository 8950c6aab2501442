"""From the layer to the output weights: the chapter's way, or a faster one if H is large."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from svmelm.elm import _fast
from svmelm.elm._blocks import Blocks, Layer, Rows
from svmelm.elm._hidden import hidden_matrix
from svmelm.elm._least_squares import minimum_norm
from svmelm.elm._ridge import DEFAULT_RCOND, LeastSquares, ridge

TINY = 4096  # up to so many entries of H, its SVD is as quick as any route
CLASSROOM = 250  # up to so many rows and nodes, it takes a hundredth of a second


class OutputLayer(NamedTuple):
    beta: np.ndarray  # (n_hidden, n_outputs)
    intercept: np.ndarray  # (n_outputs,), less the problem's offset
    rank: int
    triangle: np.ndarray | None = None  # all that `partial_fit` needs of many rows


def is_small(rows: Rows, problem: LeastSquares) -> bool:
    N, L = len(rows.Y), problem.n_hidden
    return N * L <= TINY or N == 1 or (max(N, L) <= CLASSROOM and not problem.timed)


def output_weights(H: np.ndarray, rows: Rows, problem: LeastSquares) -> OutputLayer:
    """Least squares on H, with the rows' weights and with any intercept or penalty."""
    L, alpha, fit_intercept, tau, offset, _ = problem
    root = np.sqrt(rows.sample_weight)
    H, Y = root[:, None] * H, root[:, None] * (rows.Y - offset)
    h_mean, y_mean, length = np.zeros(L), np.zeros(Y.shape[1]), linalg.norm(root)
    if fit_intercept:
        # Centring makes N rows dependent. A reflection leaves N - 1 with equal products.
        h_mean, y_mean = (root / length) @ H / length, (root / length) @ Y / length
        H = H[1:] - root[1:, None] * ((H[0] + length * h_mean) / (root[0] + length))
        Y = Y[1:] - root[1:, None] * ((Y[0] + length * y_mean) / (root[0] + length))
    # Centring shrinks H, but leaves the rounding noise of the part that it took away.
    floor = min(tau, DEFAULT_RCOND) * length * linalg.norm(h_mean)

    if not is_small(rows, problem):  # many nodes, and fewer rows
        beta, rank = _fast.solve_wide(H, Y, tau, alpha, floor)
    elif alpha == 0 and (size := linalg.norm(H.ravel())) > floor:
        beta, rank = minimum_norm(H, Y, np.hypot(tau, floor / size))  # H^+ y
    else:
        beta, rank = ridge(H, Y, tau, alpha, floor)
    return OutputLayer(beta, y_mean - h_mean @ beta, rank)


def solve(
    rows: Rows, layer: Layer, problem: LeastSquares, more_to_come: bool = False
) -> OutputLayer:
    """The output weights at any size. A tall H is never formed whole."""
    L, first = problem.n_hidden, int(problem.fit_intercept)
    if is_small(rows, problem) or len(rows.Y) - first < L:
        return output_weights(hidden_matrix(rows.X, *layer), rows, problem)
    # The normal equations are quickest, but a stream needs QR's more accurate triangle.
    blocks = _blocks(rows, layer, problem)
    if not more_to_come and (found := _fast.by_normal_equations(blocks, problem)):
        coef, triangle = found
        intercept = coef[0] if first else np.zeros(coef.shape[1])
        return OutputLayer(coef[first:], intercept, L, triangle)
    empty = _fast.empty_triangle(rows.Y.shape[1], problem)
    return solve_again(empty, rows, layer, problem)


def solve_again(
    triangle: np.ndarray, rows: Rows, layer: Layer, problem: LeastSquares
) -> OutputLayer:
    """Add rows to those that the `triangle` stands for, and solve."""
    triangle = _fast.absorb(triangle, _blocks(rows, layer, problem))
    first = int(problem.fit_intercept)
    nodes = slice(first, first + problem.n_hidden)
    outputs = slice(nodes.stop, None)
    # Reflecting the ones into the first row has centred all the other rows.
    means = triangle[0] / triangle[0, 0] if first else np.zeros(len(triangle))
    taken_away = abs(triangle[0, 0]) * linalg.norm(means[nodes])
    floor = min(problem.tau, DEFAULT_RCOND) * taken_away
    R, Z = triangle[nodes, nodes], triangle[nodes, outputs]
    beta, rank = _fast.solve_triangular(R, Z, problem.tau, floor)
    return OutputLayer(beta, means[outputs] - means[nodes] @ beta, rank, triangle)


def _blocks(rows: Rows, layer: Layer, problem: LeastSquares) -> Blocks:
    shifted = rows._replace(Y=rows.Y - problem.offset)
    return Blocks(shifted, layer, problem.fit_intercept)
