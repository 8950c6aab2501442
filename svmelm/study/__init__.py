"""Comparisons of the machines at growing sample sizes, and the book's stored study."""

from svmelm.study._compare import compare
from svmelm.study._results import Comparison
from svmelm.study._stored.load import load_results
from svmelm.study._stored.plan import run_study
from svmelm.study._stored.timings import load_timings
from svmelm.study._verdicts import median_interval

__all__ = [
    "Comparison",
    "compare",
    "load_results",
    "load_timings",
    "median_interval",
    "run_study",
]
