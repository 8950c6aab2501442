"""Sample weights, class weights, sparse input and many classes."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import svm
from sklearn.base import clone
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from svmelm import LSSVR, SVC, SVR
from svmelm.svm._solvers import choose

SQUARED = "squared_epsilon_insensitive"
SOLVERS = ["auto", "smo", "interior-point", "libsvm"]
MODELS = [estimator(solver=s, tol=1e-7) for estimator in (SVR, SVC) for s in SOLVERS]
MODELS += [SVR(solver=s, tol=1e-7, loss=SQUARED) for s in SOLVERS[:3]] + [LSSVR()]
MODELS += [
    model.set_params(kernel="linear", n_components=5)
    for model in (SVR(tol=1e-7), SVR(tol=1e-7, loss=SQUARED), SVC(tol=1e-7), LSSVR())
]
every_model = pytest.mark.parametrize("model", MODELS, ids=repr)

rng = np.random.default_rng(0)
X, X_new = rng.normal(size=(60, 2)), rng.normal(size=(20, 2))
y = np.sin(X[:, 0]) + X[:, 1] + 0.3 * rng.normal(size=60)
labels = np.digitize(y, [-0.5, 1])
counts = rng.integers(0, 4, size=60)


def targets(model):
    return labels if isinstance(model, SVC) else y


def values(model, inputs=X_new):
    return getattr(model, "decision_function", model.predict)(inputs)


def assert_weights_equal_repeats(model):
    weighted = clone(model).fit(X, targets(model), sample_weight=counts)
    repeated = clone(model).fit(X.repeat(counts, 0), targets(model).repeat(counts))
    assert_allclose(values(weighted), values(repeated), atol=1e-4)
    assert counts[weighted.support_].all()
    assert_array_equal(weighted.support_vectors_, X[weighted.support_])
    return weighted


@every_model
def test_a_whole_weight_equals_repeating_the_row(model):
    assert_weights_equal_repeats(model)


def test_weights_in_newton_steps(monkeypatch):
    monkeypatch.setattr(choose, "MANY_ROWS", 0)
    monkeypatch.setattr(choose, "CLASSROOM_ROWS", 0)
    model = assert_weights_equal_repeats(SVR(gamma=0.05, tol=1e-7))
    assert model.solver_ == "newton"


@pytest.mark.parametrize("model", [SVR(tol=1e-7), SVC(tol=1e-7), LSSVR()], ids=repr)
def test_weights_with_a_precomputed_kernel(model):
    named = clone(model).set_params(gamma=0.5).fit(X, targets(model), counts)
    model = clone(model).set_params(kernel="precomputed")
    model.fit(rbf_kernel(X), targets(model), counts)
    assert_allclose(values(model, rbf_kernel(X_new, X)), values(named), atol=1e-5)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("class_weight", ["balanced", {0: 5, 2: 0.3}], ids=str)
def test_class_weight_matches_libsvm(solver, class_weight):
    options = {"class_weight": class_weight, "tol": 1e-7}
    ours = SVC(solver=solver, **options).fit(X, labels)
    assert_allclose(values(ours), values(svm.SVC(**options).fit(X, labels)), atol=1e-4)


def test_a_class_without_weight_is_left_out():
    model = SVC(gamma=0.5, class_weight={1: 0}).fit(X, labels)
    without = SVC(gamma=0.5).fit(X[labels != 1], labels[labels != 1])
    assert_array_equal(model.classes_, [0, 2])
    assert_allclose(values(model), values(without))
    with pytest.raises(ValueError, match="one class with any weight"):
        SVC().fit(X, labels, sample_weight=labels == 1)


@every_model
def test_pipeline_with_one_hot_encoding(model):
    categories = np.digitize(X, [-0.5, 0.5])
    found, expected = (
        make_pipeline(OneHotEncoder(sparse_output=flag), clone(model))
        .set_params(**{f"{type(model).__name__.lower()}__random_state": 0})
        .fit(categories, targets(model))
        for flag in (True, False)
    )
    assert_allclose(values(found, categories), values(expected, categories))


def test_sparse_input_too_large_to_make_dense_is_refused():
    inputs = sparse.eye(2_000_000, format="csr")
    with pytest.raises(MemoryError, match="TruncatedSVD"):
        SVR().fit(inputs, np.arange(2_000_000.0))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_many_classes_match_libsvm_in_little_memory(kernel):
    rng = np.random.default_rng(0)
    classes = rng.permutation(np.r_[np.arange(600) % 60, rng.integers(0, 60, 100)])
    inputs = rng.normal(size=(60, 4))[classes] + 0.3 * rng.normal(size=(700, 4))
    tracemalloc.start()
    ours = SVC(kernel=kernel, tol=1e-5).fit(inputs, classes)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 700 * len(ours.intercept_) / 2  # half of a row for each pair
    theirs = svm.SVC(kernel=kernel, tol=1e-5).fit(inputs, classes)
    assert_array_equal(ours.predict(inputs), theirs.predict(inputs))
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-3)
    # A pair whose value is within tol of zero may vote either way.
    difference = values(ours, inputs) - values(theirs, inputs)
    assert_allclose(difference, difference.round(), atol=1e-3)
    assert difference.round().astype(bool).mean() < 1e-3
    assert ours.duality_gap_ < 1e-4
    if kernel == "linear":
        assert_allclose(ours.coef_, theirs.coef_, atol=1e-3)
