"""What every solver is given, what it returns, and how near the optimum that is."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from .._dual import Dual


@dataclass(frozen=True)
class BoxedDual(Dual):
    """A dual problem whose bounds are all finite."""

    @classmethod
    def of(cls, dual: Dual) -> Self:
        if not dual.squared:
            return cls(dual.y, dual.d_min, dual.d_max, dual.epsilon)
        # At the optimum, point i adds d_i^2 / (4 C_i) to P, and P is at most its value
        # at f = 0, sum(C y^2). That bounds |d_i|. A box twice that size is never reached.
        C = 1 / (2 * np.asarray(dual.ridge))
        bound = 4 * np.sqrt(C) * np.sqrt(C @ dual.y**2 or 1.0)
        return cls(dual.y, -bound, bound, dual.epsilon, dual.squared, dual.ridge)

    @cached_property
    def C(self) -> np.ndarray:
        """The bound on each point's multipliers."""
        return np.maximum(self.d_max, -self.d_min)

    @cached_property
    def is_regression(self) -> bool:
        """Whether points have two multipliers, ``mu`` and ``nu``, and not just one."""
        return bool((self.d_min < 0).all())

    @cached_property
    def signs(self) -> np.ndarray:
        """Each multiplier's sign in ``d``, of shape (2, N), or (1, N) for a classifier."""
        if self.is_regression:
            return np.repeat([[1.0], [-1.0]], len(self.y), axis=1)
        return self.y[np.newaxis]

    def feasible(self, d: np.ndarray) -> bool:
        in_box = ((self.d_min <= d) & (d <= self.d_max)).all()
        return bool(in_box and abs(d.sum()) <= 1e-12 * np.abs(d).sum())


class Solution(NamedTuple):
    """Feasible coefficients ``d`` and the product ``K @ d``."""

    d: np.ndarray
    Kd: np.ndarray
    n_iter: int
    solver: str
    w: np.ndarray = np.empty(0)  # F' d, if K = F F'


def relative_gap(
    dual: Dual, d: np.ndarray, Kd: np.ndarray, b: np.ndarray, unit: float = 1.0
) -> np.ndarray:
    """The duality gap as a fraction of ``P``, for targets whose size is ``unit``."""
    primal = dual.primal(d, Kd, b[..., np.newaxis])
    return (primal - dual.objective(d, Kd)) / np.maximum(unit**2, np.abs(primal))
