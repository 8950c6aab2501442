"""The loss with its corners rounded, so that Newton's method applies to the primal.

Subtracting ``(d_i - centre_i)^2 / (2 sigma_i)`` from the dual rounds each corner of the
loss over a width ``C_i / sigma_i``. Only the rows inside a corner give the primal any
curvature, and they are few. Moving ``centre`` to the solution and narrowing the corners
then removes the smoothing. This is the proximal point method.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import brentq

from .common import BoxedDual


class SmoothedLoss(NamedTuple):
    """Each field has an entry for each row."""

    centre: np.ndarray
    sigma: np.ndarray
    tube: np.ndarray  # sigma * epsilon
    d_min: np.ndarray
    d_max: np.ndarray

    @classmethod
    def of(cls, dual: BoxedDual, centre: np.ndarray, sigma: np.ndarray) -> Self:
        return cls(centre, sigma, sigma * dual.epsilon, dual.d_min, dual.d_max)

    def slope(self, residual: np.ndarray) -> np.ndarray:
        """The loss's derivative: the coefficients that these residuals call for."""
        u = self.centre + self.sigma * residual
        u -= np.minimum(np.maximum(u, -self.tube), self.tube)
        return np.minimum(np.maximum(u, self.d_min, out=u), self.d_max, out=u)

    def distortion(self, d: np.ndarray) -> float:
        """How far the smoothing lets a free row lie from the tube's edge."""
        return float((np.abs(d - self.centre) / self.sigma).max())

    def best_length(
        self, residual: np.ndarray, fall: np.ndarray, rise: float, curvature: float
    ) -> float:
        """Minimise along a step that lowers the residuals by ``fall``.

        ``rise`` and ``curvature`` are the derivatives of ``|w|^2 / 2`` along it.
        """
        before = self.slope(residual)
        rows = np.flatnonzero(before != self.slope(residual - fall))
        at_start = rise - before @ fall
        before, residual, fall = before[rows], residual[rows], fall[rows]
        changing = SmoothedLoss(*(field[rows] for field in self))

        def derivative(t: float) -> float:
            change = before - changing.slope(residual - t * fall)
            return at_start + t * curvature + change @ fall

        if at_start < 0 < derivative(1):
            return brentq(derivative, 0, 1, rtol=1e-3, disp=False)
        return 1.0
