from dataclasses import replace
from functools import partial

import pandas as pd
import pytest

from svmelm import SVR
from svmelm.study import (
    _elms,
    _kernel_machines,
    _splits,
    _sweeps,
    _validation,
    load_results,
)
from svmelm.study.__main__ import main
from svmelm.study._contenders import CONTENDERS
from svmelm.study._stored.plan import Entry
from svmelm.study._stored.problems import PROBLEMS
from svmelm.study._stored.resume import Job, digest, run_jobs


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


def test_a_job_may_need_a_table_that_it_does_not_write(tmp_path):
    second = Job("u.csv", digest(), 1, lambda rows: [{"n": len(rows)}], (job(1, 2),))
    with pytest.raises(ValueError, match="whole study first"):
        run_jobs([second], tmp_path)
    run_jobs([job(1, 2), job(3)], tmp_path)
    assert run_jobs([second], tmp_path) == 1
    assert len(read(tmp_path)) == 3


def trial(problem=PROBLEMS["sinc"], model="kernel-ridge"):
    return replace(Entry(problem, model, 0).job((12, 15)), table="t.csv")


def test_a_trial_that_lost_a_size_is_run_again(tmp_path):
    run_jobs([trial()], tmp_path)
    whole = load_results(tmp_path / "t.csv").results
    read(tmp_path).drop(index=1).to_csv(tmp_path / "t.csv", index=False)
    assert run_jobs([trial()], tmp_path) == 1
    again = load_results(tmp_path / "t.csv").results
    assert again["test_error"].tolist() == pytest.approx(whole["test_error"].tolist())


def test_the_digest_covers_the_problem_and_not_the_estimators(monkeypatch):
    before = trial(model="svm").key
    monkeypatch.setattr(SVR, "get_params", lambda self, deep=True: {"new": 1})
    assert trial(model="svm").key == before
    assert trial(replace(PROBLEMS["sinc"], noise=0.5)).key != trial().key


def constants():
    """Every number, or collection of them, that the searches' modules and classes set."""
    modules = [_splits, _validation, _sweeps, _elms, _kernel_machines]
    classes = [_kernel_machines.SVM, _elms.ELM, _elms.BasicELM, _elms.RidgeELM]
    for owner in [*modules, *classes]:
        for name, value in vars(owner).items():
            ignored = name.startswith("_") or name in ("BLOCK", "MAX_ITER", "sides")
            if isinstance(value, int | float | tuple | list) and not ignored:
                yield owner, name


def test_every_constant_of_the_protocol_is_in_the_digest(monkeypatch):
    def keys():
        return [Entry(PROBLEMS["sinc"], m, 0).job((4000,)).key for m in CONTENDERS]

    for owner, name in list(constants()):
        before, value = keys(), getattr(owner, name)
        changed = 2 * value + 1 if isinstance(value, int | float) else value[::-1]
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, changed)
            assert keys() != before, name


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
