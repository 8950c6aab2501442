"""The stored study across its problems, and the book's other stored tables."""

import numpy as np
import pandas as pd

from svmelm._tables import read_stored
from svmelm.study._stored.load import RESULTS, load_results
from svmelm.study._stored.problems import JUDGED, PROBLEMS
from svmelm.study._stored.resume import TABLE_FORMAT

__all__ = ["gaps", "load_problems", "load_table"]

CURVED_GAIN = 0.1
_TITLES = {
    "sinc": "SinC",
    "auto-mpg": "Auto MPG",
    "dna": "DNA",
    "king-county": "King County",
}
_TITLES |= {f"friedman{k}": f"Friedman {k}" for k in (1, 2, 3)}


def load_table(name: str) -> pd.DataFrame:
    """Open one of the book's other stored tables.

    Parameters
    ----------
    name : str
        "searches" has every row of every problem's results, with the problem in `data`.
        "entry" has the errors that tell which tables are curved, "audit" sets searches
        beside dense grids, "checks" refits the ridge ELM with twice the nodes, and
        "choices" repeats the study under other fair choices. ``docs/study.md`` lists
        their columns, and the tables behind the chapters on theory.
    """
    if name == "searches":
        studies = {problem: load_results(problem) for problem in PROBLEMS}
        return pd.concat(
            [s.results.assign(data=data, task=s.task) for data, s in studies.items()],
            ignore_index=True,
        )
    names = sorted({path.stem for path in RESULTS.glob("*.csv")} - PROBLEMS.keys())
    if name not in names:
        raise ValueError(f"unknown table {name!r}; choose from {['searches', *names]}")
    return read_stored(RESULTS / f"{name}.csv", TABLE_FORMAT)


def load_problems() -> pd.DataFrame:
    """The study's problems, by name: `title`, `task`, `small_size` and `kind`.

    A table that reaches 4,000 training rows is "curved" if default boosting or a default
    random forest has 10% less error than a linear model, and "flat" if not. The other kinds
    are "short", "generator" and "unjudged".

    Examples
    --------
    >>> load_problems().loc["letter", ["title", "task", "kind"]].tolist()
    ['Letter', 'classification', 'curved']
    """
    errors = load_table("entry").pivot(index="data", columns="model")["test_error"]
    gains = 1 - errors[["boosting", "forest"]].min(axis=1) / errors["linear"]
    kinds = dict.fromkeys(JUDGED, "short") | {
        name: "curved" if gain >= CURVED_GAIN else "flat"
        for name, gain in gains.items()
    }
    rows = {
        name: (
            _TITLES.get(problem.name, name.replace("-", " ").capitalize()),
            problem.task,
            problem.small_size,
            kinds.get(name, "generator" if problem.noise else "unjudged"),
        )
        for name, problem in PROBLEMS.items()
    }
    return pd.DataFrame(rows.values(), [*rows], ["title", "task", "small_size", "kind"])


def gaps(rows: pd.DataFrame, *, reference: str = "svm") -> pd.DataFrame:
    """Each model's error over the reference's, less 1, for every problem and size.

    For RMSE this is the median ratio over the repeats. An error rate may be zero in one
    repeat, so for classes the errors are pooled before they are divided.

    Parameters
    ----------
    rows : DataFrame
        Rows like those of ``load_table("searches")``. A model is compared on the repeats
        that it shares with the reference.
    reference : str

    Returns
    -------
    DataFrame with a column for each model, indexed by `data` and `n_train`.

    Examples
    --------
    >>> found = gaps(load_table("searches"))
    >>> bool(found.loc[("concrete", 800), "linear"] > 0.5)
    True
    """
    cells = ["data", "n_train"]
    errors = rows.pivot(index=[*cells, "repeat"], columns="model", values="test_error")
    paired = errors.notna().mul(errors[reference], axis=0).where(errors.notna())
    pooled = (
        errors.where(paired.notna()).groupby(cells).mean()
        / paired.groupby(cells).mean()
    )
    with np.errstate(divide="ignore"):  # only an error rate is ever zero
        medians = np.exp(np.log(errors / paired).groupby(cells).median())
    classes = rows.groupby(cells)["task"].first() == "classification"
    return medians.mask(classes, pooled, axis=0) - 1
