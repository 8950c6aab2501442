"""Opening results files: the book's, or a user's."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from svmelm.study import _results_file
from svmelm.study._results import Comparison
from svmelm.study._stored.problems import PROBLEMS

RESULTS = Path(__file__).with_name("results")


def load_results(name: str | PathLike[str]) -> Comparison:
    """Open a stored study.

    Parameters
    ----------
    name : str or path
        One of the book's problems: a table in ``datasets.NAMES``, or one of the generators
        "sinc", "friedman1", "friedman2", "friedman3", "sinc-laplace", "sinc-skewed" and
        "friedman3-laplace". With "-large" after it, only the sizes from 1,000 up. Or a file
        written by :meth:`Comparison.save` or by the command line.

    Examples
    --------
    >>> load_results("concrete").results["n_train"].unique().tolist()
    [20, 50, 300, 800]
    """
    if isinstance(name, str) and (problem := name.removesuffix("-large")) in PROBLEMS:
        study = Comparison(*_results_file.read(RESULTS / f"{problem}.csv"))
        if name == problem:
            return study
        large = study.results[study.results["n_train"] >= 1000]
        if not large.empty:
            return replace(study, results=large.reset_index(drop=True))
    if not Path(name).is_file():
        raise ValueError(
            f"{str(name)!r} is neither a file nor a stored study: {', '.join(PROBLEMS)}"
        )
    return Comparison(*_results_file.read(Path(name)))
