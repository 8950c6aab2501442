"""The one set of argument checks, as each room meets it."""

import numpy as np
import pytest

from svmelm import LSSVR, SVC, SVR, ELMRegressor, compare
from svmelm.datasets import make_friedman, make_sinc
from svmelm.kernels import polynomial, rbf
from svmelm.vc import rank_experiment

X, y = make_sinc(40, noise=0.1, rng=0)


@pytest.mark.parametrize("seed", [-1, "7", 1.5])
@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda seed: make_sinc(3, rng=seed), "rng"),
        (lambda seed: make_friedman(3, rng=seed), "rng"),
        (lambda seed: compare(X, y, rng=seed), "rng"),
        (lambda seed: rank_experiment(n_hidden=2, n_features=1, rng=seed), "rng"),
        (lambda seed: ELMRegressor(random_state=seed).fit(X, y), "random_state"),
        (lambda seed: SVR(n_components=5, random_state=seed).fit(X, y), "random_state"),
    ],
)
def test_a_bad_seed_is_named(call, name, seed):
    with pytest.raises(ValueError, match=f"^{name} must"):
        call(seed)


@pytest.mark.parametrize(
    "options", [{"coef0": "a"}, {"coef0": np.inf}, {"degree": 1.5}, {"gamma": -1}]
)
def test_a_kernel_and_an_estimator_refuse_alike(options):
    with pytest.raises(ValueError, match=next(iter(options))) as by_kernel:
        polynomial(X, X, **options)
    with pytest.raises(ValueError, match=next(iter(options))) as by_estimator:
        SVR(kernel="poly", **options).fit(X, y)
    assert str(by_kernel.value) == str(by_estimator.value)


def test_kernels_take_the_numbers_that_optimisers_and_grids_give():
    assert (rbf(X, X, gamma=np.array([0.5])) == rbf(X, X, gamma=0.5)).all()
    given = polynomial(X, X, degree=np.float64(2), coef0=np.array([1.0]))
    assert (given == polynomial(X, X, degree=2, coef0=1)).all()


def indefinite(A, B):
    return np.tanh(A @ B.T - 1)


@pytest.mark.parametrize(
    ("model", "inputs", "targets"),
    [
        (SVR(epsilon=5), X, y),
        (SVR(C=100, solver="smo", max_iter=1), X, y),
        (SVR(kernel="linear"), 1e5 * X, y),
        (SVC(), np.hstack([X, 1e4 * X]), y > 0.1),
        (LSSVR(kernel=indefinite, C=1e-3), X, y),
        (ELMRegressor(random_state=0), 1e3 * X, y),
    ],
)
def test_a_warning_points_at_the_users_line(model, inputs, targets):
    with pytest.warns(UserWarning, match=".") as caught:
        model.fit(inputs, targets)
    assert {warning.filename for warning in caught} == {__file__}
