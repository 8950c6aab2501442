"""The large samples' searches and their audits, run small."""

from dataclasses import replace

import numpy as np
import pytest

from svmelm.experiments import _audit
from svmelm.experiments._oracle import Entry, winner
from svmelm.experiments._problems import PROBLEMS
from svmelm.study._contenders import Protocol

SINC = replace(PROBLEMS["sinc"], test_size=200)


@pytest.mark.parametrize("model", ["svm", "elm"])
def test_a_search_reports_its_winners_loss_and_a_grid_is_no_worse(model):
    entry = Entry(SINC, 1200, model, Protocol(n_components=16, max_width=32))
    job = entry.search_job("t.csv", 1, None)
    [found] = job.run()
    [seed] = SINC.seeds(1, "tuning 1200")
    split = entry.split(seed, tuning=True)
    fitted = split.fit(entry.contender.model(winner([found]), 1, seed))
    loss = np.mean(split.errors(fitted.predict(split.X_test)) ** 2)
    assert found["loss"] == pytest.approx(loss, rel=1e-2)
    assert loss < SINC.noise**2 / 10

    [again] = entry.search_job("t.csv", 1, job, short=True).run([found])
    [audited] = entry.grid_job("t.csv", 1, job).run([found])
    assert max(again["loss"], audited["loss"]) <= 1.01 * found["loss"]


def test_an_audit_finds_a_search_that_stopped_short(monkeypatch):
    [honest] = _audit.audit(SINC, "kernel-ridge", 100, 0)
    kind = _audit.CONTENDERS["kernel-ridge"]
    monkeypatch.setattr(kind, "starts", lambda self, n_train: [(0, -12)])
    monkeypatch.setattr(kind, "moves", [])
    [stuck] = _audit.audit(SINC, "kernel-ridge", 100, 0)
    assert honest["regret"] < 0.05
    assert stuck["regret"] > 0.5
