"""The four ELM benchmarks."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import linalg
from scipy.special import expit
from sklearn.base import clone
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from benchmarks._measure import Runs, Settings, interleave, peer
from benchmarks._problems import Split, friedman
from benchmarks._report import (
    COST_COLUMNS,
    at_least,
    at_most,
    cost_cells,
    print_heading,
    print_table,
    print_targets,
)
from svmelm import ELMRegressor, ELMRegressorCV
from svmelm.elm._hidden import draw_layer

ALPHA = 1e-3
OURS = "svmelm"

# Every contender that can take a hidden layer gets this one, which is ours at seed 0.
WEIGHTS, BIASES = draw_layer(10, 500, 1.0, 0)

Predictor = Callable[[np.ndarray], np.ndarray]


def hidden(X: np.ndarray, width: int = 500, scale: float = 1.0) -> np.ndarray:
    return expit(X @ (scale * WEIGHTS[:, :width]) + scale * BIASES[:width])


def ridge(settings: Settings) -> None:
    data = friedman(settings.rows(100_000))
    print_heading(f"Ridge ELM: N = {len(data.y):,}, L = 500, alpha = {ALPHA}")

    def with_hpelm() -> Predictor:
        model = hpelm.ELM(data.X.shape[1], 1, norm=ALPHA)
        # Its sigmoid is 1 / (1 + exp(+z)).
        model.add_neurons(500, "sigm", W=-WEIGHTS, B=-BIASES)
        model.train(data.X, data.y[:, None], "r")
        return model.predict

    on_hidden = Ridge(ALPHA, fit_intercept=False, copy_X=False)
    pipeline = make_pipeline(FunctionTransformer(hidden), on_hidden)
    peers: dict[str, Callable[[], Predictor]] = {
        "scikit-learn `Ridge` on H": _fitter(pipeline, data)
    }
    if hpelm := peer("hpelm"):
        peers["hpelm"] = with_hpelm
    if skelm := peer("skelm"):
        # Its default, tanh, as well, in case NumPy's tanh is quicker than SciPy's expit.
        for ufunc in ("sigm", "tanh"):
            model = skelm.ELMRegressor(
                ALPHA, n_neurons=500, ufunc=ufunc, random_state=0
            )
            peers[f"scikit-elm, {ufunc}"] = _fitter(model, data)

    H = hidden(data.X)
    ours = _fitter(
        ELMRegressor(500, alpha=ALPHA, fit_intercept=False, random_state=0), data
    )
    floor = "H'H alone"
    runs = interleave({OURS: ours, floor: lambda: H.T @ H, **peers}, settings.rounds)
    _print_runs(runs, data)
    if skelm:
        print(
            "scikit-elm draws its own layer, without biases: compare only its cost.\n"
        )
    fastest_peer = min(runs[name].over(runs[OURS]) for name in peers)
    print_targets(
        [
            at_most("Our time over that of H'H", runs[OURS].over(runs[floor]), 1.5),
            at_least("Speed-up over the fastest peer", fastest_peer, 1.5),
        ]
    )


def basic(settings: Settings) -> None:
    targets = []
    for kind, n_samples, scale in (("Well", 100_000, 1.0), ("Ill", 20_000, 0.1)):
        data = friedman(settings.rows(n_samples))
        print_heading(
            f"Basic ELM, {kind.lower()}-conditioned: N = {len(data.y):,}, L = 500, "
            f"weight scale {scale:g}"
        )
        model = ELMRegressor(
            500, weight_scale=scale, fit_intercept=False, random_state=0
        )
        form = partial(hidden, data.X, scale=scale)
        lstsq = partial(_with_lstsq, form(), data.y, scale)
        name, forming = "`scipy.linalg.lstsq`, H given", "forming H"
        work = {OURS: _fitter(model, data), name: lstsq, forming: form}
        runs = interleave(work, settings.rounds)
        _print_runs(runs, data)
        gap = abs(runs[OURS].result(data.X_test) - runs[name].result(data.X_test)).max()
        speed_up = runs[name].over(runs[OURS])
        if kind == "Well":
            targets.append(at_least("Well-conditioned, speed-up", speed_up, 2))
        else:
            share = 1 / (speed_up + runs[forming].over(runs[OURS]))
            what = "Ill-conditioned, our time over that of forming H and `lstsq`"
            targets.append(at_most(what, share, 1.25))
        targets.append(
            at_most(f"{kind}-conditioned, largest gap in prediction", gap, 1e-6)
        )
    print_targets(targets)


def cv(settings: Settings) -> None:
    data = friedman(settings.rows(4000))
    widths = [settings.rows(width) for width in range(20, 401, 20)]
    alphas = np.logspace(-6, 3, 10).tolist()
    print_heading(
        f"Choosing among 20 widths up to {widths[-1]} and 10 alphas: N = {len(data.y):,}"
    )

    def best_width(search: Any) -> Predictor:
        H = hidden(data.X, widths[-1])
        fits = (clone(search).fit(H[:, :width], data.y) for width in widths)
        best = max(fits, key=lambda fit: fit.best_score_)
        return lambda X: best.predict(hidden(X, best.n_features_in_))

    grid_search = GridSearchCV(
        Ridge(fit_intercept=False), {"alpha": alphas}, scoring="neg_mean_squared_error"
    )
    per_width, five_fold = "a `RidgeCV` per width", "five-fold `GridSearchCV`"
    work = {
        OURS: _fitter(
            ELMRegressorCV(
                widths,
                alphas=alphas,
                weight_scale=1.0,
                fit_intercept=False,
                random_state=0,
            ),
            data,
        ),
        per_width: partial(best_width, RidgeCV(alphas, fit_intercept=False)),
        five_fold: partial(best_width, grid_search),
    }
    runs = interleave(work, settings.rounds)
    _print_runs(runs, data)
    print_targets(
        at_least(f"Speed-up over {name}", runs[name].over(runs[OURS]), limit)
        for name, limit in ((per_width, 3), (five_fold, 25))
    )


def million(settings: Settings) -> None:
    data = friedman(settings.rows(1_000_000))
    print_heading("Basic ELM, fit and predict on every row: L = 200")

    def fit_and_predict(n_samples: int) -> Predictor:
        model = ELMRegressor(200, fit_intercept=False, random_state=0)
        model.fit(data.X[:n_samples], data.y[:n_samples]).predict(data.X[:n_samples])
        return model.predict

    sizes = [len(data.y), len(data.y) // 2, len(data.y) // 10]
    work = {f"N = {size:,}": partial(fit_and_predict, size) for size in sizes}
    runs = interleave(dict(work), settings.rounds)
    _print_runs(runs, data)
    largest, _, smallest = runs.values()
    exponent = math.log10(largest.over(smallest))
    print_targets(
        [
            at_most("Exponent of N in the time, 1 if linear", exponent, 1.1),
            at_most("MB beyond the data", largest.megabytes, 200),
        ]
    )


def _fitter(model: Any, data: Split) -> Callable[[], Predictor]:
    return lambda: model.fit(data.X, data.y).predict


def _with_lstsq(H: np.ndarray, y: np.ndarray, scale: float) -> Predictor:
    coef = linalg.lstsq(H, y, cond=np.finfo(float).eps * max(H.shape))[0]
    return lambda X: hidden(X, scale=scale) @ coef


def _print_runs(runs: dict[str, Runs], data: Split) -> None:
    first = next(iter(runs.values()))
    rows = [
        [
            name,
            *cost_cells(each, first),
            data.rmse(each.result(data.X_test)) if callable(each.result) else "",
        ]
        for name, each in runs.items()
    ]
    print_table(("Work", *COST_COLUMNS, "Test RMSE"), rows)
