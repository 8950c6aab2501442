"""Newton's method on the smoothed loss for ``K = F F'``: fit ``y ~ F w + b`` directly.

Only rows inside a corner enter the r x r Newton matrix, and only those that enter or
leave a corner change it. So a step costs about ``N r + r^3 / 3``, where an
interior-point step costs ``N r^2``. Keeping ``w`` itself also avoids ``F' d``, whose
terms are of size ``C`` and cancel.
"""

import numpy as np
from scipy.linalg.blas import dsyrk

from .._kernel import row_blocks
from .._matrices import LowRank, cholesky
from . import least_squares
from .common import BoxedDual, Solution
from .smoothed import SmoothedLoss

MAX_ITER = 400


def solve(dual: BoxedDual, K: LowRank, tol: float, max_iter: int) -> Solution | None:
    """Solve the problem, or return None if the steps run out or break down."""
    F, (N, rank) = K.F, K.F.shape
    # The squared loss is smooth already: it is one corner, of width 1, that stays.
    stiffness = np.ones(N) / dual.ridge if dual.squared else dual.C
    w, b, centre = _least_squares_start(dual, K, stiffness)
    residual = dual.y - F @ w - b
    # The first corners should hold several rows for each unknown.
    width = max(np.median(np.abs(residual)) * np.clip(20 * rank / N, 0.1, 1), tol)
    width = 1.0 if dual.squared else width
    loss = SmoothedLoss.of(dual, np.zeros(N), stiffness / width)
    curvature = _Curvature(K, centre, stiffness)
    d = loss.slope(residual)
    free, force = dual.free(d), d @ F - w

    for n_iter in range(1, min(max_iter, MAX_ITER) + 1):
        try:
            d_w, d_b = curvature.step(free, width, force, d.sum())
        except np.linalg.LinAlgError:
            return None
        fall = F @ d_w + d_b
        d_d = -(free * loss.sigma) * fall
        if dual.feasible(end := d + d_d) and (
            dual.violation(end, dual.y - residual + fall) <= tol
        ):
            # Afresh, without the rounding error that updates pile up. A mismatch
            # between w and F' d adds half its square to the duality gap.
            Fw, mismatch = F @ (w + d_w), end @ F - w - d_w
            matched = mismatch @ mismatch <= tol * np.abs(end).max()
            if matched and dual.violation(end, Fw) <= tol:
                return Solution(end, Fw, n_iter, "newton", w + d_w)

        t = loss.best_length(residual, fall, w @ d_w, d_w @ d_w)
        w += t * d_w
        residual -= t * fall
        foreseen, d = d + t * d_d, loss.slope(residual)
        free = dual.free(d)

        if not dual.squared and fall.std() <= 0.3 * loss.distortion(d):
            # Narrow the corners. The next step assumes that the same rows stay free,
            # which follows the path of solutions better than asking the new loss.
            width = max(width / (4 if free.sum() > 8 * rank else 2), tol / 10)
            loss = SmoothedLoss.of(dual, d, stiffness / width)
            d = d + free * loss.sigma * (residual - dual.epsilon * np.sign(d))
            force = d @ F - w
            continue
        # The step foresaw d exactly, except in rows that entered or left a corner.
        surprise = d - foreseen
        rows = np.flatnonzero(np.abs(surprise) > 1e-9 * np.abs(d_d).max())
        if len(rows) > N / 20 or n_iter % 10 == 0:
            force = d @ F - w
        else:
            force = (1 - t) * force + surprise[rows] @ K.block(rows).F
    return None


def _least_squares_start(
    dual: BoxedDual, K: LowRank, stiffness: np.ndarray
) -> tuple[np.ndarray, float, np.ndarray]:
    """A ridge fit's ``w`` and ``b``, and the mean row of ``F``, from some of the rows."""
    N, rank = K.F.shape
    rows = np.arange(0, N, max(1, N // (6 * rank + 2000)))
    sample = K.block(rows) if len(rows) < N else K
    C = stiffness[rows] / (1.0 if dual.squared else dual.y.std() or 1.0)
    w, b = least_squares.solve_primal(sample, dual.y[rows], C, intercept=True)
    return w, b, sample.F.mean(axis=0)


class _Curvature:
    """The sum of ``stiffness_i a_i a_i'`` over free rows, with ``a_i = (F_i - centre, 1)``.

    Centring keeps the intercept apart from a wide kernel's nearly constant feature.
    """

    def __init__(self, K: LowRank, centre: np.ndarray, stiffness: np.ndarray) -> None:
        self.K, self.centre, self.stiffness = K, centre, stiffness
        self.sum = np.zeros((len(centre) + 1,) * 2, order="F")
        self.included = np.zeros(len(stiffness), dtype=bool)

    def step(
        self, free: np.ndarray, width: float, force: np.ndarray, total: float
    ) -> tuple[np.ndarray, float]:
        """The changes of ``w`` and ``b`` that cancel ``F' d - w`` and ``sum(d)``."""
        if np.count_nonzero(free != self.included) >= np.count_nonzero(free):
            self.sum[:], self.included = 0.0, np.zeros_like(free)
        self._add(np.flatnonzero(free & ~self.included), 1.0)
        self._add(np.flatnonzero(self.included & ~free), -1.0)
        self.included = free

        shift = width + 1e-14 * self.sum.diagonal()
        shift[-1] = 0.0 if free.any() else self.stiffness.mean()
        solve_linear = cholesky(self.sum.copy(order="F"), shift)
        x = width * solve_linear(np.append(force - total * self.centre, total))
        return x[:-1], x[-1] - self.centre @ x[:-1]

    def _add(self, rows: np.ndarray, sign: float) -> None:
        for part in row_blocks(len(rows), min(len(self.sum), 1024)):
            A = np.ones((len(rows[part]), len(self.sum)), order="F")
            np.subtract(self.K.block(rows[part]).F, self.centre, out=A[:, :-1])
            A *= np.sqrt(self.stiffness[rows[part], np.newaxis])
            dsyrk(sign, A, 1.0, self.sum, trans=True, lower=True, overwrite_c=True)
