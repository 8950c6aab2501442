"""The timing experiments behind the chapter on cost. They want an idle machine.

In a race every machine gets ten settings: its winner in the study, and nine that give up
accuracy for speed. Its time is that of its quickest fit whose test error is within 5% of the
lowest that any machine reached on that draw. The median of three draws is reported.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn import svm
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV

from svmelm._tables import read_stored
from svmelm.elm import ELMRegressor, ELMRegressorCV
from svmelm.study._stored.load import RESULTS
from svmelm.study._stored.plan import REPEATS, Entry, large_tables, stored_settings
from svmelm.study._stored.problems import LARGE, PROBLEMS
from svmelm.study._stored.resume import TABLE_FORMAT, Job, digest
from svmelm.study._trial import Record, measure_machine

Fit = tuple[str, int, Record]  # the machine, its rows and its settings

LIBSVM_CAP = 200_000  # iterations; a tuned fit on 4,000 rows could take many minutes
QUICK_FIT_SECONDS = 0.05  # a quicker fit is timed three times, and the best is kept
# The contender that builds each machine, if it has another name.
BUILT_BY = {"libsvm": "svm", "low-rank-svm": "svm", "low-rank-lssvr": "kernel-ridge"}
WINNERS = ("svm", "kernel-ridge", "narrow-elm", "wide-elm", "ridge-elm")
# An exact SVM is quicker at a smaller C, which a narrower kernel makes up for, and with
# fewer support vectors: (steps down in C, factor on the tube, divisor of the rows).
SVM_LADDER = [
    *((k, 1, 1) for k in (0, 1, 2, 4)),
    *((k, wider, 1) for k, wider in [(0, 2), (2, 2), (2, 4), (4, 4)]),
    *((k, 1, 2) for k in (0, 2)),
]
# The others: (divisor of the rank or width, factor on the scale, divisor of the rows).
LADDER = [
    *((fewer, 1.0, 1) for fewer in (1, 2, 4, 8, 16, 32)),
    *((fewer, 0.5, 1) for fewer in (4, 16)),
    *((fewer, 1.0, 2) for fewer in (2, 8)),
]


def load_timings() -> pd.DataFrame:
    """Open the stored timings: a row per fit, in processor seconds on one thread.

    The `experiment` is "frontier" (the races: each winner of the study at 4,000 rows, whose
    `setting` is 0, and nine cheaper settings), "fixed" (one setting, growing N), "width"
    (one N, growing L) or "search" (one grid, by cross-validation and by leave-one-out).
    The `machine` "libsvm" is scikit-learn's SVM and "svm" is our exact one; "low-rank-svm"
    and "low-rank-lssvr" have `n_components`. `n_rows` counts the rows that a fit used.
    Where `converged` is false, the solver was stopped at a cap.

    Examples
    --------
    >>> sorted(load_timings().query("experiment == 'fixed'")["machine"].unique())
    ['elm', 'libsvm', 'low-rank-svm', 'svm']
    """
    return read_stored(RESULTS / "timings.csv", TABLE_FORMAT)


def jobs() -> Iterator[Job]:
    generator = Entry(PROBLEMS["friedman1"], "svm", 0)
    for experiment, fits in _scaling():
        key = digest(generator.seed, experiment, fits, QUICK_FIT_SECONDS)
        run = partial(time_fits, experiment, generator, fits)
        yield Job("timings.csv", key, len(fits), run)
    for repeat in range(REPEATS[LARGE]):
        for problem in large_tables():
            needs = tuple(Entry(problem, m, repeat).job((LARGE,)) for m in WINNERS)
            key = digest([job.key for job in needs], SVM_LADDER, LADDER, LIBSVM_CAP)
            run = partial(_race, Entry(problem, "svm", repeat))
            yield Job("timings.csv", key, 5 * len(LADDER), run, needs)


def time_fits(experiment: str, entry: Entry, fits: list[Fit]) -> list[Record]:
    """Time some fits to one draw of the data."""
    records, splits = [], {n_rows: entry.split(n_rows) for _, n_rows, _ in fits}
    for machine, n_rows, settings in fits:
        model = _model(machine, settings, entry, capped=experiment == "frontier")
        runs = [measure_machine(model, splits[n_rows])]
        if runs[0]["fit_seconds"] < QUICK_FIT_SECONDS:
            runs += [measure_machine(model, splits[n_rows]) for _ in range(2)]
        record: Record = {"experiment": experiment, "data": entry.problem.label}
        record |= {"n_train": n_rows, "n_rows": n_rows, "repeat": entry.repeat}
        record |= {"machine": machine} | min(runs, key=lambda run: run["fit_seconds"])
        if hasattr(model, "n_iter_"):
            record["n_iter"] = np.sum(model.n_iter_)
            record["solver"] = getattr(model, "solver_", "libsvm")
        scalars = {k: v for k, v in settings.items() if np.isscalar(v)}
        records.append(record | {f"param_{k}": v for k, v in scalars.items()})
    return records


def _model(machine: str, settings: Record, entry: Entry, capped: bool) -> BaseEstimator:
    settings = dict(settings)
    paper: Record = {"fit_intercept": False, "random_state": entry.seed}
    if machine == "libsvm":
        # The cache holds the whole kernel matrix, as our exact solver's memory does.
        kind = svm.SVR if entry.problem.task == "regression" else svm.SVC
        return kind(**settings, cache_size=1000, max_iter=LIBSVM_CAP if capped else -1)
    if machine == "three folds":
        grid = {name: settings.pop(name) for name in ("n_hidden", "alpha")}
        model = ELMRegressor(**settings, **paper)
        return GridSearchCV(model, grid, cv=3, scoring="neg_mean_squared_error")
    if machine == "leave-one-out":
        widths, alphas = settings.pop("n_hidden"), settings.pop("alpha")
        return ELMRegressorCV(widths, alphas=alphas, **settings, **paper)
    builder = Entry(entry.problem, BUILT_BY.get(machine, machine), entry.repeat)
    return builder.learner.build(settings, entry.seed)


def _scaling() -> Iterator[tuple[str, list[Fit]]]:
    settings = {"C": 30.0, "gamma": 0.025, "epsilon": 0.125}
    machines: dict[str, Record] = {
        "libsvm": settings,
        "svm": settings,
        "low-rank-svm": settings | {"n_components": 256},
        "elm": {"n_hidden": 256},
    }
    for size in (625, 1250, 2500, 5000, 10_000):
        yield "fixed", [(machine, size, given) for machine, given in machines.items()]
    yield "width", [("elm", 10_000, {"n_hidden": 2**power}) for power in range(4, 12)]
    grid = {
        "n_hidden": list(range(40, 401, 40)),
        "alpha": [10.0**k for k in range(-7, 3)],
        "weight_scale": 0.25,
    }
    yield "search", [("three folds", 3000, grid), ("leave-one-out", 3000, grid)]


def _race(entry: Entry, *winners: list[Record]) -> list[Record]:
    exact, kernel, narrow, wide, ridge = (stored_settings(rows[0]) for rows in winners)
    basic = [_layer(narrow, *step) for step in LADDER]
    if winners[3][0]["validation_error"] < winners[2][0]["validation_error"]:
        width = wide["n_hidden"]  # a wide layer must keep two nodes a row
        wider = [_layer(wide, *step) for step in [(1, 1.0, 1), (2, 1.0, 2)]]
        basic = [
            *wider,
            _layer(wide, width / (2 * LARGE), 1.0, 1),
            *basic[:4],
            *basic[6:9],
        ]
    ladders = {
        "libsvm": [_tube(exact, *step) for step in SVM_LADDER],
        "svm": [_tube(exact, *step) for step in SVM_LADDER],
        "low-rank-lssvr": [_factor(kernel, *step) for step in LADDER],
        "elm": basic,
        "ridge-elm": [_layer(ridge, *step) for step in LADDER],
    }
    fits = [(machine, *fit) for machine, ladder in ladders.items() for fit in ladder]
    return [
        record | {"n_train": LARGE, "setting": position % len(LADDER)}
        for position, record in enumerate(time_fits("frontier", entry, fits))
    ]


def _tube(winner: Record, steps: int, wider: int, part: int) -> tuple[int, Record]:
    found = winner | {"C": winner["C"] / 4**steps}
    found["gamma"] *= 2 ** (steps / 2)
    if "epsilon" in winner:
        found["epsilon"] *= wider
    else:  # a classifier has no tube, but a wider kernel also needs fewer support vectors
        found |= {"gamma": found["gamma"] / wider, "C": found["C"] * wider}
    return LARGE // part, found


def _factor(
    winner: Record, fewer: float, scale: float, part: int
) -> tuple[int, Record]:
    # Half the full rank costs as much as the exact machine, so the ladder skips it.
    rank = {} if fewer == 1 else {"n_components": round(LARGE / 2 / fewer)}
    wider = {"gamma": winner["gamma"] * scale, "C": winner["C"] / scale**2}
    return LARGE // part, winner | wider | rank


def _layer(winner: Record, fewer: float, scale: float, part: int) -> tuple[int, Record]:
    found = winner | {"n_hidden": max(2, round(winner["n_hidden"] / fewer))}
    found["weight_scale"] *= scale
    if "alpha" in winner:
        found["alpha"] *= scale**4 / fewer
    return LARGE // part, found
