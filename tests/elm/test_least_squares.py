"""Every route to the output weights, against solvers that share no code with it."""

import tracemalloc

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, Ridge
from threadpoolctl import threadpool_info, threadpool_limits

from svmelm import ELMRegressor
from svmelm.elm import _blocks, _routes

seeded = settings(derandomize=True, deadline=None, max_examples=40)


def make_data(n_samples, n_features=6, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-2, 2, (n_samples, n_features))
    return X, 3 + np.sin(2 * X[:, 0]) + 0.1 * rng.normal(size=n_samples)


NEW = make_data(25, seed=1)[0]


@pytest.fixture(
    autouse=True, scope="module", params=[_routes.CLASSROOM, 0], ids=["plain", "fast"]
)
def small(request):
    """Send the small problems down the plain route, and then down the fast ones."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_routes, "CLASSROOM", request.param)
        patch.setattr(_routes, "TINY", request.param)
        yield


@pytest.mark.parametrize(
    ("activation", "g"),
    [
        ("sigmoid", expit),
        ("tanh", lambda z: 2 * expit(2 * z) - 1),
        ("sine", lambda z: np.exp(1j * z).imag),
        ("relu", lambda z: (z + abs(z)) / 2),
        ("step", lambda z: np.heaviside(z, 0)),
        ("square", lambda z: z * z),
    ],
)
def test_hidden_matrix_follows_its_definition(activation, g):
    X, y = make_data(1500)
    model = ELMRegressor(100, activation=activation, random_state=0).fit(X, y)
    expected = g(X @ model.weights_ + model.biases_)
    assert_allclose(model.hidden_matrix(X), expected, atol=1e-12)


def test_one_seed_gives_nested_uniform_layers_at_every_scale():
    X, y = make_data(5)
    narrow = ELMRegressor(7, random_state=3).fit(X, y)
    wide = ELMRegressor(4000, weight_scale=4.0, random_state=3).fit(X, y)
    assert_allclose(wide.weights_[:, :7], 4 * narrow.weights_)
    assert_allclose(wide.biases_[:7], 4 * narrow.biases_)
    for drawn in wide.weights_, wide.biases_:
        assert_allclose(np.quantile(drawn, [0, 0.25, 0.5, 1]), [-4, -2, 0, 4], atol=0.2)


@pytest.mark.parametrize("n_samples", [12, 30, 31, 200])
@pytest.mark.parametrize("alpha", [0.0, 1e-14, 1e-3, 1e14])
@pytest.mark.parametrize("fit_intercept", [False, True])
def test_agrees_with_scikit_learn_at_any_shape(n_samples, alpha, fit_intercept):
    X, y = make_data(n_samples)
    Y = np.column_stack([y, X[:, 1] ** 2])
    model = ELMRegressor(30, alpha=alpha, fit_intercept=fit_intercept, random_state=0)
    H = model.fit(X, Y).hidden_matrix(X)
    # The oracle's SVD would amplify the noise of centring at the tiny penalty.
    oracle = Ridge(alpha, solver="svd") if alpha > 1e-10 else LinearRegression()
    oracle.set_params(fit_intercept=fit_intercept).fit(H, Y)
    assert_allclose(model.beta_, oracle.coef_.T, atol=1e-6 * abs(oracle.coef_).max())
    assert_allclose(model.predict(NEW), oracle.predict(model.hidden_matrix(NEW)), 1e-5)
    assert model.rank_ == min(n_samples - fit_intercept, 30)


def test_wide_ridge_is_kernel_ridge_on_the_hidden_outputs():
    X, y = make_data(40)
    model = ELMRegressor(2000, alpha=0.1, fit_intercept=False, random_state=0).fit(X, y)
    oracle = KernelRidge(alpha=0.1).fit(model.hidden_matrix(X), y)
    assert_allclose(model.predict(NEW), oracle.predict(model.hidden_matrix(NEW)), 1e-9)


@pytest.mark.parametrize("n_samples", [8, 40])
@pytest.mark.parametrize("alpha", 10.0 ** np.arange(-16, -1, 2))
def test_ill_conditioned_ridge_agrees_with_sixty_digits(n_samples, alpha):
    X, y = make_data(n_samples, n_features=1)
    model = ELMRegressor(14, alpha=alpha, fit_intercept=False, random_state=0).fit(X, y)
    with mpmath.workdps(60):
        H = mpmath.matrix(model.hidden_matrix(X).tolist())
        gram = H.T * H + float(alpha) * mpmath.eye(14)
        exact = np.array(list(mpmath.lu_solve(gram, H.T * mpmath.matrix(y))), float)
    assert_allclose(model.beta_, exact, atol=1e-6 * abs(exact).max())


@pytest.mark.parametrize("n_samples", [15, 100])
@pytest.mark.parametrize(("n_features", "rcond"), [(1, 1e-8), (1, 1e-4), (6, 1e-2)])
def test_cutoff_is_that_of_the_pseudoinverse(n_samples, n_features, rcond):
    X, y = make_data(n_samples, n_features)
    model = ELMRegressor(20, rcond=rcond, fit_intercept=False, random_state=0).fit(X, y)
    expected, _, rank, _ = np.linalg.lstsq(model.hidden_matrix(X), y, rcond=rcond)
    assert model.rank_ == rank < min(n_samples, 20)
    assert_allclose(model.beta_, expected, atol=1e-6 * abs(expected).max())


@pytest.mark.parametrize("n_samples", [15, 100])
@pytest.mark.parametrize("alpha", [0.0, 1e-40])
@pytest.mark.parametrize("fit_intercept", [False, True])
def test_dependent_nodes_get_the_minimum_norm(n_samples, alpha, fit_intercept):
    X, y = make_data(n_samples, n_features=2)
    model = ELMRegressor(20, activation="square", alpha=alpha, random_state=0)
    H = model.set_params(fit_intercept=fit_intercept).fit(X, y).hidden_matrix(X)
    expected = np.linalg.pinv(H - fit_intercept * H.mean(axis=0), rcond=1e-10) @ y
    assert model.rank_ == 6 - fit_intercept  # the quadratics in two variables
    assert_allclose(model.beta_, expected, atol=1e-10)


@seeded
@given(
    n_samples=st.integers(1, 50),
    n_hidden=st.integers(1, 30),
    alpha=st.sampled_from([0.0, 1e-6, 1.0]),
    activation=st.sampled_from(["sigmoid", "tanh", "sine", "relu", "step", "square"]),
    fit_intercept=st.booleans(),
    seed=st.integers(0, 99),
)
def test_gradient_vanishes_whatever_the_row_order(n_samples, seed, **options):
    X, y = make_data(n_samples, seed=seed)
    model = ELMRegressor(random_state=seed, **options).fit(X, y)
    residuals = y - model.predict(X)
    gradient = model.hidden_matrix(X).T @ residuals - model.alpha * model.beta_
    assert_allclose(gradient, 0, atol=1e-7)
    assert abs(residuals.sum() if model.fit_intercept else model.intercept_) < 1e-7

    order = np.random.default_rng(seed).permutation(n_samples)
    shuffled = ELMRegressor(random_state=seed, **options).fit(X[order], y[order])
    assert_allclose(shuffled.predict(NEW), model.predict(NEW), rtol=1e-6, atol=1e-6)


@seeded
@given(
    sizes=st.lists(st.integers(1, 25), min_size=1, max_size=6),
    first_call=st.sampled_from(["fit", "partial_fit"]),
    alpha=st.sampled_from([0.0, 1e-8, 0.5]),
    activation=st.sampled_from(["sigmoid", "step"]),
    fit_intercept=st.booleans(),
)
def test_chunks_give_the_batch_fit_at_every_step(sizes, first_call, **options):
    X, y = make_data(sum(sizes))
    Y = np.column_stack([y, X[:, 1]])
    model = ELMRegressor(15, random_state=0, **options)
    for size, stop in zip(sizes, np.cumsum(sizes), strict=True):
        method = getattr(model, first_call if stop == size else "partial_fit")
        method(X[stop - size : stop], Y[stop - size : stop])
        batch = ELMRegressor(15, random_state=0, **options).fit(X[:stop], Y[:stop])
        assert_allclose(model.predict(NEW), batch.predict(NEW), rtol=1e-6, atol=1e-6)
        assert model.rank_ == batch.rank_


def test_single_rows_give_the_batch_fit_of_an_ill_conditioned_layer():
    X, y = make_data(80, n_features=1)
    model = ELMRegressor(30, rcond=1e-9, fit_intercept=False, random_state=0)
    buffer = np.empty((1, 1))  # a stream may reuse its buffer
    for buffer[0], target in zip(X, y, strict=True):
        model.partial_fit(buffer, [target])
    H = model.hidden_matrix(X)
    assert_allclose(model.predict(X), H @ np.linalg.lstsq(H, y, rcond=1e-9)[0], 1e-6)


@pytest.mark.parametrize("n_threads", [1, 2])
@pytest.mark.parametrize("alpha", [1e-12, 1e-7, 1.0])
def test_many_blocks_give_the_one_answer(monkeypatch, n_threads, alpha):
    monkeypatch.setattr(_blocks, "BLOCK_ENTRIES", 1)
    X, y = make_data(205, n_features=1)
    with threadpool_limits(n_threads, user_api="blas"):
        before = threadpool_info()
        model = ELMRegressor(10, alpha=alpha, fit_intercept=False, random_state=0).fit(
            X, y
        )
        assert threadpool_info() == before
    H = model.hidden_matrix(X)
    oracle = Ridge(alpha, fit_intercept=False, solver="svd").fit(H, y)
    assert_allclose(model.predict(X), oracle.predict(H), rtol=1e-8)


@pytest.mark.parametrize("n_features", [1, 6])  # the QR route and the Cholesky route
def test_the_hidden_matrix_is_never_held_whole(n_features):
    X, y = make_data(200_000, n_features)
    model = ELMRegressor(64, random_state=0)
    tracemalloc.start()
    with threadpool_limits(1):
        model.fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.5 * len(X) * 64 * 8
