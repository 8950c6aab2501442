"""SVR(solver="auto") against LIBSVM and scikit-learn-intelex, as C grows."""

import math
from functools import partial
from typing import Any

import numpy as np
from sklearn import svm
from sklearn.metrics.pairwise import rbf_kernel

from benchmarks import _problems
from benchmarks._measure import Runs, Settings, interleave, peer
from benchmarks._report import (
    COST_COLUMNS,
    Target,
    at_least,
    at_most,
    cost_cells,
    print_heading,
    print_table,
    print_targets,
)
from svmelm import SVR

PRICES = (1, 30, 1000)
GAMMA = EPSILON = 0.1
OURS, LIBSVM, INTELEX = "svmelm", "LIBSVM", "intelex"


def friedman(settings: Settings) -> None:
    solvers = {OURS: SVR, LIBSVM: svm.SVR}
    if intelex := peer("sklearnex.svm"):
        solvers[INTELEX] = partial(intelex.SVR, n_jobs=settings.threads)
    data = _problems.friedman(settings.rows(3000))
    by_price, targets = _race("Friedman 1", data, solvers, settings)
    total = {name: sum(runs[name].seconds for runs in by_price) for name in solvers}
    speed_ups = [
        at_least(
            f"Total speed-up over {name}",
            total.get(name, math.nan) / total[OURS],
            limit,
        )
        for name, limit in ((LIBSVM, 10), (INTELEX, 3))
    ]
    print_targets(speed_ups + targets)


def other(settings: Settings) -> None:
    for name, data in {
        "Abalone": _problems.table("abalone", settings.rows(2000)),
        "Concrete": _problems.table("concrete", settings.rows(800)),
        "SinC": _problems.sinc(settings.rows(1500)),
    }.items():
        print_targets(_race(name, data, {OURS: SVR, LIBSVM: svm.SVR}, settings)[1])


def _race(
    title: str, data: _problems.Split, solvers: dict[str, Any], settings: Settings
) -> tuple[list[dict[str, Runs]], list[Target]]:
    """Print the table of runs, and return them with the targets that hold at every C."""
    print_heading(f"SVR on {title}: N = {len(data.y):,}, gamma = epsilon = {GAMMA}")
    by_price, rows, shortfalls = [], [], []
    for C in PRICES:
        work = {
            name: partial(solver(C=C, gamma=GAMMA, epsilon=EPSILON).fit, data.X, data.y)
            for name, solver in solvers.items()
        }
        runs = interleave(dict(work), settings.rounds)
        by_price.append(runs)
        duals = {
            name: _dual_objective(each.result, data) for name, each in runs.items()
        }
        shortfalls.append(1 - duals[OURS] / max(duals.values()))
        for name, each in runs.items():
            label = f"{name} ({each.result.solver_})" if name == OURS else name
            error = data.rmse(each.result.predict(data.X_test))
            costs = cost_cells(each, runs[OURS])
            rows.append([C, label, *costs, error, f"{duals[name]:.9g}"])
    print_table(("C", "Solver", *COST_COLUMNS, "Test RMSE", "Dual objective"), rows)
    worst = max(
        runs[OURS].seconds / (2.5 * runs[LIBSVM].seconds + 0.05) for runs in by_price
    )
    return by_price, [
        at_most("Our time over (2.5 LIBSVM + 50 ms), worst C", worst, 1),
        at_most(
            "Relative shortfall from the best dual, worst C", max(shortfalls), 1e-6
        ),
    ]


def _dual_objective(model: Any, data: _problems.Split) -> float:
    d, support = np.ravel(model.dual_coef_), np.asarray(model.support_, dtype=int)
    K = rbf_kernel(data.X[support], gamma=GAMMA)
    return float(data.y[support] @ d - EPSILON * np.abs(d).sum() - d @ K @ d / 2)
