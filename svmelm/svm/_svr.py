"""Support vector regression."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from .._checks import Seed, check_choice, check_number, warn
from ._base import DualMachine, Training, real_targets
from ._dual import Dual, linear_loss_dual, squared_loss_dual
from ._kernel import KernelChoice
from ._solvers.choose import SolverOptions, solve
from ._solvers.common import Solution, relative_gap

DUALS = {
    "epsilon_insensitive": linear_loss_dual,
    "squared_epsilon_insensitive": squared_loss_dual,
}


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
        "auto" gives LIBSVM a budget of iterations and then switches to the
        interior-point method. On many rows it first tries Newton steps on a smoothed
        loss, which are cheap when few support vectors are free.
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

    def __init__(
        self,
        *,
        kernel: KernelChoice = "rbf",
        C: float = 1.0,
        epsilon: float = 0.1,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        loss: str = "epsilon_insensitive",
        solver: str = "auto",
        tol: float = 1e-3,
        max_iter: int | None = None,
        n_components: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.epsilon = epsilon
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.loss = loss
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.n_components = n_components
        self.random_state = random_state

    def fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Fit to ``X`` of shape (n_samples, n_features) and ``y`` of (n_samples,).

        A row's weight multiplies its ``C``, so a whole number equals repeating the
        row. A sparse ``X`` is made dense.
        """
        # training holds K, and C for each point; options holds tol.
        training, y, options = self._prepare(X, y, sample_weight)
        # As sum(d) = 0, centring y changes only b. It reduces rounding error.
        median = np.median(y)

        make_dual = DUALS[self.loss]  # linear_loss_dual or squared_loss_dual
        dual = make_dual(y - median, training.C, float(self.epsilon))
        solution = solve(dual, training.K, options)  # until dual.violation <= tol
        b = dual.intercept(solution.d, solution.Kd)
        self._check_convergence(training, dual, solution, b)

        support, d = training.support_vectors(solution)  # the points with d != 0
        self._store_function(training, support, d, float(b + median))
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
        targets = real_targets(targets)[weights > 0]
        unit = _unit(targets - np.median(targets))
        options = self._options(unit, squared=DUALS[self.loss] is squared_loss_dual)
        _warn_if_inside_tube(targets, epsilon)
        return self._training(inputs, weights), targets, options

    def _check_convergence(
        self, training: Training, dual: Dual, solution: Solution, b: np.ndarray
    ) -> None:
        d, Kd, self.n_iter_, solver, _ = solution
        unit = _unit(dual.y)
        violation, gap = (
            dual.violation(d, Kd) / unit,
            relative_gap(dual, d, Kd, b, unit),
        )
        self._report(training.K, {solver}, float(violation), float(gap))


def _unit(centred: np.ndarray) -> float:
    """The unit of ``tol``: the span of small targets, outliers aside, and otherwise 1."""
    if not centred.any():
        return 1.0
    typical = np.median(np.abs(centred[centred != 0]))
    return float(min(1.0, np.ptp(centred), 100 * typical))


def _warn_if_inside_tube(targets: np.ndarray, epsilon: float) -> None:
    if epsilon > 0 and np.ptp(targets) <= 2 * epsilon:
        warn(
            f"epsilon={epsilon:g} covers the targets, which span only "
            f"{np.ptp(targets):g}, so the fit is a constant. Lower epsilon or "
            "scale the targets."
        )
