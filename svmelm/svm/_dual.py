"""The dual problem, as the chapter "svr-dual" derives it."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Dual:
    """Maximise ``D(d)``, subject to ``sum(d) = 0`` and ``d_min <= d <= d_max``.

    The methods take the product ``Kd = K @ d``, so that ``K`` need not be stored.
    Read ``axis=-1`` as "over the points". It lets many classes' problems be stacked.
    """

    y: np.ndarray
    d_min: np.ndarray  # -C for each point, if the loss is linear
    d_max: np.ndarray  # +C
    epsilon: float = 0.0
    squared: bool = False  # the squared loss, not the linear one
    ridge: np.ndarray | float = 0.0  # the squared loss adds 1 / (2C) to K's diagonal

    def objective(self, d: np.ndarray, Kd: np.ndarray) -> np.ndarray:
        """``D(d) = y.d - epsilon sum|d_i| - d.(K + ridge I) d / 2``."""
        quadratic = d * (Kd + self.ridge * d) / 2
        return (self.y * d - self.epsilon * np.abs(d) - quadratic).sum(axis=-1)

    def primal(self, d: np.ndarray, Kd: np.ndarray, b: np.ndarray) -> np.ndarray:
        """``P(w, b) = |w|^2 / 2 + sum(loss)``, where ``|w|^2 = d.Kd``."""
        r = self.y - Kd - b
        xi, xi_star = np.maximum(r - self.epsilon, 0), np.maximum(-r - self.epsilon, 0)
        if self.squared:
            C = 1 / (2 * self.ridge)
            loss = C * (xi**2 + xi_star**2)
        else:
            # A bound on d is the cost of a unit of slack. In a classifier one is 0.
            C_above, C_below = self.d_max, -self.d_min
            loss = C_above * xi + C_below * xi_star
        return (d * Kd / 2 + loss).sum(axis=-1)

    def limits(self, d: np.ndarray, Kd: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The KKT conditions, as ``lower <= b <= upper`` for each point."""
        u = self.y - Kd - self.ridge * d  # y - (K + ridge I) d
        lower = np.where(d >= 0, u - self.epsilon, u + self.epsilon)
        upper = np.where(d > 0, u - self.epsilon, u + self.epsilon)
        lower[d >= self.d_max] = -np.inf
        upper[d <= self.d_min] = np.inf
        return lower, upper

    def violation(self, d: np.ndarray, Kd: np.ndarray) -> np.ndarray:
        """Positive if no ``b`` meets all the limits, and so ``d`` is not optimal."""
        lower, upper = self.limits(d, Kd)
        return lower.max(axis=-1) - upper.min(axis=-1)

    def free(self, d: np.ndarray) -> np.ndarray:
        """Which points are free support vectors."""
        return (d != 0) & (self.d_min < d) & (d < self.d_max)

    def intercept(self, d: np.ndarray, Kd: np.ndarray) -> np.ndarray:
        """The ``b`` that the free vectors give, or else the interval's midpoint."""
        lower, upper = self.limits(d, Kd)
        midpoint = (lower.max(axis=-1) + upper.min(axis=-1)) / 2
        # At a free vector lower = upper = b. Solvers stop a little early, so average.
        free = self.free(d)
        n_free = free.sum(axis=-1)
        mean = lower.sum(axis=-1, where=free) / np.maximum(n_free, 1)  # never 0 / 0
        return np.where(n_free > 0, mean, midpoint)


def linear_loss_dual(y: np.ndarray, C: np.ndarray, epsilon: float) -> Dual:
    return Dual(y, -C, C, epsilon)


def squared_loss_dual(y: np.ndarray, C: np.ndarray, epsilon: float) -> Dual:
    no_bound = np.full(len(y), np.inf)
    return Dual(y, -no_bound, no_bound, epsilon, squared=True, ridge=1 / (2 * C))


def hinge_loss_dual(y: np.ndarray, C: np.ndarray) -> Dual:
    """The classifier, whose labels are +1 and -1: ``0 <= y_i d_i <= C``."""
    return Dual(y, np.where(y < 0, -C, 0.0), np.where(y > 0, C, 0.0))
