"""A short program that fits the recommended model to the whole table."""

from textwrap import indent
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context

from svmelm.cli._advice import Advice
from svmelm.study import Comparison
from svmelm.study._contender import Contender, Protocol
from svmelm.study._contenders import CONTENDERS

_MODELS = ("svm", "elm", "narrow-elm", "wide-elm", "ridge-elm", "linear", "boosting")
_MOST_EXACT_ROWS = 16_000  # whose N x N matrix takes 2 GB
_FACTOR_SIZE = 10**8  # rows times rank: 0.8 GB
_WIDEST, _WIDEST_ON_MANY_ROWS = 2**15, 2**12
_PROGRAM = """\
from sklearn.compose import {composers}
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
{imports}

{reading}
numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
prepare = make_column_transformer(
    (numbers, X.select_dtypes("number").columns),
    remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
)
machine = {machine}
model = make_pipeline(prepare, machine)
{fitting}  # then model.predict(new_rows)
"""


def refit_program(
    comparison: Comparison, advice: Advice, y: pd.Series, reading: str
) -> tuple[str, str] | None:
    """The program, and what it changes for the whole table. `reading` gives X and y."""
    if advice.model not in _MODELS:
        return None
    regression = comparison.task == "regression"
    settings, seed = _typical_winner(comparison, advice)
    change = ""
    if advice.model == "svm":
        # Classes are fitted two at a time.
        n_rows = len(y) if regression else y.value_counts().iloc[:2].sum()
        change = _fit_rank(settings, n_rows, len(y))
    elif "n_hidden" in settings:
        change = _fit_width(settings, advice.n_train, len(y))

    protocol = Protocol(balanced=comparison.score == "balanced error")
    found = CONTENDERS[advice.model](comparison.task, protocol)
    if isinstance(found, Contender):
        machine = found.build(settings, seed)
    else:
        machine = found.set_params(random_state=seed)
    with config_context(print_changed_only=True):
        estimator, _, arguments = repr(machine).removesuffix(")").partition("(")
    arguments = indent("".join(f"{a}\n" for a in f"{arguments},".split()), "    ")

    package, room, *_ = type(machine).__module__.split(".")
    imports = f"from svmelm import {estimator}, datasets"
    if package == "sklearn":
        imports = f"from sklearn.{room} import {estimator}\nfrom svmelm import datasets"
    composers, fitting = "make_column_transformer", []
    if regression:
        composers = f"TransformedTargetRegressor, {composers}"
        fitting.append(
            "model = TransformedTargetRegressor(model, transformer=StandardScaler())"
        )
    if regression != (y.dtype == float):
        fitting.append(f"y = y.astype({'float' if regression else 'str'})")
    program = _PROGRAM.format(
        composers=composers,
        imports=imports,
        reading=reading,
        machine=f"{estimator}(\n{arguments})" if "=" in arguments else f"{estimator}()",
        fitting="\n".join([*fitting, "model.fit(X, y)"]),
    )
    return program, change


def _fit_rank(settings: dict[str, Any], n_together: int, n_rows: int) -> str:
    if "n_components" not in settings and n_together > _MOST_EXACT_ROWS:
        settings["n_components"] = min(2000, max(100, _FACTOR_SIZE // n_rows))
    if rank := settings.get("n_components"):
        return f"To make room for them, it approximates the kernel matrix at rank {rank:,}."
    return ""


def _fit_width(settings: dict[str, Any], n_train: int, n_rows: int) -> str:
    tuned = width = settings["n_hidden"]
    # Without a penalty, more rows would bring a wide layer near its worst case, L = N.
    if "alpha" not in settings and tuned > n_train:
        width = min(round(tuned * n_rows / n_train), _WIDEST)
    if n_rows > _MOST_EXACT_ROWS:
        width = min(tuned, _WIDEST_ON_MANY_ROWS)
    if width == tuned:
        return ""
    settings["n_hidden"] = width
    if "alpha" in settings:  # in proportion to L, as in the search
        settings["alpha"] = float(f"{settings['alpha'] * width / tuned:.4g}")
    reason = (
        "To stay wider than the table" if width > tuned else "To make room for them"
    )
    return f"{reason}, its layer has {width:,} nodes in place of {tuned:,}."


def _typical_winner(
    comparison: Comparison, advice: Advice
) -> tuple[dict[str, Any], int]:
    """The settings and seed of the winner nearest to the others. A mixture of medians may
    be a poor setting."""
    results = comparison.results
    rows = results[
        (results["model"] == advice.model) & (results["n_train"] == advice.n_train)
    ]
    chosen = rows.filter(like="param_").dropna(axis=1).astype(float)
    logs = np.log(chosen.clip(lower=1e-300))
    typical = int(np.argmin((logs - logs.median()).abs().sum(axis=1)))
    settings = {
        key.removeprefix("param_"): int(x) if "_n_" in key else float(f"{x:.4g}")
        for key, x in chosen.iloc[typical].items()
    }
    return settings, int(rows["seed"].iloc[typical])
