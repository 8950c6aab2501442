import shutil
from math import ceil

import numpy as np
import pytest

from svmelm.experiments import _timings, load_table
from svmelm.experiments.__main__ import NAMES, plan
from svmelm.experiments._choices import NormalInputs, OtherSplit
from svmelm.experiments._large_samples import STUDIES
from svmelm.experiments._load import RESULTS
from svmelm.experiments._oracle import Entry, reserved_rows
from svmelm.experiments._problems import NOISE_SHAPES
from svmelm.experiments._resume import Store
from svmelm.experiments._sample_size import SIZES
from svmelm.study import load_results, median_interval, run_study
from svmelm.study._contenders import CONTENDERS, Protocol


def test_the_stored_tables_are_whole_and_current(tmp_path):
    copy = shutil.copytree(RESULTS, tmp_path / "results")
    jobs = [*(job for name in NAMES for job in plan(name)), *_timings.jobs()]
    store = Store(jobs, copy)
    assert not store.missing()
    assert not store.changed


@pytest.mark.parametrize("name", SIZES)
def test_stored_searches_can_be_recomputed(name):
    again = run_study(name, sizes=[50], n_repeats=1, models=list(CONTENDERS)).results
    stored = load_results(name).results.query("n_train == 50 and repeat == 0")
    # A solver's tolerance and an ill-conditioned H let processors differ slightly.
    np.testing.assert_allclose(again["test_error"], stored["test_error"], rtol=1e-2)


@pytest.mark.parametrize("model", ["svm", "ridge-elm", "kernel-ridge"])
def test_stored_choices_give_their_stored_errors(model):
    study = STUDIES["friedman2-large"]
    rows = f"model == '{model}' and n_train == 10000 and variant == 'study'"
    chosen = load_table("searches").query(f"data == 'friedman2' and {rows}")
    entry = study.entry(study.cells[1], model)
    [again] = entry._test(range(1), chosen.to_dict("records"))
    stored = load_results(study.name).results.query(rows)["test_error"].iloc[0]
    assert again["test_error"] == pytest.approx(stored, rel=1e-2)


def test_no_day_of_flights_straddles_the_reserved_parts():
    parts = reserved_rows(STUDIES["flights-large"].problem)
    days = [set(part.groups) for part in parts]
    assert sum(map(len, days)) == len(set.union(*days))
    assert sum(map(len, parts)) == 327_346


@pytest.mark.parametrize("shape", NOISE_SHAPES)
def test_every_noise_has_mean_zero_and_variance_one(shape):
    noise = NOISE_SHAPES[shape](np.random.default_rng(0), 200_000)
    np.testing.assert_allclose([noise.mean(), noise.var()], [0, 1], atol=0.02)


def test_the_chapters_power_calculation_gives_intervals_three_points_wide():
    count, rng = ceil((4.92 * 0.16 / 0.03) ** 2), np.random.default_rng(0)
    samples = rng.normal(0, 0.16, (200, count))
    widths = [np.ptp(median_interval(z)) for z in samples]
    assert np.mean(widths) == pytest.approx(0.03, rel=0.05)


@pytest.mark.parametrize(("scaling", "low"), [("range", -1), ("unit", 0)])
def test_the_textbook_elm_sees_inputs_in_the_range_asked_for(scaling, low):
    protocol = Protocol(scaling=scaling)
    X = (
        Entry(STUDIES["diamonds-large"].problem, 500, "textbook-elm", protocol)
        .split(0)
        .X
    )
    np.testing.assert_allclose(X.min(axis=0), low)
    np.testing.assert_allclose(X.max(axis=0), 1)


def test_normal_inputs_keep_the_variance_and_the_target():
    rng = np.random.default_rng(0)
    train, test = NormalInputs("sinc", 100, noise=0.1).generate(100_000, rng)
    x = test.numbers[:, 0]
    np.testing.assert_allclose(test.y, np.sin(x) / x)
    assert train.numbers.var() == pytest.approx(20**2 / 12, rel=0.02)


def test_another_split_reserves_other_test_rows():
    problem = STUDIES["diamonds-large"].problem
    usual = reserved_rows(problem)[2]
    other = reserved_rows(OtherSplit(problem.name, problem.test_size))[2]
    assert np.isin(other.groups, usual.groups).mean() < 0.2
