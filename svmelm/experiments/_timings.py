"""The timing experiments behind the chapter on cost. They want an idle machine."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import svm
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV

from svmelm.elm import ELMRegressor, ELMRegressorCV
from svmelm.experiments._large_samples import STUDIES
from svmelm.experiments._load import RESULTS, load_table
from svmelm.experiments._oracle import Entry
from svmelm.experiments._resume import Job, digest, read_stored
from svmelm.experiments._sample_size import stored_settings
from svmelm.study._contenders import Protocol
from svmelm.study._trial import Record, measure_machine
from svmelm.svm import SVR

LIBSVM_CAP = 200_000  # iterations; a tuned fit on 10,000 rows could take an hour
LIBSVM_ROWS = 10_000
QUICK_FIT_SECONDS = 0.05  # a quicker fit is timed three times, and the best is kept
RACES = {
    ("sinc", 10_000): 9,  # repeats: most where the errors vary most
    ("friedman1", 5000): 1,
    ("friedman2", 10_000): 5,
    ("friedman3", 5000): 1,
    ("diamonds", 10_000): 1,
    ("flights", 10_000): 1,
    ("friedman2", 100_000): 3,
    ("flights", 100_000): 1,
}


class Fit(NamedTuple):
    experiment: str
    data: str
    n_train: int
    repeat: int
    machine: str
    settings: dict[str, Any]


def load_timings() -> pd.DataFrame:
    """Open the stored timings: a row per fit, in processor seconds on one thread.

    The `experiment` is "tuned" (the winners of the large-sample studies), "wider" (the
    ridge ELM's winners at twice their width), "frontier" (cheaper settings around the
    winners), "fixed" (one setting, growing N), "width" (one N, growing L) or "search" (one
    grid, by cross-validation and by leave-one-out). The `machine` "libsvm" is
    scikit-learn's SVR, "svm" is our exact one and "low-rank-svm" is ours with
    `n_components`. Where `converged` is false, the solver was stopped at a cap.

    Examples
    --------
    >>> sorted(load_timings().query("experiment == 'tuned'")["machine"].unique())
    ['elm', 'libsvm', 'low-rank-svm', 'ridge-elm', 'svm']
    """
    return read_stored(RESULTS / "timings.csv")


def jobs() -> Iterator[Job]:
    fits = [*_scaling(), *_tuned(), *_frontiers(), *_wider()]
    for _, group in groupby(fits, key=lambda fit: fit[:4]):
        together = list(group)
        problem = STUDIES[f"{together[0].data}-large"].problem
        key = digest(problem, [*map(_rounded, together)], LIBSVM_CAP, QUICK_FIT_SECONDS)
        yield Job("timings.csv", key, len(together), partial(time_fits, together))


def _rounded(fit: Fit) -> Fit:
    """Versions of pandas read a stored setting with different last digits."""
    floats = {k: f"{v:.4g}" for k, v in fit.settings.items() if isinstance(v, float)}
    return fit._replace(settings=fit.settings | floats)


def time_fits(fits: list[Fit]) -> list[Record]:
    """Time some fits to one draw of the data."""
    _, name, n_train, repeat, *_ = fits[0]
    problem = STUDIES[f"{name}-large"].problem
    seed = problem.seeds(repeat + 1, f"testing {n_train}")[repeat]
    split = Entry(problem, n_train, "svm", Protocol()).split(seed)
    records = []
    for fit in fits:
        model = _model(fit, seed)
        runs = [measure_machine(model, split)]
        if runs[0]["fit_seconds"] < QUICK_FIT_SECONDS:
            runs += [measure_machine(model, split) for _ in range(2)]
        record = dict(zip(Fit._fields[:-1], fit, strict=False)) | runs[0]
        for column in ("fit_seconds", "predict_seconds"):
            record[column] = min(run[column] for run in runs)
        if hasattr(model, "support_"):
            record["n_iter"] = np.sum(model.n_iter_)
            record["solver"] = getattr(model, "solver_", "libsvm")
        scalars = {k: v for k, v in fit.settings.items() if np.isscalar(v)}
        records.append(record | {f"param_{k}": v for k, v in scalars.items()})
    return records


def _model(fit: Fit, seed: int) -> BaseEstimator:
    settings = dict(fit.settings)
    if fit.machine == "libsvm":
        # The cache holds the whole kernel matrix, as our exact solver's memory does.
        cap = -1 if fit.experiment == "fixed" else LIBSVM_CAP
        return svm.SVR(**settings, cache_size=1000, max_iter=cap)
    if fit.machine == "three folds":
        grid = {name: settings.pop(name) for name in ("n_hidden", "alpha")}
        model = ELMRegressor(**settings, random_state=seed)
        return GridSearchCV(model, grid, cv=3, scoring="neg_mean_squared_error")
    if fit.machine == "leave-one-out":
        widths, alphas = settings.pop("n_hidden"), settings.pop("alpha")
        return ELMRegressorCV(widths, alphas=alphas, **settings, random_state=seed)
    machine = SVR if fit.machine.endswith("svm") else ELMRegressor
    return machine(**settings, random_state=seed)


def _scaling() -> Iterator[Fit]:
    for size in (625, 1250, 2500, 5000, 10_000):
        fixed = partial(Fit, "fixed", "friedman1", size, 0)
        settings = {"C": 30.0, "gamma": 0.025, "epsilon": 0.125}
        yield fixed("libsvm", settings)
        yield fixed("svm", settings)
        yield fixed("low-rank-svm", settings | {"n_components": 256})
        yield fixed("elm", {"n_hidden": 256})
    for power in range(4, 12):
        yield Fit("width", "friedman1", 10_000, 0, "elm", {"n_hidden": 2**power})
    grid = {
        "n_hidden": list(range(40, 401, 40)),
        "alpha": [10.0**k for k in range(-7, 3)],
    }
    for machine in ("three folds", "leave-one-out"):
        yield Fit(
            "search", "friedman1", 3000, 0, machine, grid | {"weight_scale": 0.25}
        )


def _winners(name: str, size: int) -> dict[str, Record]:
    """The large-sample study's settings, by machine."""
    rows = load_table("searches").set_index(["variant", "data", "n_train"]).sort_index()
    found = {
        record["model"]: stored_settings(record)
        for record in rows.loc["study", name, size].to_dict("records")
    }
    exact = {key: found["svm"][key] for key in ("C", "gamma", "epsilon")}
    winners = {"libsvm": exact} if size <= LIBSVM_ROWS else {}
    winners |= {"svm": exact} if size <= 1000 else {}
    return (
        winners
        | {"low-rank-svm": found["svm"]}
        | {m: found[m] for m in ("elm", "ridge-elm")}
    )


def _tuned() -> Iterator[Fit]:
    for name in ("sinc", "friedman2"):
        for cell in STUDIES[f"{name}-large"].cells:
            for machine, settings in _winners(name, cell.size).items():
                yield Fit("tuned", name, cell.size, 0, machine, settings)


def _wider() -> Iterator[Fit]:
    for fit in _tuned():
        if fit.machine == "ridge-elm":
            doubled = {name: 2 * fit.settings[name] for name in ("n_hidden", "alpha")}
            yield fit._replace(experiment="wider", settings=fit.settings | doubled)


def _frontiers() -> Iterator[Fit]:
    for (name, size), n_repeats in RACES.items():
        for repeat, (machine, winner) in product(
            range(n_repeats), _winners(name, size).items()
        ):
            if machine != "libsvm" or repeat == 0:
                for settings in _cheaper(machine, winner):
                    yield Fit("frontier", name, size, repeat, machine, settings)


def _cheaper(machine: str, winner: Record) -> Iterator[Record]:
    """The winner first, then settings that give up some accuracy for speed."""
    if machine == "libsvm":
        # SMO is quick at a small C, which a narrower kernel makes up for.
        for k in range(4):
            yield winner | {"C": winner["C"] / 16**k, "gamma": winner["gamma"] * 2**k}
        return
    size, scale = (
        ("n_components", "gamma") if "C" in winner else ("n_hidden", "weight_scale")
    )
    ladder = np.round(winner[size] * 2 ** -np.arange(0, 8.1, 0.5)).astype(int)
    for count, factor in product(dict.fromkeys(ladder[ladder >= 4].tolist()), (1, 0.5)):
        settings = winner | {size: count, scale: winner[scale] * factor}
        if "alpha" in winner:
            settings["alpha"] *= count / winner[size]
        if "C" in winner:
            settings["C"] /= factor**3  # a wider kernel needs a larger C
        yield settings
