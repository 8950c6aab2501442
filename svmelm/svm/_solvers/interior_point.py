"""Mehrotra's (1992) predictor-corrector method, rounded to the exact active set."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from .._matrices import ROUNDOFF, Dense, LinearSolver, LowRank, solve_balanced
from .common import BoxedDual, Solution

MAX_ITER = 100


class Iterate(NamedTuple):
    """A point inside the box, with a guess at which bounds it is heading for."""

    d: np.ndarray
    gap: float  # complementarity, relative to the objective
    to_zero: np.ndarray  # a flag for each multiplier
    to_C: np.ndarray


def solve(dual: BoxedDual, K: Dense | LowRank, tol: float, max_iter: int) -> Solution:
    """Follow the central path until an iterate rounds to a solution, or the path ends."""
    d = np.zeros(len(dual.y))
    if dual.violation(d, d) <= 0:
        return Solution(d, d, 0, "interior-point")

    n_iter, rounded, best = 0, None, -np.inf
    for iterate in islice(central_path(dual, K), max_iter):
        n_iter, d = n_iter + 1, iterate.d
        if iterate.gap < 1e-4 and (guess := _round(dual, K, iterate)) is not None:
            Kd = K.times(guess)
            if dual.violation(guess, Kd) <= tol:
                return Solution(guess, Kd, n_iter, "interior-point")
            # Rounding error can spoil the end of the path, so the last may not be best.
            if (objective := float(dual.objective(guess, Kd))) >= best:
                rounded, best = guess, objective
    if n_iter < max_iter and rounded is not None:
        d = rounded
    return Solution(d, K.times(d), n_iter, "interior-point")


def central_path(dual: BoxedDual, K: Dense | LowRank) -> Iterator[Iterate]:
    """Newton steps on the KKT conditions, while floating point allows progress.

    ``room`` stacks the multipliers ``z`` on ``C - z``, and ``slack`` stacks ``lambda``
    on ``xi``. All stay positive as the products ``room * slack`` fall to zero together.
    """
    signs = dual.signs
    # Start near the middle of the box, at a point that satisfies sum(d) = 0.
    share = np.average((signs < 0).mean(axis=0), weights=dual.C)
    z = dual.C * np.where(signs > 0, share, 1 - share)
    room = np.stack([z, dual.C - z])
    d = (signs * z).sum(axis=0)
    Kd = K.times(d) + dual.ridge * d
    b = (dual.y - Kd).mean()
    slack = np.full(room.shape, np.abs(dual.y - Kd - b).mean() + dual.epsilon or 1.0)

    while True:
        excess = signs * (dual.y - Kd - b) - dual.epsilon
        try:
            step_towards = _newton_step(dual, K, room, slack, excess, -d.sum())
        except np.linalg.LinAlgError:
            yield Iterate(d, np.inf, signs == 0, signs == 0)
            return

        # The predictor aims at tau = 0. How far it gets sets the real tau.
        mean_product = np.vdot(room, slack) / room.size
        d_room, d_slack, _, t = step_towards(np.zeros(room.shape))
        to_zero, to_C = d_room < -room / 2
        reached = np.vdot(room + t * d_room, slack + t * d_slack) / room.size
        tau = mean_product * (reached / mean_product) ** 3
        d_room, d_slack, d_b, t = step_towards(tau - t * d_room * d_slack)

        t *= 0.995
        room, slack, b = room + t * d_room, slack + t * d_slack, b + t * d_b
        d = (signs * room[0]).sum(axis=0).clip(dual.d_min, dual.d_max)
        Kd = K.times(d) + dual.ridge * d
        size = abs(d @ Kd) + np.abs(d) @ slack.sum(axis=(0, 1))
        gap = np.vdot(room, slack) / (size or ROUNDOFF)
        yield Iterate(d, gap, to_zero, to_C)
        if not gap > ROUNDOFF:
            return


def _newton_step(
    dual: BoxedDual,
    K: Dense | LowRank,
    room: np.ndarray,
    slack: np.ndarray,
    excess: np.ndarray,
    shortfall: float,
) -> Callable[[np.ndarray], tuple[np.ndarray, np.ndarray, float, float]]:
    """Factor the Newton system once; return the step as a function of its aim, ``tau``.

    Eliminating the slacks and then the multipliers leaves N equations in the change
    of ``d``, with matrix ``K + diag(theta)``, and one for ``sum(d)``.
    """
    ratio = slack / room
    g = 1 / (ratio[0] + ratio[1])
    signed_g = dual.signs * g
    theta = 1 / g.sum(axis=0)
    solve_linear = K.factor(theta + dual.ridge)
    per_intercept = solve_linear(np.ones(len(theta)))

    def step(tau: np.ndarray) -> tuple[np.ndarray, np.ndarray, float, float]:
        barrier = tau / room
        q = barrier[0] - barrier[1] + excess
        rhs = theta * (signed_g * q).sum(axis=0)
        d_d = solve_linear(rhs)
        d_b = (d_d.sum() - shortfall) / per_intercept.sum()
        d_d -= d_b * per_intercept
        d_z = g * q - signed_g * (rhs - theta * d_d)
        d_room = np.array([d_z, -d_z])
        d_slack = barrier - slack - ratio * d_room
        # The longest step, up to a whole one, that keeps everything positive.
        t = -1 / min((d_room / room).min(), (d_slack / slack).min(), -1.0)
        return d_room, d_slack, d_b, t

    return step


def _round(dual: BoxedDual, K: Dense | LowRank, iterate: Iterate) -> np.ndarray | None:
    """Put coefficients on their bounds and solve the KKT equations for the rest.

    Returns None if that gives no feasible point.
    """
    free = ~(iterate.to_zero | iterate.to_C).all(axis=0)
    d = np.where(free, iterate.d, dual.C * (dual.signs * iterate.to_C).sum(axis=0))
    side = np.sign(d)
    # A free coefficient keeps its sign, unless epsilon = 0 makes signs irrelevant.
    lower = np.where((side >= 0) & (dual.epsilon > 0), 0.0, dual.d_min)
    upper = np.where((side <= 0) & (dual.epsilon > 0), 0.0, dual.d_max)

    for _ in range(3):
        rows = np.flatnonzero(free)
        if rows.size == 0:
            return d if dual.feasible(d) else None
        off_edge = (dual.y - K.times(d) - dual.ridge * d - dual.epsilon * side)[rows]
        ridge = np.broadcast_to(dual.ridge, d.shape)[rows]
        try:
            solve_linear = _factor_block(K.block(rows), ridge)
        except np.linalg.LinAlgError:
            return None
        d[rows] += solve_balanced(solve_linear, off_edge - off_edge.mean(), -d.sum())[0]

        # A coefficient within rounding error of a bound belongs on it.
        margin = 1e-12 * np.abs(d).max()
        low, high = free & (d <= lower + margin), free & (d >= upper - margin)
        if not (low | high).any():
            return d if dual.feasible(d) else None
        d = np.where(low, lower, np.where(high, upper, d))
        free &= ~(low | high)
    return None


def _factor_block(block: Dense | LowRank, ridge: np.ndarray) -> LinearSolver:
    if isinstance(block, LowRank):
        if len(ridge) > 2 * block.F.shape[1] + 500:
            return block.factor(
                ridge if ridge.any() else ridge + 1e-9 * (block.F**2).sum()
            )
        block = block.formed()
    # The intercept absorbs a constant added to the block. Without one, a linear
    # kernel's block is singular even when the equations have a single solution.
    block.array[...] += np.abs(block.array.diagonal()).mean() or 1.0
    return block.factor(ridge)
