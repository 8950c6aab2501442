"""Support vector regression."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from .._checks import Seed, check_choice, check_number, warn
from ._base import DualMachine, Training
from ._dual import Dual, linear_loss_dual, squared_loss_dual
from ._kernel import KernelChoice
from ._solvers.choose import SolverOptions, solve
from ._solvers.common import Solution, relative_gap

DUALS = {
    "epsilon_insensitive": linear_loss_dual,
    "squared_epsilon_insensitive": squared_loss_dual,
}


@dataclass(eq=False, repr=False, kw_only=True)
class SVR(RegressorMixin, DualMachine):
    """Support vector regression.

    Minimises ``|w|^2 / 2 + C * sum(slack)``, where a row's slack is the distance by
    which its target lies outside a tube of half-width ``epsilon`` around the fit.

    Parameters
    ----------
    kernel : {"linear", "poly", "rbf", "precomputed"} or callable, default="rbf"
        A callable maps two matrices of rows to their kernel matrix. With
        "precomputed", ``X`` holds the kernel between its rows and the training rows.
    C : float, default=1.0
        Weight of the training error against ``|w|^2 / 2``.
    epsilon : float, default=0.1
        Half-width of the tube, in the target's units.
    gamma : float, "scale" or "auto", default="scale"
        Parameter of "rbf" and "poly". As in scikit-learn, "scale" is
        ``1 / (n_features * X.var())`` and "auto" is ``1 / n_features``.
    degree : int, default=3
        Degree of "poly".
    coef0 : float, default=0.0
        Constant term of "poly".
    loss : {"epsilon_insensitive", "squared_epsilon_insensitive"}
        The first is the default. The second charges ``C * sum(slack ** 2)``.
    solver : {"auto", "smo", "interior-point", "libsvm"}, default="auto"
        "libsvm" is quick at small ``C`` but cannot fit the squared loss. "smo" is the
        same method in NumPy. The cost of "interior-point" hardly depends on ``C``.
        "auto" gives SMO a budget of iterations and then switches to the interior-point
        method. Above 250 rows, and in a classifier, its SMO is LIBSVM's. On many rows
        it first tries Newton steps on a smoothed loss, which are cheap when few support
        vectors are free.
    tol : float, default=1e-3
        Largest violation of the KKT conditions, in the target's units. For targets
        that span less than 1, outliers aside, it is a fraction of their span.
    max_iter : int or None, default=None
        Cap on the iterations of each solver that is tried. None is a finite cap that
        grows with the number of rows. Stopping early raises a
        ``ConvergenceWarning`` that gives the duality gap.
    n_components : int or None, default=None
        None is the exact machine. An integer fits on a Nystrom approximation of at
        most that rank: time and memory are linear in the rows, and a prediction costs
        that many kernel values. ``solver`` must be "auto" or "interior-point".
    random_state : int, Generator, RandomState or None, default=None
        Draws the approximation's pivots.

    Attributes
    ----------
    support_ : ndarray of shape (n_support,)
        Indices of the training rows whose coefficient is not zero. With
        ``n_components`` the fit is a sum over the pivots, and these are the pivots.
    support_vectors_ : ndarray of shape (n_support, n_features)
        Those rows; empty for a precomputed kernel.
    dual_coef_ : ndarray of shape (1, n_support)
        Their coefficients. In the exact machine they are positive where the target
        lies above the fit.
    intercept_ : ndarray of shape (1,)
    duality_gap_ : float
        ``(primal - dual) / max(1, |primal|)``, which bounds the distance of the
        objective from its minimum. For small targets their squared span replaces the
        1. With ``n_components`` it is the gap of the approximate problem.
    solver_ : str
        The solver that finished the fit: "libsvm", "smo", "interior-point" or, under
        "auto" only, "newton".
    n_iter_ : int
        Its iterations.
    rank_ : int or None
        The rank used: ``n_components``, or the kernel matrix's numerical rank if that
        is less. None for the exact machine.
    kernel_error_ : float
        The mean diagonal of the kernel matrix minus its approximation.

    Notes
    -----
    The kernel matrix may take up to twice scikit-learn's ``working_memory`` setting:
    2 GiB, or 16,384 rows, by default. Beyond that "auto" leaves the whole fit to
    LIBSVM, which computes rows as it needs them, and our own solvers refuse.
    ``n_components`` is the way to more rows.

    Examples
    --------
    The flattest line that passes within 0.5 of three points:

    >>> from svmelm import SVR
    >>> model = SVR(kernel="linear", C=10, epsilon=0.5).fit([[0], [1], [2]], [0, 1, 2])
    >>> model.predict([[0], [2]]).round(3)
    array([0.5, 1.5])
    >>> model.support_.tolist()
    [0, 2]
    """

    kernel: KernelChoice = "rbf"
    C: float = 1.0
    epsilon: float = 0.1
    gamma: float | str = "scale"
    degree: int = 3
    coef0: float = 0.0
    loss: str = "epsilon_insensitive"
    solver: str = "auto"
    tol: float = 1e-3
    max_iter: int | None = None
    n_components: int | None = None
    random_state: Seed = None

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit to ``X`` of shape (n_samples, n_features) and ``y`` of (n_samples,).

        A row's weight multiplies its ``C``, so a whole number equals repeating the
        row. A sparse ``X`` is made dense.
        """
        training, y, options = self._prepare(X, y, sample_weight)  # all the checks
        median = np.median(y)  # as sum(d) = 0, centring y changes only b and rounding

        # Step 1: the dual problem, from linear_loss_dual or squared_loss_dual.
        dual = DUALS[self.loss](y - median, training.C, float(self.epsilon))
        # Step 2: form K, and find the d that meets the KKT conditions to within tol.
        solution = solve(dual, training.K, options)
        # Step 3: the intercept, from the free support vectors.
        b = dual.intercept(solution.d, solution.Kd)
        # Step 4: keep the support vectors. At low rank the pivots take their place.
        support, d = np.flatnonzero(solution.d), solution.d[solution.d != 0]
        if training.nystrom:
            support, d = training.nystrom.expansion(solution.w)

        self._check_convergence(training, dual, solution, b, options.unit)
        self._store(training, support, d, b + median)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """``f(x) = sum_i d_i k(x_i, x) + b`` at each row of ``X``; shape (n_samples,)."""
        return self._evaluate(X)

    def _prepare(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Training, np.ndarray, SolverOptions]:
        """Check the arguments, and convert them for the solver."""
        epsilon = check_number("epsilon", self.epsilon, zero_allowed=True)
        check_choice("loss", self.loss, DUALS)
        inputs, targets, weights = self._validate(X, y, sample_weight)
        y = targets[weights > 0]
        options = self._options(y - np.median(y), DUALS[self.loss] is squared_loss_dual)
        if epsilon > 0 and np.ptp(y) <= 2 * epsilon:
            warn(
                f"epsilon={epsilon:g} covers the targets, which span only "
                f"{np.ptp(y):g}, so the fit is a constant. Lower epsilon or "
                "scale the targets."
            )
        return self._training(inputs, weights), y, options

    def _check_convergence(
        self, training: Training, dual: Dual, found: Solution, b: Any, unit: float
    ) -> None:
        d, Kd, self.n_iter_, solver, _ = found
        violation, gap = dual.violation(d, Kd), relative_gap(dual, d, Kd, b, unit)
        self._report(training.K, {solver}, float(violation / unit), float(gap))
