"""The choice of solver. It counts iterations, never seconds, so that results repeat."""

from typing import NamedTuple

import numpy as np

from .._dual import Dual
from .._kernel import fits_in_memory
from .._matrices import Dense, LowRank, Unformed
from . import interior_point, libsvm, newton, primal_newton, smo
from .common import BoxedDual, Solution

CLASSROOM_ROWS, MANY_ROWS = 250, 1000
CLASSROOM_STEPS = 1000  # about 30 ms, after which the interior point is the quicker


class SolverOptions(NamedTuple):
    solver: str
    tol: float
    max_iter: int | None
    unit: float = 1.0  # the size of the targets, if they are small
    plain: bool = False  # whether few rows get the methods of the chapter


def solve(dual: Dual, K: Unformed | LowRank, options: SolverOptions) -> Solution:
    """A small regression gets the two methods of the chapter "solving-the-dual"."""
    small = len(dual.y) <= CLASSROOM_ROWS and fits_in_memory(len(dual.y))
    if (
        small
        and options.plain
        and isinstance(K, Unformed)
        and not K.kernel.badly_scaled
    ):
        matrix = K.kernel.matrix(K.X)
        steps = min(options.max_iter or CLASSROOM_STEPS, CLASSROOM_STEPS)
        found = smo.solve(dual, matrix, options.tol, steps)
        if dual.violation(found.d, found.Kd) <= options.tol:
            return found
        return _interior_point(BoxedDual.of(dual), Dense(matrix), options)
    return _solve_quickly(BoxedDual.of(dual), K, options)


def _solve_quickly(
    dual: BoxedDual, K: Unformed | LowRank, options: SolverOptions
) -> Solution:
    """Run the solver that was asked for, or those that "auto" tries in turn."""
    solver, tol, N = options.solver, options.tol, len(dual.y)
    if isinstance(K, LowRank):
        found = _solve_low_rank(dual, K, options)
        return found if found.w.size else found._replace(w=found.d @ K.F)
    cap = _cap(K, N, options)
    if solver == "smo":
        return smo.solve(dual, K.formed().array, tol, cap)
    if solver == "interior-point" or dual.squared:
        return _interior_point(dual, K.formed(), options)
    if solver == "libsvm" or not fits_in_memory(N):
        return libsvm.solve(dual, K, tol, options.max_iter or 10 * cap)
    if K.kernel.badly_scaled:
        return _interior_point(dual, K.formed(), options)
    # A classifier needs few of its kernel's rows, which LIBSVM computes as it goes.
    # One matrix product for all of them is quicker only if there are many inputs.
    as_needed = libsvm.computes(K) and max(MANY_ROWS, 80 * K.X.shape[1]) < N
    lazily = as_needed and not dual.is_regression
    return _auto(dual, K if lazily else K.formed(), options, cap)


def libsvm_for_all_pairs(
    K: Unformed | LowRank, largest_pair: int, options: SolverOptions
) -> tuple[Dense | Unformed, int] | None:
    """The matrix and iterations with which LIBSVM first tries every pair of classes."""
    if isinstance(K, LowRank) or K.kernel.badly_scaled or largest_pair > MANY_ROWS:
        return None
    if options.solver not in ("auto", "libsvm"):
        return None
    budget = min(_cap(K, largest_pair, options), _libsvm_budget(largest_pair))
    N = len(K.X)
    if not libsvm.computes(K):
        return (K.formed(), budget) if fits_in_memory(N) else None
    # LIBSVM reads a large matrix slowly, and with many classes it reads little of it.
    if min(MANY_ROWS, 15 * largest_pair) >= N:
        return K.formed(), budget
    # With many inputs, a matrix product for each pair repays the separate calls.
    return (K, budget) if largest_pair * K.X.shape[1] < 50_000 else None


def _auto(
    dual: BoxedDual, K: Dense | Unformed, options: SolverOptions, cap: int
) -> Solution:
    """LIBSVM while it is quick, Newton steps on many rows, or the interior point."""
    tol, N = options.tol, len(dual.y)
    # In regression most rows are support vectors, so Newton steps beat LIBSVM at any C.
    newton_first = N > MANY_ROWS and dual.is_regression
    if newton_first and (found := newton.solve(dual, K.formed(), tol, cap)):
        return found
    found = libsvm.solve(dual, K, tol, min(cap, _libsvm_budget(N)))
    if tol < dual.violation(found.d, found.Kd) < 2 * tol:
        found = _polish(dual, K, found, tol, min(cap, 50))
    if dual.violation(found.d, found.Kd) <= tol:
        return found
    K = K.formed()
    newton_next = N > MANY_ROWS and not newton_first
    better = newton.solve(dual, K, tol, cap, found.d) if newton_next else None
    return better or _interior_point(dual, K, options)


def _polish(
    dual: BoxedDual, K: Dense | Unformed, rough: Solution, tol: float, max_iter: int
) -> Solution:
    """LIBSVM keeps K in single precision, so it may need a few more steps in double."""
    lower, upper = dual.limits(rough.d, rough.Kd)
    near = (rough.d != 0) | (lower > upper.min() - tol) | (upper < lower.max() + tol)
    part = Dual(dual.y[near], dual.d_min[near], dual.d_max[near], dual.epsilon)
    found = smo.solve(part, K.block(near).formed().array, tol, max_iter, rough.d[near])
    d = np.zeros(len(near))
    d[near] = found.d
    Kd = rough.Kd + K.times(d - rough.d)
    return Solution(d, Kd, rough.n_iter + found.n_iter, "smo")


def _interior_point(
    dual: BoxedDual, K: Dense | LowRank, options: SolverOptions
) -> Solution:
    tol, cap = options.tol, options.max_iter or interior_point.MAX_ITER
    found = interior_point.solve(dual, K, tol, cap)
    done = found.n_iter == cap or dual.violation(found.d, found.Kd) <= tol
    if done or isinstance(K, LowRank):
        return found
    # The path ended early: K is indefinite, or rounding error hides the active set.
    start = found.d if dual.objective(found.d, found.Kd) > 0 else None
    return smo.solve(dual, K.array, tol, 10_000 + 10 * len(dual.y), start)


def _solve_low_rank(dual: BoxedDual, K: LowRank, options: SolverOptions) -> Solution:
    N, rank = K.F.shape
    auto, cap = options.solver == "auto", options.max_iter or 1000 * (N + 100)
    if 2 * rank >= N:  # then F F' is about as small as F, and cheaper to factor
        if auto and not dual.squared:
            return _auto(dual, K.formed(), options, cap)
        return _interior_point(dual, K.formed(), options)
    if auto and (found := primal_newton.solve(dual, K, options.tol, cap)):
        return found
    return _interior_point(dual, K, options)


def _cap(K: Unformed, N: int, options: SolverOptions) -> int:
    # More iterations cannot rescue a badly scaled kernel, so it gets few.
    return options.max_iter or (10 if K.kernel.badly_scaled else 1000) * (N + 100)


def _libsvm_budget(N: int) -> int:
    """LIBSVM iterations that cost a little less than the solve that would follow."""
    return 1000 + N**2 // 150
