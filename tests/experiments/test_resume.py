from dataclasses import replace
from functools import partial

import pandas as pd
import pytest

from svmelm import SVR
from svmelm.experiments import _oracle, _problems, _sample_size
from svmelm.experiments.__main__ import main
from svmelm.experiments._problems import PROBLEMS
from svmelm.experiments._resume import Job, digest, run_jobs
from svmelm.study import _splits, _sweeps, _validation, load_results
from svmelm.study._contenders import CONTENDERS, KernelRidge, Protocol


def squares(*numbers):
    return [{"x": x, "square": x * x} for x in numbers]


def job(*numbers):
    return Job("t.csv", digest(numbers), len(numbers), partial(squares, *numbers))


def read(directory):
    return pd.read_csv(directory / "t.csv", encoding="utf-8")


def interrupt():
    raise KeyboardInterrupt


def test_an_interrupted_run_loses_nothing_and_counts_nothing_twice(tmp_path):
    jobs = [job(1, 2), job(3), job(4)]
    with pytest.raises(KeyboardInterrupt):
        run_jobs([jobs[0], replace(jobs[1], run=interrupt), jobs[2]], tmp_path)
    assert run_jobs(jobs, tmp_path) == 2
    assert run_jobs(jobs, tmp_path) == 0
    assert read(tmp_path)["square"].tolist() == [1, 4, 9, 16]


def test_changed_settings_reuse_no_row_and_destroy_none(tmp_path):
    run_jobs([job(1, 2), job(3)], tmp_path)
    before = (tmp_path / "t.csv").read_bytes()
    assert run_jobs([job(1, 5), job(3)], tmp_path) == 1
    assert read(tmp_path)["x"].tolist() == [1, 5, 3]
    assert [path.read_bytes() for path in tmp_path.glob("*.old")] == [before]


def test_a_job_gets_the_rows_that_it_needs_even_in_a_later_run(tmp_path):
    def total(rows):
        return [{"total": sum(row["square"] for row in rows)}]

    first = job(1, 2)
    run_jobs([first], tmp_path)
    run_jobs([Job("u.csv", digest(), 1, total, (first,)), first], tmp_path)
    assert pd.read_csv(tmp_path / "u.csv", encoding="utf-8")["total"].tolist() == [5]


def trials(problem=PROBLEMS["sinc"]):
    contender = KernelRidge("regression")
    return list(_sample_size.trials("t.csv", problem, "k", contender, [12, 15], 2))


def test_a_trial_that_lost_a_size_is_run_again(tmp_path):
    run_jobs(trials(), tmp_path)
    whole = load_results(tmp_path / "t.csv").results
    read(tmp_path).drop(index=1).to_csv(tmp_path / "t.csv", index=False)
    assert run_jobs(trials(), tmp_path) == 1
    again = load_results(tmp_path / "t.csv").results
    assert again["test_error"].tolist() == pytest.approx(whole["test_error"].tolist())


def test_the_digest_covers_the_protocol_and_not_the_estimators(monkeypatch):
    def keys():
        return [job.key for job in _sample_size.jobs("sinc", quick=True)]

    before = keys()
    monkeypatch.setattr(SVR, "get_params", lambda self, deep=True: {"new": 1})
    assert keys() == before
    assert trials(replace(PROBLEMS["sinc"], noise=0.5))[0].key != trials()[0].key
    monkeypatch.setattr(_validation, "CLEAR_GAIN", 0.5)
    assert not any(key in before for key in keys())


def constants():
    """Every number, or collection of them, that the searches' modules and classes set."""
    modules = [_splits, _validation, _sweeps, _problems, _oracle]
    classes = [*CONTENDERS.values(), _validation.ValidationLoss, _oracle.DrawLoss]
    for owner in [*modules, *classes]:
        for name, value in vars(owner).items():
            imported = (owner, name) == (_oracle, "LARGEST_CROSS_VALIDATED")
            ignored = name.startswith("_") or name in ("BLOCK_ROWS", "REPEATS_A_JOB")
            if isinstance(value, int | float | tuple | list) and not (
                ignored or imported
            ):
                yield pytest.param(owner, name, id=f"{owner.__name__}.{name}")
    for model, kind in CONTENDERS.items():
        if model != "textbook-elm":  # its one bound is the protocol's max_width
            yield pytest.param(kind, "bounds", id=f"{kind.__name__}.bounds")


@pytest.mark.parametrize(("owner", "name"), list(constants()))
def test_every_constant_of_the_protocol_is_in_the_digest(monkeypatch, owner, name):
    def keys():
        for model in CONTENDERS:
            entry = _oracle.Entry(PROBLEMS["sinc"], 1000, model, Protocol())
            searched = entry.search_job("t.csv", 1, None)
            yield entry.grid_job("t.csv", 1, searched).key

    before, value = list(keys()), getattr(owner, name)
    if isinstance(value, dict):
        changed = {key: (low - 1, high) for key, (low, high) in value.items()}
    else:
        changed = 2 * value + 1 if isinstance(value, int | float) else value[:-1]
    monkeypatch.setattr(owner, name, changed)
    assert list(keys()) != before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "damaged"),
        ("a,settings,format\n1,s,1\n2", "line 3 lacks values"),
        ("a,settings,format\n1,s,1\n1,2,3,4,5\n", "damaged"),
        ("a,settings,format\n1,s,2\n", "not in format 1"),
        ("name,age\nx,3\n", "another kind of table"),
    ],
)
def test_a_damaged_table_gets_one_line_and_is_left_alone(tmp_path, text, message):
    (tmp_path / "sinc.csv").write_text(text, encoding="utf-8")
    with pytest.raises(SystemExit, match=message) as refusal:
        main(["--quick", "--only", "sinc", "--out", str(tmp_path)])
    assert "\n" not in str(refusal.value)
    assert (tmp_path / "sinc.csv").read_text(encoding="utf-8") == text


def test_an_unwritable_folder_gets_one_line(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="Cannot use"):
        main(["--quick", "--out", str(tmp_path / "file" / "study")])
