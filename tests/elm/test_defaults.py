"""Whoever scales the inputs and takes the defaults gets a sound fit."""

from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import load_diabetes, load_digits, load_iris, load_wine
from sklearn.feature_selection import SelectFromModel
from sklearn.preprocessing import StandardScaler

from svmelm import ELMClassifier, ELMRegressor, ELMRegressorCV
from svmelm.datasets import load, make_sinc

LOADERS = {
    "diabetes": load_diabetes,
    "iris": load_iris,
    "wine": load_wine,
    "digits": load_digits,
}
# One or two inputs, with tails: here a quarter of the rows would be far too many nodes.
PARTS = {"mass": ("diabetes", [2]), "mass, pressure": ("diabetes", [2, 3])}
REGRESSIONS = ["diabetes", "auto-mpg", "concrete", "abalone", *PARTS]


@cache
def table(name):
    if name in PARTS:
        X, y = table(PARTS[name][0])
        return X[:, PARTS[name][1]], y
    X, y = LOADERS[name](return_X_y=True) if name in LOADERS else load(name)
    return np.asarray(X), np.asarray(y)


def split(name, n_rows, seed):
    X, y = table(name)
    order = np.random.default_rng(seed).permutation(len(y))
    seen, unseen = order[:n_rows], order[n_rows : n_rows + 500]
    scaled = StandardScaler().fit(X[seen]).transform
    return scaled(X[seen]), y[seen], scaled(X[unseen]), y[unseen]


def against_constant(kind, name, n_rows, weights=None, n_seeds=11):
    """The median over seeds of the model's test error over the best constant's."""
    ratios = []
    for seed in range(n_seeds):
        X, y, X_new, y_new = split(name, n_rows, seed)
        predicted = kind(random_state=seed).fit(X, y, weights).predict(X_new)
        if kind is ELMClassifier:
            labels, counts = np.unique(y, return_counts=True)
            errors = predicted != y_new, labels[counts.argmax()] != y_new
        else:
            errors = (predicted - y_new) ** 2, (y.mean() - y_new) ** 2
        ratios.append(errors[0].mean() / errors[1].mean())
    return np.median(ratios)


@pytest.mark.parametrize("name", REGRESSIONS)
@pytest.mark.parametrize("n_rows", [20, 50, 100, 300])
def test_the_regressor_beats_the_mean(name, n_rows):
    assert against_constant(ELMRegressor, name, n_rows) < 1


@pytest.mark.parametrize("name", REGRESSIONS)
@pytest.mark.parametrize(
    ("n_rows", "n_seeds"), [(20, 21), (60, 5)]
)  # 20 rows vary more
def test_the_tuned_regressor_beats_the_mean(name, n_rows, n_seeds):
    assert against_constant(ELMRegressorCV, name, n_rows, n_seeds=n_seeds) < 1


@pytest.mark.parametrize("name", ["iris", "wine", "digits", "letter"])
@pytest.mark.parametrize("n_rows", [20, 50, 120])
@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_the_classifier_beats_the_commonest_class(name, n_rows):
    assert against_constant(ELMClassifier, name, n_rows) < 1


def test_iris_is_nearly_right():
    assert against_constant(ELMClassifier, "iris", 120) < 0.1


@pytest.mark.parametrize(
    "weights",
    [
        np.full(100, 1000.0),
        np.random.default_rng(0).lognormal(size=100),
        np.repeat([1.0, 0.0], [27, 73]),
        np.repeat([1.0, 1e-9], [27, 73]),
    ],
    ids=["large", "uneven", "mostly zero", "mostly tiny"],
)
def test_weights_do_not_tempt_the_default_to_interpolate(weights):
    assert against_constant(ELMRegressor, "diabetes", 100, weights) < 1


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_copies_of_a_row_do_not_widen_the_layer(form):
    X, y, X_new, _ = split("diabetes", 100, 0)
    once = ELMRegressor(random_state=0).fit(X, y)
    copied = ELMRegressor(random_state=0).fit(form(np.tile(X, (4, 1))), np.tile(y, 4))
    assert once.n_hidden_ == copied.n_hidden_ == 25
    assert_allclose(copied.predict(X_new), once.predict(X_new))


def test_a_few_rows_that_keep_recurring_are_learnt():
    corners, labels = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]]), [0, 1, 1, 0]
    model = ELMClassifier(random_state=0).fit(np.tile(corners, (25, 1)), labels * 25)
    assert model.predict(corners).tolist() == labels


@pytest.mark.parametrize("n_rows", [1, 2, 3, 7])
def test_a_tiny_sample_gets_one_node(n_rows):
    X, y, X_new, _ = split("diabetes", n_rows, 0)
    model = ELMRegressor(random_state=0).fit(X, y)
    assert model.n_hidden_ == 1
    assert model.predict(X).mean() == pytest.approx(y.mean())
    assert np.isfinite(model.predict(X_new)).all()


@pytest.mark.parametrize("kind", [ELMRegressor, ELMRegressorCV])
@pytest.mark.parametrize("name", ["diabetes", "mass"])
@pytest.mark.parametrize("n_rows", [20, 120])
def test_a_shifted_target_shifts_the_fit(kind, name, n_rows):
    X, y, X_new, _ = split(name, n_rows, 0)
    model = kind(random_state=0)
    expected = model.fit(X, y).predict(X_new)
    assert_allclose(model.fit(X, y + 1e5).predict(X_new) - 1e5, expected, rtol=1e-5)


def test_the_default_is_the_machine_of_its_width():
    X, y, X_new, _ = split("mass", 100, 0)
    default = ELMRegressor(random_state=0).fit(X, y)
    named = ELMRegressor(default.n_hidden_, rcond=1e-13, random_state=0).fit(X, y)
    assert_array_equal(default.predict(X_new), named.predict(X_new))


@pytest.mark.parametrize(
    ("kind", "name"),
    [(ELMRegressor, "abalone"), (ELMRegressor, "mass"), (ELMClassifier, "digits")],
)
@pytest.mark.parametrize("first_call", ["fit", "partial_fit"])
def test_the_default_width_grows_with_a_stream(kind, name, first_call):
    X, y, X_new, _ = split(name, 400 if name == "mass" else 1200, 0)
    stream = kind(random_state=np.random.default_rng(0))  # which must draw only once
    classes = {"classes": y} if kind is ELMClassifier else {}
    start = 0
    if first_call == "fit":
        stream.fit(X[: (start := 60)], y[:start])
    for stop in [start + 1, start + 30, 300, 390, len(y) - 2, len(y)]:
        stream.partial_fit(X[start:stop], y[start:stop], **classes)
        start = stop
    batch = kind(random_state=np.random.default_rng(0)).fit(X, y)
    assert stream.n_hidden_ == batch.n_hidden_
    outputs = [m.hidden_matrix(X_new) @ m.beta_ + m.intercept_ for m in (stream, batch)]
    assert_allclose(*outputs, rtol=1e-3, atol=1e-6)


def test_more_rows_do_not_hurt():
    X, y = make_sinc(200_000, noise=0.1, rng=0)
    grid, errors = np.linspace(-1, 1, 500)[:, None], []
    for n_rows in 1000, 15_000, 200_000:
        model = ELMRegressor(random_state=0).fit(X[:n_rows] / 10, y[:n_rows])
        errors.append(np.std(model.predict(grid) - np.sinc(10 * grid[:, 0] / np.pi)))
        assert errors[-1] < 2 * 0.1 * np.sqrt(model.rank_ / n_rows)  # twice the noise's
    assert errors == sorted(errors, reverse=True)


@pytest.mark.parametrize("n_rows", [30, 300, 3000, 100_000])
@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize("cause", ["repeated rows", "repeated nodes", "squares"])
def test_the_cutoff_lets_no_rounding_noise_in(n_rows, fit_intercept, cause):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(n_rows, 2)), rng.normal(size=n_rows)
    model = ELMRegressor(40, fit_intercept=fit_intercept, random_state=0)
    if cause == "repeated rows":  # in runs, the worst order
        X, rank = X[np.arange(n_rows) * 5 // n_rows], 5
    elif cause == "repeated nodes":  # each is a multiple of max(x, 0) or of max(-x, 0)
        X, rank = X[:, :1], 2 + fit_intercept
        model.set_params(activation="relu", bias_scale=0)
    else:  # the quadratics in two variables
        rank = 6
        model.set_params(activation="square")
    assert model.fit(X, y).rank_ == rank - fit_intercept
    assert abs(model.beta_).max() < 100


def test_the_tuned_regressor_finds_the_scale_of_a_wave():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 30, (700, 1))
    X, y = StandardScaler().fit_transform(x), np.sin(x[:, 0]) + rng.normal(0, 0.1, 700)
    model = ELMRegressorCV(random_state=0).fit(X[:200], y[:200])
    assert np.std(model.predict(X[200:]) - y[200:]) < 0.12

    scales = [
        ELMRegressorCV(weight_scale=s, random_state=0) for s in model.weight_scale
    ]
    best = min(scales, key=lambda one: one.fit(X[:200], y[:200]).loo_mse_[-1].min())
    assert model.weight_scale_ == best.weight_scale
    assert_array_equal(model.loo_mse_, best.loo_mse_)
    assert_array_equal(model.predict(X), best.predict(X))


@pytest.mark.parametrize("kind", [ELMRegressor, ELMRegressorCV, ELMClassifier])
def test_output_weights_are_not_taken_for_the_inputs_importances(kind):
    X = np.random.default_rng(0).normal(size=(40, 100))
    with pytest.raises(ValueError, match="coef_.* or .*feature_importances_"):
        SelectFromModel(kind()).fit(X, X[:, 0] > 0).get_support()
