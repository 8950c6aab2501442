"""Opening the stored tables."""

from os import PathLike
from pathlib import Path

import pandas as pd

from svmelm.experiments._resume import read_stored
from svmelm.study import _results_file
from svmelm.study._results import Comparison

RESULTS = Path(__file__).with_name("results")


def load_results(name: str | PathLike[str]) -> Comparison:
    """Open a stored study.

    Parameters
    ----------
    name : str or path
        One of the book's studies of sample size: "sinc", "friedman1", "friedman2",
        "friedman3", "abalone", "auto-mpg", "concrete", "diamonds", "breast-cancer" or
        "digits". Or one of large samples: "sinc-large", "friedman1-large",
        "friedman2-large", "friedman3-large", "diamonds-large", "flights-large",
        "sinc-laplace-large", "sinc-skewed-large" or "friedman3-laplace-large". Or a file
        written by :meth:`Comparison.save` or by the command line.

    Examples
    --------
    >>> load_results("concrete").results["n_train"].unique().tolist()
    [20, 50, 100, 300, 800]
    """
    studies = [
        path.stem for path in sorted(RESULTS.glob("*.csv")) if _is_study(path.stem)
    ]
    path = RESULTS / f"{name}.csv" if name in studies else Path(name)
    if not path.is_file():
        raise ValueError(
            f"{str(name)!r} is neither a file nor a stored study: {', '.join(studies)}"
        )
    return Comparison(*_results_file.read(path))


def load_table(name: str) -> pd.DataFrame:
    """Open one of the tables that test the studies themselves.

    Parameters
    ----------
    name : {"audit", "choices", "searches", "checks"}
        "audit" sets each search beside a dense grid. "choices" repeats three problems
        under other fair choices of protocol. "searches" holds the settings chosen for the
        large samples, and "checks" their errors with half or twice the rank or width, with
        the settings chosen again, with the best of a grid, and with the textbook ELM's
        inputs in [0, 1]. ``docs/study.md`` lists the columns.
    """
    paths = sorted([*RESULTS.glob(f"{name}.csv"), *RESULTS.glob(f"*.{name}.csv")])
    if not paths:
        raise ValueError(
            f"unknown table {name!r}; choose from audit, choices, searches, checks"
        )
    return pd.concat(map(read_stored, paths), ignore_index=True)


def _is_study(stem: str) -> bool:
    return "." not in stem and stem not in ("audit", "ranks", "timings")
