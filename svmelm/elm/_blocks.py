"""The hidden matrix a block of rows at a time, so that memory does not grow with N."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache, reduce
from operator import iadd
from typing import NamedTuple

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from svmelm.elm._activations import ACTIVATIONS, NO_OVERFLOW
from svmelm.elm._hidden import hidden_matrix

Layer = tuple[np.ndarray, np.ndarray, str]  # weights, biases, activation

CACHE_ENTRIES = 2**16  # 512 kB, which stays in cache through the activation's passes
BLOCK_ENTRIES = 2**20  # 8 MB, enough for BLAS to run at full speed
MAX_WORKERS = 8  # each holds a block
WIDE_LAYER = 1024  # from here H'H dwarfs the activation, and is costly to hold twice
MANY_FEATURES = 100  # from here XW is worth BLAS's threads


class Rows(NamedTuple):
    """Training rows. X may be sparse, and Y has a column for each output."""

    X: np.ndarray
    Y: np.ndarray
    sample_weight: np.ndarray  # all positive


def block_slices(n_samples: int, layer: Layer) -> list[slice]:
    n_features, n_hidden = layer[0].shape
    size = max(BLOCK_ENTRIES // max(n_features, n_hidden), min(n_hidden, WIDE_LAYER))
    return [slice(start, start + size) for start in range(0, n_samples, size)]


def fill_hidden(H: np.ndarray, X: np.ndarray, layer: Layer) -> np.ndarray:
    """Write the hidden matrix into H, which is stored column by column."""
    if sparse.issparse(X):
        H[:] = hidden_matrix(X, *layer)
        return H
    weights, biases, activation = layer
    # A row of ones adds the biases without another pass over H.
    inputs = np.vstack([X.T, np.ones(len(X))])
    nodes = np.column_stack([weights.T, biases])
    # A few nodes at a time, unless reading the inputs again would cost more.
    size = max(len(inputs), CACHE_ENTRIES // len(X))
    with np.errstate(**NO_OVERFLOW):
        for start in range(0, len(nodes), size):
            some = slice(start, start + size)
            ACTIVATIONS[activation](np.matmul(nodes[some], inputs, out=H.T[some]))
    return H


class Blocks:
    """The matrix [1 H Y], or [H Y], in blocks that every pass computes afresh.

    Each row is multiplied by the square root of its sample weight.
    """

    def __init__(self, rows: Rows, layer: Layer, ones: bool) -> None:
        self.rows, self.layer, self.ones = rows, layer, int(ones)
        self.slices = block_slices(len(rows.Y), layer)

    def block(self, some: slice) -> np.ndarray:
        X, Y, sample_weight = (part[some] for part in self.rows)
        nodes = slice(self.ones, self.ones + len(self.layer[1]))
        block = np.empty((len(Y), nodes.stop + Y.shape[1]), order="F")
        block[:, : nodes.start], block[:, nodes.stop :] = 1.0, Y
        fill_hidden(block[:, nodes], X, self.layer)
        if (sample_weight != 1).any():
            block *= np.sqrt(sample_weight)[:, None]
        return block

    def __iter__(self) -> Iterator[np.ndarray]:
        for some in self.slices:
            with one_blas_thread(len(self.layer[0]) < MANY_FEATURES):
                block = self.block(some)
            yield block

    def total(self, term: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """Add up term(block) over the blocks, in order. Overflow gives inf or NaN."""

        def evaluate(some: slice) -> np.ndarray:
            with np.errstate(over="ignore", invalid="ignore"):
                return term(self.block(some))

        with np.errstate(over="ignore", invalid="ignore"):
            if (n_workers := self._n_workers()) == 1:
                return reduce(iadd, map(evaluate, self.slices))
            # BLAS threads would idle while NumPy evaluates the activation on one core,
            # so give each of their cores whole blocks instead.
            with one_blas_thread(), ThreadPoolExecutor(n_workers) as pool:
                return reduce(iadd, pool.map(evaluate, self.slices))

    def _n_workers(self) -> int:
        if len(self.slices) < MAX_WORKERS or self.layer[0].shape[1] > WIDE_LAYER:
            return 1
        allowed = min((pool["num_threads"] for pool in _blas().info()), default=1)
        return min(allowed, MAX_WORKERS)


def one_blas_thread(wanted: bool = True) -> AbstractContextManager:
    """Leave BLAS's threads asleep during a short step.

    NumPy and SciPy each bring a BLAS. Once woken, the threads of one spin for a while,
    and take the cores from the other.
    """
    return _blas().limit(limits=1 if wanted else None)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
