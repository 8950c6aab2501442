"""The problems of the book's studies: generators, and bundled tables."""

from dataclasses import dataclass
from functools import cache
from zlib import crc32

import numpy as np

from svmelm import datasets
from svmelm.datasets._bundled import CLASSIFICATIONS
from svmelm.study._compare import repeat_seeds
from svmelm.study._inputs import as_table
from svmelm.study._splits import TableSource
from svmelm.study._table import Table, Task
from svmelm.study._trial import Record
from svmelm.study._verdicts import DEFAULT_MARGINS

POOL_ROWS = 10_000
LARGE, LARGEST = 4000, 10_000

# Each has mean 0 and variance 1.
NOISE_SHAPES = {
    "laplace": lambda rng, n: rng.laplace(scale=0.5**0.5, size=n),
    "skewed": lambda rng, n: rng.exponential(size=n) - 1,
}


@dataclass(frozen=True)
class Problem:
    name: str
    test_size: int
    sizes: tuple[int, ...]
    noise: float | None = None  # of a generator's training targets; None for a table
    noise_shape: str = "gaussian"

    @property
    def label(self) -> str:
        return self.name + (
            "" if self.noise_shape == "gaussian" else f"-{self.noise_shape}"
        )

    @property
    def task(self) -> Task:
        return "classification" if self.name in CLASSIFICATIONS else "regression"

    @property
    def small_size(self) -> int:
        """Where claim 2's first half is tested: 50 rows, or ten a class if that is more."""
        return min(size for size in self.sizes if size >= 50)

    def __call__(self, rng: np.random.Generator) -> tuple[Table, Table]:
        """A pool, whose first N rows are the training set of size N, and a test set."""
        if self.noise is None:
            return TableSource(self.table(), self.test_size)(rng)
        # Test targets are noise-free, so their error is the excess risk.
        pool = self._sample(POOL_ROWS, self.noise, rng)
        return pool, self._sample(self.test_size, 0.0, rng)

    def table(self) -> Table:
        return _table(self.name, distinct=max(self.sizes) >= LARGE)

    def seeds(self, n_repeats: int, purpose: str = "") -> list[int]:
        return repeat_seeds(crc32((self.name + purpose).encode()), n_repeats)

    def labels(self) -> Record:
        """The columns that every row of a study of this problem carries."""
        noise = {} if self.noise is None else {"noise": self.noise}
        return noise | {"task": self.task, "margin": DEFAULT_MARGINS[self.task]}

    def _sample(self, n_rows: int, noise: float, rng: np.random.Generator) -> Table:
        gaussian = noise if self.noise_shape == "gaussian" else 0.0
        if self.name == "sinc":
            X, y = datasets.make_sinc(n_rows, noise=gaussian, rng=rng)
        else:
            variant = int(self.name[-1])
            X, y = datasets.make_friedman(
                n_rows, variant=variant, noise=gaussian, rng=rng
            )
        if self.noise_shape != "gaussian":
            y += noise * NOISE_SHAPES[self.noise_shape](rng, n_rows)
        no_categories = np.empty((n_rows, 0), dtype=np.intp)
        return Table(X, no_categories, y, np.arange(n_rows), "regression")


_R, _C = (20, 50, 300), (50, 300)
PROBLEMS = {
    problem.label: problem
    for problem in [
        Problem("sinc", 2000, (*_R, 1000, LARGE), noise=0.1),
        Problem("friedman1", 2000, (*_R, 1000, LARGE), noise=1.0),
        Problem("friedman2", 2000, (*_R, 1000, LARGE), noise=125.0),
        Problem("friedman3", 2000, (*_R, 1000, LARGE), noise=0.1),
        Problem("sinc", 2000, (1000, LARGE), noise=0.1, noise_shape="laplace"),
        Problem("sinc", 2000, (1000, LARGE), noise=0.1, noise_shape="skewed"),
        Problem("friedman3", 2000, (1000, LARGE), noise=0.1, noise_shape="laplace"),
        Problem("abalone", 1177, (*_R, 1000)),
        Problem("auto-mpg", 92, _R),
        Problem("concrete", 230, (*_R, 800)),
        Problem("bike-sharing", 4000, (*_R, 1000, LARGE)),
        Problem("california", 4000, (*_R, 1000, LARGE, LARGEST)),
        Problem("check-times", 3000, (*_R, 1000, LARGE)),
        Problem("diamonds", 4000, (*_R, 1000, LARGE, LARGEST)),
        Problem("hotel-rates", 3000, (*_R, 1000, LARGE)),
        Problem("king-county", 4000, (*_R, 1000, LARGE, LARGEST)),
        Problem("breast-cancer", 169, _C),
        Problem("dna", 2000, (*_C, 1000)),
        Problem("spambase", 2000, (*_C, 1000)),
        Problem("vehicle", 246, _C),
        Problem("adult", 4000, (*_C, 1000, LARGE)),
        Problem("credit-default", 4000, (*_C, 1000, LARGE)),
        Problem("fashion", 3900, (100, 300, 1000, LARGE, LARGEST)),
        Problem("letter", 4000, (260, 1000, LARGE, LARGEST)),
        Problem("optical-digits", 1620, (100, 300, 1000, LARGE)),
        Problem("pen-digits", 6000, (100, 300, 1000, LARGE)),
        Problem("satellite", 2400, (60, 300, 1000, LARGE)),
        Problem("shuttle", 10_000, (70, 300, 1000, LARGE, LARGEST)),
        Problem("digits", 797, (100, 300, 1000)),
        Problem("flights", 4000, (1000, LARGE)),
    ]
}

# Digits is part of Optical digits, and on Flights no learner beats a straight line.
JUDGED = [
    name
    for name, problem in PROBLEMS.items()
    if problem.noise is None and name not in ("digits", "flights")
]


@cache
def _table(name: str, *, distinct: bool) -> Table:
    X, y = datasets.load(name, encode=False)
    if name == "flights":
        # One day's flights share its weather, so a day stays on one side of a split.
        day = 31 * X["month"] + X.pop("day")
        return as_table(X, y, groups=day)
    if distinct:  # a repeated row makes H H' singular, and a wide fit ten times as slow
        first = ~X.duplicated()
        X, y = X[first], y[first]
    return as_table(X, y, balanced=False)
