"""At a classroom's sizes, a default fit runs its chapter's steps and little else."""

import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.preprocessing import scale

import svmelm
from svmelm import SVR, ELMRegressor
from svmelm.datasets import make_friedman, make_sinc
from svmelm.study._contenders import CONTENDERS

PACKAGE = Path(svmelm.__file__).parent
ELM_STEPS = [
    "_hidden.draw_layer",
    "_hidden.hidden_matrix",
    "_least_squares.minimum_norm",
]
SVR_STEPS = ["_dual.linear_loss_dual", "smo.solve", "_dual.Dual.intercept"]


def functions_called(model, X, y):
    called = {}

    def record(frame, event, _):
        path = Path(frame.f_code.co_filename)
        if event == "call" and path.is_relative_to(PACKAGE):
            called[f"{path.stem}.{frame.f_code.co_qualname}"] = None

    sys.setprofile(record)
    try:
        model.fit(X, y)
    finally:
        sys.setprofile(None)
    return list(called)


@pytest.mark.parametrize("n_rows", [50, 250])
@pytest.mark.parametrize("make", [make_sinc, make_friedman])
@pytest.mark.parametrize(
    ("model", "steps", "most"),
    [
        (ELMRegressor(random_state=0), ELM_STEPS, 20),
        (ELMRegressor(100, fit_intercept=False, random_state=0), ELM_STEPS, 20),
        (SVR(), SVR_STEPS, 30),
    ],
)
def test_a_small_fit_runs_the_chapters_steps(model, steps, most, make, n_rows):
    X, y = make(n_rows, noise=0.1, rng=0)
    called = functions_called(model, scale(X), y)
    assert [name for name in called if name in steps] == steps
    assert len(called) <= most, called


@pytest.mark.parametrize("seed", range(10))
def test_another_processors_rounding_does_not_move_a_small_svr(seed):
    X, y = make_sinc(100, noise=0.1, rng=seed)
    rounded = X * (1 + 1e-15 * np.random.default_rng(seed).normal(size=X.shape))
    fits = [SVR().fit(inputs, y).predict(X) for inputs in (X, rounded)]
    np.testing.assert_allclose(*fits, atol=1e-8)


@pytest.mark.parametrize(
    ("name", "settings", "slow"),
    [("svm", {}, "smo.solve"), ("elm", {"n_hidden": 25}, ELM_STEPS[-1])],
)
def test_a_comparison_times_each_machines_quickest_route(name, settings, slow):
    X, y = make_friedman(200, noise=1, rng=0)
    model = CONTENDERS[name]("regression", None).build(settings, seed=0)
    assert slow not in functions_called(model, scale(X), scale(y))
