"""A proved lower bound on the rank of the exact hidden matrix.

A ball is a midpoint and a radius that is guaranteed to hold the true value, rounding
included. So a determinant or a pivot whose ball excludes zero is not zero. A ball that
holds zero proves nothing either way.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat
from numpy.typing import ArrayLike, NDArray

from svmelm._checks import check_choice, check_finite, check_integer, check_memory

FIRST_BITS = 64
MAX_BITS = 4096


def _step(t: Any) -> Any:
    # A comparison of balls is true only if it holds for every number in them.
    if t > 0:
        return arb(1)
    return arb(0) if t <= 0 else arb(0).union(arb(1))


BALL_ACTIVATIONS: dict[str, Callable[[Any], Any]] = {
    "sigmoid": lambda t: 1 / (1 + (-t).exp()),
    "tanh": lambda t: t.tanh(),
    "sine": lambda t: t.sin(),
    "relu": lambda t: t * _step(t),
    "step": _step,
    "square": lambda t: t * t,
}


@dataclass(frozen=True)
class RankCertificate:
    """What :func:`certify_rank` proved.

    Attributes
    ----------
    rank : int
        A proved lower bound on the rank of the exact hidden matrix.
    bits : int
        The working precision of the proof.
    """

    rank: int
    bits: int


def certify_rank(
    X: ArrayLike,
    weights: ArrayLike,
    biases: ArrayLike,
    *,
    activation: str = "sigmoid",
    max_bits: int = MAX_BITS,
) -> RankCertificate:
    """Prove a lower bound on the rank of ``H = g(X @ weights + biases)``.

    The float64 values given are taken as exact, and H itself is evaluated in ball
    arithmetic. The precision starts at 64 bits and doubles until H is proved to have
    full rank or `max_bits` is reached. A lower result means "no more was proved", not
    "singular". ReLU, step and square give rational entries, and once those fit the
    precision the rank returned is the exact one.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
    weights : array-like of shape (n_features, n_hidden)
    biases : array-like of shape (n_hidden,)
    activation : {"sigmoid", "tanh", "sine", "relu", "step", "square"}, default="sigmoid"
    max_bits : int, default=4096
        The cap on the precision, at least 53.

    Returns
    -------
    RankCertificate
        The bound as ``rank`` and the precision used as ``bits``.

    Raises
    ------
    MemoryError
        Before trying a precision whose balls would not fit in memory.

    Notes
    -----
    The precision is a global setting of python-flint. It is restored on return, but
    parallel calls belong in separate processes, not threads.

    Examples
    --------
    >>> certify_rank([[0.0], [0.5], [1.0]], [[1.0, -0.5, 0.25]], [0.1, 0.2, 0.3])
    RankCertificate(rank=3, bits=64)

    Three nodes that share a weight span only the sine and the cosine of it:

    >>> certify_rank([[0], [1], [2]], [[1, 1, 1]], [1, 2, 3], activation="sine")
    RankCertificate(rank=2, bits=4096)
    """
    X = check_finite("X", X, ndim=2)
    weights = check_finite("weights", weights, ndim=2)
    biases = check_finite("biases", biases, ndim=1)
    if weights.shape != (X.shape[1], biases.size):
        raise ValueError(
            f"weights must have shape {(X.shape[1], biases.size)}, a row per column of "
            f"X and a column per bias, got {weights.shape}."
        )
    check_choice("activation", activation, BALL_ACTIVATIONS)
    max_bits = check_integer("max_bits", max_bits, least=53)

    n_samples, (n_features, n_hidden) = len(X), weights.shape
    bits = min(FIRST_BITS, max_bits)
    check_proof_fits(n_samples, n_features, n_hidden, bits)
    inputs = arb_mat(np.column_stack([X, np.ones(len(X))]).tolist())
    layer = arb_mat(np.vstack([weights, biases]).tolist())
    activate = np.frompyfunc(BALL_ACTIVATIONS[activation], 1, 1)
    full = min(n_samples, n_hidden)
    while True:
        with ctx.workprec(bits):
            H = activate(np.array((inputs * layer).tolist(), dtype=object))
            if _excludes_zero(arb_mat(H[:full, :full].tolist()).det()):
                return RankCertificate(full, bits)
            if all(entry.is_exact() for entry in H.flat):
                return RankCertificate(_exact_rank(H), bits)
            if bits == max_bits:
                return RankCertificate(_count_pivots(H), bits)
        bits = min(2 * bits, max_bits)
        check_proof_fits(n_samples, n_features, n_hidden, bits)


def check_proof_fits(
    n_samples: int, n_features: int, n_hidden: int, bits: int = FIRST_BITS
) -> None:
    """Refuse in time, because FLINT aborts the interpreter when memory runs out."""
    # Eight-byte words for each ball, with the copies that a step holds.
    words = (80 + bits / 16) * n_samples * n_hidden
    words += 25 * (n_samples + n_hidden) * n_features
    what = f"A proof for {n_samples:,} points and {n_hidden:,} nodes at {bits:,} bits"
    check_memory(words, what, "Use fewer points, nodes, inputs or bits.")


def _excludes_zero(ball: Any) -> bool:
    return bool(ball > 0 or ball < 0)


def _exact_rank(H: NDArray[Any]) -> int:
    """The rank of a matrix of balls of radius zero, in rational arithmetic."""
    parts = (entry.man_exp() for entry in H.flat)
    entries = [mantissa * fmpq(2) ** int(exponent) for mantissa, exponent in parts]
    return int(fmpq_mat(len(H), H.shape[1], entries).rank())


def _count_pivots(H: NDArray[Any]) -> int:
    """Eliminate with complete pivoting for as long as some entry is certainly not zero."""
    least_size = np.frompyfunc(arb.abs_lower, 1, 1)
    rank = 0
    while H.size:
        row, column = divmod(int(least_size(H).argmax()), H.shape[1])
        pivot = H[row, column]
        if not _excludes_zero(pivot):
            break
        multipliers = np.delete(H[:, column], row) / pivot
        pivot_row = np.delete(H[row], column)
        H = np.delete(np.delete(H, row, axis=0), column, axis=1)
        H -= np.outer(multipliers, pivot_row)
        rank += 1
    return rank
