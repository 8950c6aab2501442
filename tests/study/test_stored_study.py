import shutil
from dataclasses import replace

import numpy as np
import pytest

from svmelm import ELMClassifier, ELMRegressor, datasets
from svmelm.experiments import load_table
from svmelm.study import load_results, run_study
from svmelm.study.__main__ import NAMES, jobs_of
from svmelm.study._splits import draw
from svmelm.study._stored.load import RESULTS
from svmelm.study._stored.plan import TABLE_MODELS, large_tables
from svmelm.study._stored.problems import JUDGED, LARGE, NOISE_SHAPES, PROBLEMS
from svmelm.study._stored.resume import Store
from svmelm.study._stored.wider import Interpolator
from svmelm.study._sweeps import BLOCK


def test_the_package_holds_the_whole_plan_up_to_the_large_size(tmp_path, monkeypatch):
    copy = shutil.copytree(RESULTS, tmp_path / "results")
    store = Store([job for name in NAMES for job in jobs_of(name)], copy)
    assert not store.changed
    for name, problem in PROBLEMS.items():
        sizes = tuple(size for size in problem.sizes if size <= LARGE)
        monkeypatch.setitem(PROBLEMS, name, replace(problem, sizes=sizes))
    assert all(store.records(job) for name in NAMES for job in jobs_of(name))


@pytest.mark.parametrize("name", ["concrete", "diamonds", "satellite", "adult"])
def test_stored_searches_can_be_recomputed(name):
    size = PROBLEMS[name].small_size
    again = run_study(name, sizes=[size], n_repeats=1, models=TABLE_MODELS).results
    stored = load_results(name).results.query(f"n_train == {size} and repeat == 0")
    errors = stored.set_index("model").loc[list(TABLE_MODELS), "test_error"]
    # A solver's tolerance and an ill-conditioned H let processors differ slightly.
    np.testing.assert_allclose(again["test_error"], errors, rtol=1e-2)


def test_the_basic_elm_is_the_side_that_validation_prefers():
    rows = load_table("searches").loc[lambda rows: rows["data"].isin(JUDGED)]
    sides = rows[rows["model"].isin(["narrow-elm", "wide-elm", "wider-elm"])]
    cell = ["data", "n_train", "repeat"]
    chosen = sides.loc[sides.groupby(cell)["validation_error"].idxmin()]
    assert chosen["model"].nunique() == 3
    basic = rows.query("model == 'elm'").sort_values(cell)
    assert basic["test_error"].tolist() == chosen["test_error"].tolist()


@pytest.mark.parametrize("kind", [ELMRegressor, ELMClassifier])
def test_a_layer_fitted_in_blocks_is_the_wide_elm(kind):
    rng = np.random.default_rng(0)
    X, X_new = rng.normal(size=(2, 60, 5))
    X[1] = X[0]  # a repeated row, with a target of its own
    y = np.arange(60) % 3 if kind is ELMClassifier else rng.normal(size=60)
    elm = kind(BLOCK + 100, weight_scale=2.0, fit_intercept=False, random_state=0)
    in_blocks = Interpolator(elm, classify=kind is ELMClassifier).fit(X, y)
    np.testing.assert_allclose(
        in_blocks.predict(X_new), elm.fit(X, y).predict(X_new), atol=1e-6
    )


def test_every_table_has_the_rows_that_the_plan_asks_of_it():
    for problem in large_tables():
        assert len(problem.table()) >= max(problem.sizes) + problem.test_size


def test_every_documented_name_loads():
    generators = ["sinc", "friedman1", "friedman2", "friedman3"]
    for name in [*datasets.NAMES, *generators]:
        assert not load_results(name).summary().empty
    noisy = ["sinc-laplace", "sinc-skewed", "friedman3-laplace"]
    for name in [*generators, *noisy, "diamonds", "flights"]:
        assert load_results(f"{name}-large").results["n_train"].min() == 1000
    for name in ("audit", "choices", "searches", "checks", "entry"):
        assert "data" in load_table(name)


def test_no_day_of_flights_straddles_a_split():
    pool, test = draw(PROBLEMS["flights"], 0)
    assert not set(pool.groups) & set(test.groups)


@pytest.mark.parametrize("shape", NOISE_SHAPES)
def test_every_noise_has_mean_zero_and_variance_one(shape):
    noise = NOISE_SHAPES[shape](np.random.default_rng(0), 200_000)
    np.testing.assert_allclose([noise.mean(), noise.var()], [0, 1], atol=0.02)
