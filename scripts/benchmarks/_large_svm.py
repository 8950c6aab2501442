"""The support vector machines on many rows, and on many classes."""

import math
import warnings
from functools import partial
from typing import Any

import numpy as np
from sklearn import svm
from sklearn.exceptions import ConvergenceWarning
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline

from benchmarks._measure import Runs, Settings, interleave, peer
from benchmarks._problems import N_TEST, Split
from benchmarks._report import (
    COST_COLUMNS,
    at_least,
    at_most,
    cost_cells,
    print_heading,
    print_table,
    print_targets,
)
from svmelm import SVC, SVR, ELMRegressor, datasets

OURS, LIBSVM, INTELEX = "svmelm", "LIBSVM", "intelex"
LINEAR, ELM = "Nystroem + LinearSVR", "ridge ELM"
RANK, C, GAMMA, EPSILON = 400, 64, 0.06, 0.15
low_rank_svr = partial(SVR, epsilon=EPSILON, random_state=0)


def peers(settings: Settings) -> None:
    data = _friedman3(settings.rows(20_000))
    models = {
        OURS: low_rank_svr(C=C, gamma=GAMMA, n_components=RANK),
        LIBSVM: svm.SVR(C=C, gamma=GAMMA, epsilon=EPSILON),
        LINEAR: make_pipeline(
            Nystroem(gamma=GAMMA, n_components=RANK, random_state=0),
            svm.LinearSVR(C=C, epsilon=EPSILON, max_iter=5000, random_state=0),
        ),
    }
    if intelex := peer("sklearnex.svm"):
        models[INTELEX] = intelex.SVR(
            C=C, gamma=GAMMA, epsilon=EPSILON, n_jobs=settings.threads
        )
    with warnings.catch_warnings():
        # LinearSVR reaches its cap, and its test error shows what that costs.
        warnings.filterwarnings("ignore", "Liblinear", ConvergenceWarning)
        runs, errors = _race(models, data, settings)
    print_targets(
        [
            *(
                at_least(f"Speed-up over {name}", runs[name].over(runs[OURS]), 10)
                for name in (LIBSVM, LINEAR)
            ),
            at_most("Test RMSE over LIBSVM's", errors[OURS] / errors[LIBSVM], 1.01),
        ]
    )


def against_elm(settings: Settings) -> None:
    models = {
        OURS: low_rank_svr(C=C, gamma=GAMMA, n_components=RANK),
        ELM: ELMRegressor(
            n_hidden=RANK, alpha=1e-3, fit_intercept=False, random_state=0
        ),
    }
    runs, _ = _race(models, _friedman3(settings.rows(100_000)), settings)
    print_targets([at_most(f"Time over the {ELM}'s", runs[OURS].over(runs[ELM]), 15)])


def million(settings: Settings) -> None:
    print_heading(f"Low-rank SVR on SinC: C = 16, gamma = 1, epsilon = {EPSILON}")
    splits = {}
    for size in map(settings.rows, (100_000, 300_000, 1_000_000)):
        train = datasets.make_sinc(size, noise=0.1, rng=0)
        splits[size] = _standardise(*train, *datasets.make_sinc(N_TEST, rng=1))
    model = partial(low_rank_svr, C=16, gamma=1, n_components=50)
    work = {str(N): partial(model().fit, data.X, data.y) for N, data in splits.items()}
    runs = list(interleave(dict(work), settings.rounds).values())
    print_table(
        ("N", "Rank", *COST_COLUMNS[:2], "Time / first", "Peak MB", "Test RMSE"),
        [
            [
                f"{N:,}",
                each.result.rank_,
                *cost_cells(each, runs[0]),
                data.rmse(each.result.predict(data.X_test)),
            ]
            for (N, data), each in zip(splits.items(), runs, strict=True)
        ],
    )
    seconds = [each.seconds for each in runs]
    exponent = np.polyfit(np.log(list(splits)), np.log(seconds), 1)[0]
    print_targets(
        [
            at_most("Exponent of time in N", exponent, 1.1),
            at_most("Peak MB", runs[-1].megabytes, 1000),
        ]
    )


def many_classes(settings: Settings) -> None:
    rng = np.random.default_rng(0)
    n_classes = settings.rows(200)
    y = np.arange(15 * n_classes) % n_classes
    centres = rng.normal(size=(n_classes, 10))[y]
    X, X_test = centres + 0.5 * rng.normal(size=(2, *centres.shape))
    print_heading(f"SVC on {n_classes} Gaussian clusters: N = {len(y):,}")
    work = {OURS: lambda: SVC().fit(X, y), LIBSVM: lambda: svm.SVC().fit(X, y)}
    runs = interleave(work, settings.rounds)
    ours, theirs = runs[OURS], runs[LIBSVM]
    print_table(
        ("Solver", *COST_COLUMNS, "Test accuracy"),
        [
            [name, *cost_cells(each, ours), f"{each.result.score(X_test, y):.3f}"]
            for name, each in runs.items()
        ],
    )
    memory = ours.megabytes / (theirs.megabytes or math.nan)
    print_targets(
        [
            at_most("Time over LIBSVM's", ours.over(theirs), 5),
            at_most("Peak memory over LIBSVM's", memory, 2),
        ]
    )


def _race(
    models: dict[str, Any], data: Split, settings: Settings
) -> tuple[dict[str, Runs], dict[str, float]]:
    """Print the table of runs, and return them with their test errors."""
    print_heading(
        f"SVR of rank {RANK} on Friedman 3: N = {len(data.y):,}, C = {C}, "
        f"gamma = {GAMMA}, epsilon = {EPSILON}"
    )
    work = {name: partial(model.fit, data.X, data.y) for name, model in models.items()}
    runs = interleave(dict(work), settings.rounds)
    errors = {name: data.rmse(m.predict(data.X_test)) for name, m in models.items()}
    print_table(
        ("Model", *COST_COLUMNS, "Test RMSE"),
        [[name, *cost_cells(runs[name], runs[OURS]), errors[name]] for name in runs],
    )
    return runs, {name: float(error) for name, error in errors.items()}


def _friedman3(n_samples: int) -> Split:
    train = datasets.make_friedman(n_samples, variant=3, noise=0.1, rng=0)
    return _standardise(*train, *datasets.make_friedman(N_TEST, variant=3, rng=1))


def _standardise(
    X: np.ndarray, y: np.ndarray, X_test: np.ndarray, y_test: np.ndarray
) -> Split:
    inputs = [(part - X.mean(axis=0)) / X.std(axis=0) for part in (X, X_test)]
    targets = [(part - y.mean()) / y.std() for part in (y, y_test)]
    return Split(inputs[0], targets[0], inputs[1], targets[1])
