"""The estimators as scikit-learn's users meet them, hard inputs included."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import DataConversionWarning
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from svmelm import ELMClassifier, ELMRegressor, ELMRegressorCV
from svmelm.elm._cv import DEFAULT_ALPHAS

X = np.random.default_rng(0).normal(size=(90, 4))
y = np.sin(X[:, 0]) + X[:, 1]
codes = np.digitize(y, [-0.6, 0.6])
labels = np.array(["low", "mid", "élevé"])[codes]

REGRESSORS = [
    ELMRegressor(20, fit_intercept=False, random_state=0),
    ELMRegressor(20, alpha=1e-3, fit_intercept=True, random_state=0),
    ELMRegressorCV((10, 20), alphas=(1e-6, 1e-2), weight_scale=1.0, random_state=0),
]
CLASSIFIER = ELMClassifier(20, random_state=0)


@pytest.fixture(params=[*REGRESSORS, CLASSIFIER], ids=["basic", "ridge", "cv", "class"])
def model(request):
    """Any estimator. All of them can learn `codes`."""
    return clone(request.param)


def output(model, inputs=X):
    return getattr(model, "decision_function", model.predict)(inputs)


def inapplicable_checks(estimator):
    if estimator.get_params().get("alphas") == DEFAULT_ALPHAS:
        reason = "leaving out one copy of a row is not leaving out the row"
        return {
            f"check_sample_weight_equivalence_on_{kind}_data": reason
            for kind in ("dense", "sparse")
        }
    return {}


# Some of the checks draw their inputs around 100.
@pytest.mark.filterwarnings("ignore:Most hidden units saturate")
@parametrize_with_checks(
    [
        ELMRegressor(),
        ELMClassifier(),
        ELMClassifier(100, alpha=1.0, fit_intercept=False),
        ELMRegressorCV((10, 50)),
        ELMRegressorCV((50,), alphas=(1e-3,), weight_scale=1.0),
    ],
    expected_failed_checks=inapplicable_checks,
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_pipeline_search_and_pickle(model):
    pipeline = make_pipeline(StandardScaler(), model)
    name = f"{pipeline.steps[1][0]}__weight_scale"
    search = GridSearchCV(pipeline, {name: [1e-20, 1.0]}, cv=3, error_score="raise")
    search.fit(X + 5000, codes)
    assert search.best_params_ == {name: 1.0}
    restored = pickle.loads(pickle.dumps(search))
    assert_array_equal(restored.predict(X + 5000), search.predict(X + 5000))


@pytest.mark.parametrize("estimator", [*REGRESSORS, CLASSIFIER])
@settings(derandomize=True, deadline=None, max_examples=15)
@given(order=st.integers(5, 40).flatmap(lambda size: st.permutations(range(size))))
def test_row_order_does_not_matter(estimator, order):
    expected = output(clone(estimator).fit(X[: len(order)], codes[: len(order)]))
    shuffled = clone(estimator).fit(X[order], codes[order])
    assert_allclose(output(shuffled), expected, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("bias_scale", [0, 0.5, 6.0])
def test_bias_scale_multiplies_the_biases_and_leaves_the_weights(model, bias_scale):
    model.set_params(n_hidden=20, weight_scale=0.5)
    tied = clone(model).fit(X, codes)
    model.set_params(bias_scale=bias_scale).fit(X, codes)
    assert_array_equal(model.weights_, tied.weights_)
    assert_allclose(model.biases_, tied.biases_ / 0.5 * bias_scale)


def test_every_parameter_has_an_effect(model):
    others = {
        "n_hidden": (7,) if isinstance(model, ELMRegressorCV) else 7,
        "activation": "sine",
        "alpha": 5.0,
        "alphas": (5.0,),
        "weight_scale": 3.0,
        "bias_scale": 3.0,
        "fit_intercept": not model.fit_intercept,
        "rcond": 0.1,
        "class_weight": {0: 9.0},
        "random_state": 1,
    }
    for name in model.get_params():
        base = clone(model).set_params(alpha=0.0) if name == "rcond" else model
        changed = clone(base).set_params(**{name: others[name]}).fit(X, codes)
        assert abs(output(changed) - output(base.fit(X, codes))).max() > 1e-3, name


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n_hidden", [0, -1, 2.5, "9", True, [], [[3]]]),
        ("alpha", [-1.0, np.nan, np.inf, "1", None, []]),
        ("activation", ["logistic", None, np.tanh, ["tanh"]]),
        ("weight_scale", [0, -1.0, np.nan, np.inf, None, [], [1.0, 0]]),
        ("bias_scale", [-1.0, np.nan, np.inf, "2"]),
        ("fit_intercept", ["no", None]),
    ],
)
def test_bad_parameters_are_named(model, name, values):
    name = name if name in model.get_params() else "alphas"
    for value in values:
        with pytest.raises(ValueError, match=name):
            model.set_params(**{name: value}).fit(X, codes)


@pytest.mark.parametrize("rcond", [-1, 1, np.nan, "auto"])
def test_bad_cutoff_is_named(rcond):
    with pytest.raises(ValueError, match="rcond"):
        ELMRegressor(rcond=rcond).fit(X, y)


@pytest.mark.parametrize(
    ("inputs", "targets", "cause"),
    [
        (np.where(X > 2, np.nan, X), codes, "NaN"),
        (np.where(X > 2, np.inf, X), codes, "infinity"),
        (X, np.where(y > 2, np.nan, codes), "NaN"),
        (X[:0], codes[:0], "0 sample"),
        (X, codes[1:], "inconsistent numbers"),
        (X[:, 0], codes, "2D array"),
    ],
)
def test_bad_data_is_named(model, inputs, targets, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(inputs, targets)


def test_overflow_is_refused_with_advice(model):
    with pytest.raises(ValueError, match="Scale the inputs"):
        model.set_params(activation="square").fit(X * 1e200, codes)


@pytest.mark.parametrize("n_samples", [10, 90])
@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize("scale", [1e-200, 1e-160, 1e-154, 1e160, 1e200])
def test_a_layer_too_large_or_small_to_square_still_fits(
    n_samples, fit_intercept, scale
):
    # The weight scale multiplies a ReLU layer's H, which the basic ELM undoes.
    model = ELMRegressor(
        20, activation="relu", fit_intercept=fit_intercept, random_state=0
    )
    expected = model.fit(X[:n_samples], y[:n_samples]).predict(X)
    model.set_params(weight_scale=scale).fit(X[:n_samples], y[:n_samples])
    assert_allclose(model.predict(X), expected, atol=1e-8)


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "step"])
@pytest.mark.parametrize("offset", [5000, [0, 0, 0, -5000]])
def test_unscaled_inputs_warn(model, activation, offset):
    with pytest.warns(UserWarning, match="saturate.*Scaling"):
        model.set_params(activation=activation).fit(X + offset, codes)
    assert np.isfinite(output(model, X + offset)).all()


@pytest.mark.parametrize(("spread", "weight_scale"), [(1, 1000.0), (5000, 1 / 5000)])
def test_a_deliberate_weight_scale_does_not_warn(model, spread, weight_scale, recwarn):
    model.set_params(weight_scale=weight_scale).fit(spread * X, codes)
    assert not recwarn


@pytest.mark.parametrize("n_hidden", [4, 50])
@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize("n_distinct", [1, 3])
def test_repeated_rows_get_their_mean_target(n_hidden, fit_intercept, n_distinct):
    inputs = np.repeat(X[:n_distinct], 3, axis=0)
    targets = y[: len(inputs)]
    means = targets.reshape(n_distinct, 3).mean(axis=1)
    options = {"fit_intercept": fit_intercept, "random_state": 0}
    for model in (
        ELMRegressor(n_hidden, **options),
        ELMRegressorCV([n_hidden], alphas=[0.0], **options),
    ):
        assert_allclose(model.fit(inputs, targets).predict(X[:n_distinct]), means)
        assert model.rank_ == n_distinct - fit_intercept


def test_repeated_rows_get_their_commonest_label():
    inputs = np.repeat(X[:2], 3, axis=0)
    model = clone(CLASSIFIER).fit(inputs, list("aabbba"))
    assert model.predict(X[:2]).tolist() == ["a", "b"]


def test_a_constant_column_only_moves_the_biases():
    inputs = np.column_stack([X, np.full(len(X), 2.0)])
    model = ELMRegressor(
        20, activation="tanh", fit_intercept=False, random_state=0
    ).fit(inputs, y)
    H = np.tanh(X @ model.weights_[:-1] + 2 * model.weights_[-1] + model.biases_)
    assert_allclose(model.predict(inputs), H @ np.linalg.pinv(H) @ y, atol=1e-9)


def test_a_constant_column_is_harmless(model):
    inputs = np.column_stack([X, np.ones(len(X))])
    assert model.fit(inputs, codes).score(inputs, codes) > 0.8


def test_a_constant_target(model):
    model.set_params(fit_intercept=True).fit(X, np.full(len(X), 7))
    assert_allclose(model.predict(-X), 7)


@pytest.mark.parametrize("regressor", REGRESSORS)
def test_the_intercept_takes_a_large_offset(regressor):
    model = clone(regressor).set_params(fit_intercept=True)
    expected = model.fit(X, y).predict(X)
    assert_allclose(model.fit(X, y + 1e9).predict(X) - 1e9, expected, atol=1e-6)


def test_two_rows(model):
    model.set_params(fit_intercept=False)
    assert_allclose(model.fit(X[:2], [0, 1]).predict(X[:2]), [0, 1], atol=0.15)


@pytest.mark.parametrize("regressor", REGRESSORS)
def test_a_column_of_targets_stays_a_column(regressor):
    flat = clone(regressor).fit(X, y).predict(X)
    assert_allclose(clone(regressor).fit(X, y[:, None]).predict(X), flat[:, None])


def test_a_column_of_labels_is_flattened_with_a_warning():
    with pytest.warns(DataConversionWarning):
        model = clone(CLASSIFIER).fit(X, labels[:, None])
    assert_array_equal(model.predict(X), clone(CLASSIFIER).fit(X, labels).predict(X))


@pytest.mark.parametrize("dtype", [np.int8, np.float32, object])
def test_other_number_types_are_computed_in_float64(model, dtype):
    whole = np.round(2 * X)
    expected = output(clone(model).fit(whole, codes), whole)
    model.fit(whole.astype(dtype), codes.astype(np.float32))
    assert_allclose(output(model, whole.astype(dtype)), expected, atol=1e-12)


def test_data_frames_keep_their_column_names(model):
    frame = pd.DataFrame(X, columns=list("abcd"), index=np.arange(len(X))[::-1])
    expected = output(clone(model).fit(X, codes))
    assert_allclose(output(model.fit(frame, pd.Series(codes)), frame), expected)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(frame[list("dcba")])


@pytest.mark.parametrize(
    "targets", [labels, y > 0, pd.Series(labels), pd.Series(labels, dtype="category")]
)
def test_classifier_is_a_ridge_classifier_on_the_hidden_outputs(targets):
    model = ELMClassifier(20, alpha=0.1, fit_intercept=True, random_state=0)
    H = model.fit(X, targets).hidden_matrix(X)
    oracle = RidgeClassifier(alpha=0.1).fit(H, targets)
    assert_allclose(model.decision_function(X), oracle.decision_function(H), atol=1e-9)
    assert model.predict(X).tolist() == oracle.predict(H).tolist()


@pytest.mark.parametrize("targets", [labels, y > 0.6])
def test_a_class_missing_from_a_fold_is_not_predicted(targets):
    order = np.argsort(targets)
    inputs, targets = X[order], targets[order]
    predicted = cross_val_predict(CLASSIFIER, inputs, targets, cv=KFold(2))
    first, second = np.split(targets, 2)
    assert set(predicted[45:]) <= set(first) < set(targets)
    assert set(predicted[:45]) <= set(second)


def test_chunks_of_one_class_give_the_batch_classifier():
    model = clone(CLASSIFIER)
    for label in set(labels):
        model.partial_fit(X[labels == label], labels[labels == label], classes=labels)
    assert_allclose(output(model), output(clone(CLASSIFIER).fit(X, labels)), atol=1e-8)


def test_a_refused_chunk_loses_nothing():
    model = clone(CLASSIFIER)
    with pytest.raises(ValueError, match="first call"):
        model.partial_fit(X, labels)
    model.fit(X[:50], labels[:50])
    for cause, arguments in {
        "unheard": (X[:1], ["unheard"]),
        "classes differs": (X[:1], ["low"], ["low", "mid"]),
        "features": (X[:1, :2], ["low"]),
    }.items():
        with pytest.raises(ValueError, match=cause):
            model.partial_fit(*arguments)
    with pytest.raises(ValueError, match="alpha changed"):
        model.set_params(alpha=1.0).partial_fit(X, labels)
    model.set_params(alpha=0.0).partial_fit(X[50:], labels[50:])
    assert_allclose(output(model), output(clone(CLASSIFIER).fit(X, labels)), atol=1e-8)


def test_a_chunk_must_have_the_same_outputs():
    with pytest.raises(ValueError, match="2 columns"):
        ELMRegressor().fit(X, y).partial_fit(X, X[:, :2])


def test_a_failed_refit_leaves_a_classifier_as_it_was():
    X = np.random.default_rng(0).normal(size=(12, 2))
    model = ELMClassifier(4, activation="square", random_state=0)
    before = model.fit(X, 6 * ["cat", "dog"]).predict(X)
    with pytest.raises(ValueError, match="overflows"):
        model.fit(1e200 * X, 4 * [0, 1, 2])
    assert model.predict(X).tolist() == before.tolist()
