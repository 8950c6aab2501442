import shutil

import numpy as np
import pytest

from svmelm import datasets
from svmelm.experiments import load_table
from svmelm.study import load_results, run_study
from svmelm.study.__main__ import NAMES, jobs_of
from svmelm.study._splits import draw
from svmelm.study._stored.load import RESULTS
from svmelm.study._stored.plan import REPEATS, SMALL, TABLE_MODELS, large_tables
from svmelm.study._stored.problems import JUDGED, LARGE, NOISE_SHAPES, PROBLEMS
from svmelm.study._stored.resume import Store


def test_every_stored_row_belongs_to_the_plan(tmp_path):
    copy = shutil.copytree(RESULTS, tmp_path / "results")
    assert not Store([job for name in NAMES for job in jobs_of(name)], copy).changed


def test_the_three_tests_have_all_their_planned_repeats():
    counts = load_table("searches").groupby(["data", "n_train", "model"]).size()
    cells = [(name, PROBLEMS[name].small_size, REPEATS[SMALL]) for name in JUDGED]
    cells += [(problem.name, LARGE, REPEATS[LARGE]) for problem in large_tables()]
    for name, size, planned in cells:
        assert (counts[name, size][["elm", *TABLE_MODELS]] == planned).all(), name


@pytest.mark.parametrize("name", ["concrete", "diamonds", "satellite", "adult"])
def test_stored_searches_can_be_recomputed(name):
    size = PROBLEMS[name].small_size
    again = run_study(name, sizes=[size], n_repeats=1, models=TABLE_MODELS).results
    stored = load_results(name).results.query(f"n_train == {size} and repeat == 0")
    errors = stored.set_index("model").loc[list(TABLE_MODELS), "test_error"]
    # A solver's tolerance and an ill-conditioned H let processors differ slightly.
    np.testing.assert_allclose(again["test_error"], errors, rtol=1e-2)


def test_the_basic_elm_is_the_side_that_validation_prefers():
    rows = load_results("satellite").results.set_index(["model", "n_train", "repeat"])
    narrow, wide, basic = (rows.loc[m] for m in ("narrow-elm", "wide-elm", "elm"))
    chose_wide = wide["validation_error"] < narrow["validation_error"]
    assert 0 < chose_wide.mean() < 1
    expected = wide["test_error"].where(chose_wide, narrow["test_error"])
    assert basic["test_error"].equals(expected)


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
