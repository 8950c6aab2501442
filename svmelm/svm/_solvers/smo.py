"""Sequential minimal optimisation, with Fan, Chen and Lin's (2005) choice of pair."""

import numpy as np

from .._dual import Dual
from .common import Solution


@np.errstate(over="ignore")  # enormous targets give infinite gains, which still rank
def solve(
    dual: Dual,
    K: np.ndarray,
    tol: float,
    max_iter: int,
    start: np.ndarray | None = None,
) -> Solution:
    """Raise one coefficient and lower another by as much, so that ``sum(d)`` stays 0."""
    d = np.zeros(len(K)) if start is None else start.copy()
    Kd = K @ d
    diagonal = K.diagonal() + dual.ridge
    # Along a flat or convex line the best step is the longest that the box allows.
    least_curvature = 1e-12 * (np.abs(diagonal).max() or 1.0)

    for n_iter in range(max_iter + 1):
        # The limits on b are also D's slopes. Raise the coefficient that gains most, and
        # lower the partner with which D, a parabola along the step, rises highest.
        lower, upper = dual.limits(d, Kd)
        highest = lower.max()
        if highest - upper.min() <= tol or n_iter == max_iter:
            break
        # A step leaves its pair tied. The first wins, or rounding would choose the path.
        i = (lower >= highest - 1e-6 * tol).argmax()
        slope = np.maximum(lower[i] - upper, 0)
        curvature = np.maximum(diagonal[i] + diagonal - 2 * K[i], least_curvature)
        gain = slope * slope / curvature
        j = (gain >= (1 - 1e-6) * gain.max()).argmax()

        # A step also stops at zero, where |d| changes its slope.
        ceiling = 0.0 if d[i] < 0 else dual.d_max[i]
        floor = 0.0 if d[j] > 0 else dual.d_min[j]
        room_i, room_j = ceiling - d[i], d[j] - floor
        step = min(slope[j] / curvature[j], room_i, room_j)
        # Land on a bound exactly: a rounding error away would count as free.
        reach = step * (1 + 1e-12)
        d[i] = ceiling if room_i <= reach else d[i] + step
        d[j] = floor if room_j <= reach else d[j] - step
        Kd += step * (K[i] - K[j])

    return Solution(d, K @ d, n_iter, "smo")
