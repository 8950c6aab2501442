"""Optimality, judged from a fitted model's public attributes alone."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_friedman1
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel

from svmelm import LSSVR, SVC, SVR
from svmelm.svm._solvers import choose

SOLVERS = ["auto", "smo", "interior-point", "libsvm"]
SQUARED = "squared_epsilon_insensitive"
seeded = settings(derandomize=True, deadline=None, max_examples=25, database=None)
kernels = st.sampled_from(["linear", "poly", "rbf"])


@st.composite
def samples(draw):
    """Small data sets. Half lie on a grid, so that rows and targets repeat."""
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    X = rng.uniform(-1, 1, size=(draw(st.integers(2, 30)), draw(st.integers(1, 3))))
    y = np.sin(3 * X[:, 0]) + 0.3 * rng.normal(size=len(X))
    y[:2] = -1, 1
    return (X.round(), y.round()) if draw(st.booleans()) else (X, y)


def friedman(n_samples):
    X, y = make_friedman1(n_samples, n_features=5, noise=1, random_state=0)
    return 2 * X - 1, (y - y.mean()) / y.std()


def coefficients(model, n_samples):
    d = np.zeros(n_samples)
    d[model.support_] = model.dual_coef_[0]
    return d


def assert_kkt(model, X, y):
    d, tol = coefficients(model, len(y)), model.tol * 1.001
    assert abs(d.sum()) <= 1e-9 * max(1, np.abs(d).sum())
    if isinstance(model, SVC):
        signs = np.where(y, 1, -1)
        assert (signs * d >= 0).all()
        outside = 1 - signs * model.decision_function(X)
    else:
        error = y - model.predict(X)
        outside = np.where(d == 0, np.abs(error), np.sign(d) * error) - model.epsilon
        if model.loss == SQUARED:
            assert_allclose(np.maximum(outside, 0), np.abs(d) / (2 * model.C), atol=tol)
            return
    assert (np.abs(d) <= model.C).all()
    assert (outside[np.abs(d) < model.C] <= tol).all()
    assert (outside[d != 0] >= -tol).all()


@pytest.mark.parametrize("solver", SOLVERS)
@seeded
@given(
    samples(),
    kernels,
    st.sampled_from([1e-3, 1, 20]),
    st.sampled_from([0, 0.01, 0.5]),
)
def test_kkt_conditions(solver, sample, kernel, C, epsilon):
    X, y = sample
    options = {"kernel": kernel, "C": C, "gamma": 1.0, "coef0": 1.0, "solver": solver}
    assert_kkt(SVR(epsilon=epsilon, **options).fit(X, y), X, y)
    assert_kkt(SVC(**options).fit(X, y > 0), X, y > 0)
    if solver != "libsvm":
        assert_kkt(SVR(epsilon=epsilon, loss=SQUARED, **options).fit(X, y), X, y)


@pytest.mark.parametrize("solver", ["auto", "interior-point"])
@seeded
@given(
    samples(),
    kernels,
    st.sampled_from([1e-6, 1e3, 1e6]),
    st.sampled_from([0, 1e-9, 0.1]),
    st.sampled_from([1, 1e6]),
)
def test_kkt_conditions_at_extremes(solver, sample, kernel, C, epsilon, unit):
    X, y = sample[0], unit * sample[1]
    options = {"kernel": kernel, "C": C, "gamma": 1.0, "solver": solver}
    assert_kkt(SVR(epsilon=epsilon, **options).fit(X, y), X, y)
    # The squared loss has |d| = 2 C |error|, and no tol below the rounding of Kd can be met.
    tol = max(1e-3, 100 * np.finfo(float).eps * C * np.abs(y).sum())
    assert_kkt(SVR(epsilon=epsilon, loss=SQUARED, tol=tol, **options).fit(X, y), X, y)
    assert_kkt(SVC(**options).fit(X, y > 0), X, y > 0)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("seed", [21, 57, 108, 138])
def test_a_path_that_ends_in_rounding_error_keeps_its_best_point(seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, size=(2 + seed % 29, 1))
    y = np.sin(3 * X[:, 0]) + 0.3 * rng.normal(size=len(X))
    y[:2] = -1, 1
    options = {"loss": SQUARED, "epsilon": 0, "C": 1e6, "gamma": 1.0}
    large = SVR(**options).fit(X, 1e6 * y)
    assert abs(large.duality_gap_) < 1e-9
    assert_allclose(
        large.predict(X) / 1e6, SVR(**options).fit(X, y).predict(X), atol=1e-6
    )


@pytest.mark.parametrize("solver", SOLVERS)
def test_more_free_vectors_than_the_kernel_has_rank(solver):
    X = np.array([[0.27], [-0.46]])
    model = SVC(kernel="linear", C=1000, solver=solver).fit(X, [0, 1])
    assert_allclose(model.dual_coef_, np.array([[-2, 2]]) / 0.73**2, rtol=1e-6)
    assert model.dual_coef_.sum() == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("solver", SOLVERS)
@seeded
@given(samples(), kernels)
def test_row_order_does_not_matter(solver, sample, kernel):
    X, y = sample
    order = np.random.default_rng(0).permutation(len(y))
    shared = {"kernel": kernel, "gamma": 1.0}
    cases = [
        (SVR(solver=solver, tol=1e-7, **shared), y, "predict"),
        (SVC(solver=solver, tol=1e-7, **shared), y > 0, "decision_function"),
        (LSSVR(**shared), y, "predict"),
    ]
    if solver != "libsvm":
        cases += [(SVR(loss=SQUARED, solver=solver, tol=1e-7, **shared), y, "predict")]
    for model, target, method in cases:
        before = getattr(model.fit(X, target), method)(X)
        after = getattr(model.fit(X[order], target[order]), method)(X)
        assert_allclose(after, before, atol=1e-4)


@pytest.mark.parametrize("solver", SOLVERS)
def test_early_stop_warns_with_the_true_gap(solver):
    X, y = friedman(80)
    with pytest.warns(ConvergenceWarning) as caught:
        model = SVR(C=10, gamma=0.5, solver=solver, max_iter=2).fit(X, y)
    d = coefficients(model, 80)
    norm = d @ rbf_kernel(X, gamma=0.5) @ d / 2
    primal = norm + 10 * np.maximum(np.abs(y - model.predict(X)) - 0.1, 0).sum()
    dual = y @ d - 0.1 * np.abs(d).sum() - norm
    assert model.duality_gap_ == pytest.approx((primal - dual) / primal)
    (warning,) = caught
    reported = re.search(r"gap of (\S+)\. ", str(warning.message))[1]
    assert float(reported) == pytest.approx(model.duality_gap_, rel=0.01)
    assert model.n_iter_ == 2

    with pytest.warns(ConvergenceWarning, match="duality gap"):
        model = SVC(C=10, solver=solver, max_iter=2).fit(X, y > 0)
    assert model.duality_gap_ > 0.01
    assert model.dual_coef_.sum() == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("solver", SOLVERS[:3])
def test_early_stop_with_the_squared_loss_reports_its_own_gap(solver):
    X, y = friedman(80)
    model = SVR(C=10, gamma=0.5, loss=SQUARED, solver=solver, max_iter=2)
    with pytest.warns(ConvergenceWarning, match="duality gap"):
        d = coefficients(model.fit(X, y), 80)
    norm = d @ rbf_kernel(X, gamma=0.5) @ d / 2
    primal = norm + 10 * (np.maximum(np.abs(y - model.predict(X)) - 0.1, 0) ** 2).sum()
    dual = y @ d - 0.1 * np.abs(d).sum() - norm - d @ d / 40
    assert model.duality_gap_ == pytest.approx((primal - dual) / primal)


@seeded
@given(samples(), kernels, st.sampled_from([1e-3, 1, 1e3]))
def test_lssvr_kkt_conditions(sample, kernel, C):
    X, y = sample
    model = LSSVR(kernel=kernel, C=C, gamma=1.0).fit(X, y)
    assert_allclose(model.dual_coef_[0] / C, y - model.predict(X), atol=1e-8)
    assert model.dual_coef_.sum() / C == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("solver", ["auto", "interior-point"])
def test_unreachable_tolerance_ends_with_a_good_fit(solver):
    with pytest.warns(ConvergenceWarning):
        model = SVR(C=100, solver=solver, tol=1e-30).fit(*friedman(40))
    assert abs(model.duality_gap_) < 1e-9


@pytest.mark.parametrize("solver", SOLVERS)
def test_indefinite_kernel_reaches_a_kkt_point(solver):
    X, y = friedman(40)
    model = SVR(kernel=lambda A, B: np.tanh(2 * A @ B.T - 1), C=10, solver=solver)
    with pytest.warns(UserWarning, match="certifies nothing"):
        assert_kkt(model.fit(X, y), X, y)


def test_auto_leaves_libsvm_only_at_large_C():
    X, y = friedman(300)
    assert SVR(C=1, gamma=0.1).fit(X, y).solver_ == "libsvm"
    for C in 1e3, 1e6:
        model = SVR(C=C, gamma=0.1).fit(X, y)
        assert model.solver_ == "interior-point"
        assert model.n_iter_ < 25
        assert_kkt(model, X, y)
        assert_array_equal(SVR(C=C, gamma=0.1).fit(X, y).dual_coef_, model.dual_coef_)


def test_auto_takes_newton_steps_on_many_rows():
    X, y = friedman(3001)
    model = SVR(C=100, gamma=0.03).fit(X, y)
    assert model.solver_ == "newton"
    assert_kkt(model, X, y)


@pytest.mark.parametrize("C", [0.1, 10, 1e4])
def test_newton_steps_with_repeated_rows_and_with_classes(monkeypatch, C):
    monkeypatch.setattr(choose, "MANY_ROWS", 0)
    monkeypatch.setattr(choose, "CLASSROOM_ROWS", 0)
    X, y = friedman(500)
    X[:20] = X[20:40]
    for epsilon in 0.1, 0:
        model = SVR(C=C, gamma=0.05, epsilon=epsilon).fit(X, y)
        assert model.solver_ == "newton"
        assert_kkt(model, X, y)
    assert_kkt(SVC(C=C, gamma=0.05).fit(X, y > 0), X, y > 0)


def test_newton_steps_give_way_when_most_points_are_free(monkeypatch):
    monkeypatch.setattr(choose, "MANY_ROWS", 0)
    monkeypatch.setattr(choose, "CLASSROOM_ROWS", 0)
    X, y = friedman(200)
    model = SVR(C=10, gamma=10).fit(X, y)
    assert model.solver_ != "newton"
    assert_kkt(model, X, y)


@seeded
@given(samples(), kernels, st.sampled_from([1e-3, 1, 1e4]))
def test_newton_steps_or_their_fallback_on_degenerate_data(sample, kernel, C):
    X, y = sample
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(choose, "MANY_ROWS", 0)
        assert_kkt(SVR(kernel=kernel, C=C, gamma=1).fit(X, y), X, y)
        assert_kkt(SVC(kernel=kernel, C=C, gamma=1).fit(X, y > 0), X, y > 0)


def test_newton_steps_finish_what_libsvm_starts_on_noisy_classes():
    X, y = friedman(1100)
    model = SVC(C=1e5, gamma=0.03).fit(X, y > 0.5)
    assert model.solver_ == "newton"
    assert_kkt(model, X, y > 0.5)
