"""Oracle tuning: choose a setting once, on draws of its own, then test it on fresh ones.

On a large sample a noisy hold-out cannot rank settings whose excess risks are of order
1 / N, and a search for every repeat would cost too much.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from json import dumps, loads
from math import log2

import numpy as np

from svmelm.experiments._problems import Problem
from svmelm.experiments._resume import Job, digest
from svmelm.experiments._sample_size import default_cutoff_error, search_settings
from svmelm.study._contenders import CONTENDERS, Contender, Protocol
from svmelm.study._splits import LARGEST_CROSS_VALIDATED, Split, TableSource
from svmelm.study._table import Table
from svmelm.study._trial import Record, clock, measure_point
from svmelm.study._validation import ValidationLoss, search
from svmelm.study._walk import Point, Walk, step

GAIN = 0.002
STEEP = 1.3
HALVINGS = 6
REPEATS_A_JOB = 10
# The grids that audit a search, in log2: the SVM's steps from its winner, the ELM's ranges.
SVM_GRID = (-6, -3, 0, 3, 6), (-2, -1, 0, 1, 2), (-0.5, 0, 0.5)
ELM_GRID = (-12, -10, -8, *range(-6, 2)), range(-2, 3)


@dataclass(frozen=True)
class Entry:
    """One contender on one problem at one size."""

    problem: Problem
    size: int
    model: str
    protocol: Protocol
    variant: str = "study"

    @property
    def contender(self) -> Contender:
        return CONTENDERS[self.model](self.problem.task, self.protocol)

    def split(self, seed: int, *, tuning: bool = False) -> Split:
        rng = np.random.default_rng([seed, 1])
        if self.problem.noise is None:
            pool, tuning_rows, test_rows = reserved_rows(self.problem)
            train = pool.take(rng.choice(len(pool), self.size, replace=False))
            test = tuning_rows if tuning else test_rows
        else:
            train, test = self.problem.generate(self.size, rng)
        return Split(train, test, scaling=self.contender.scaling)

    def search_job(
        self, table: str, n_draws: int, start: Job | None, *, short: bool = False
    ) -> Job:
        """The search, from the winner of `start` if given. A short one tries fewer moves."""
        protocol = search_settings(self.contender, [self.size])
        own = GAIN, STEEP, HALVINGS, DrawLoss.least_count, self._fresh_starts()
        key = digest(self, protocol, own, n_draws, short, start and start.key)
        run = partial(self._search, n_draws, short)
        return Job(table, key, 1, run, (start,) if start else ())

    def grid_job(self, table: str, n_draws: int, searched: Job) -> Job:
        """The best of a search's winner and a grid, on that search's draws."""
        key = digest(self, searched.key, SVM_GRID, ELM_GRID)
        return Job(table, key, 1, partial(self._grid, n_draws), (searched,))

    def test_jobs(self, table: str, chosen: Job, n_repeats: int) -> Iterator[Job]:
        for first in range(0, n_repeats, REPEATS_A_JOB):
            repeats = range(first, min(first + REPEATS_A_JOB, n_repeats))
            key = digest(chosen.key, repeats)
            yield Job(table, key, len(repeats), partial(self._test, repeats), (chosen,))

    def _fresh_starts(self) -> list[Point]:
        """Where a second walk begins. Tiny weights make a layer a polynomial of low
        degree, and no short step leads from there to the layer of a higher degree."""
        if self.size <= LARGEST_CROSS_VALIDATED:  # its search has several starts
            return []
        widest = log2(self.protocol.max_width or 1)
        if self.model == "elm":
            return [(widest - 0.5, weights, 1) for weights in (-6, -4, -2, 0)]
        wide_ridge = self.model == "ridge-elm" and widest > 8
        return [(widest, -2, 1, 0)] if wide_ridge else []

    def _labels(self) -> Record:
        return {
            "data": self.problem.label,
            "variant": self.variant,
            "model": self.model,
            "n_train": self.size,
        }

    def _loss(self, n_draws: int) -> "DrawLoss":
        purpose = f"tuning {self.size}" + " again" * (self.variant == "chosen again")
        seeds = self.problem.seeds(n_draws, purpose)
        draws = [(self.split(seed, tuning=True), seed) for seed in seeds]
        return DrawLoss(self.contender, self.size, draws)

    def _search(
        self, n_draws: int, short: bool, start: list[Record] | None = None
    ) -> list[Record]:
        began, contender, loss = clock(), self.contender, self._loss(n_draws)
        if short and start:
            walk = loss.walk(GAIN)
            low, high = np.transpose(list(contender.bounds_at(self.size).values()))
            walk.start([tuple(np.clip(winner(start), low, high).tolist())])
            walk.descend(contender.growth)
        else:
            walk = search(loss, winner(start) if start else None, GAIN)
        if starts := [p for p in self._fresh_starts() if p not in walk.losses]:
            first = walk.winner
            walk.start(starts)
            walk.descend([m for m in contender.directions() if not any(m[2:])])
            walk.path.append(min(first, walk.winner, key=walk.losses.__getitem__))
        for move in contender.moves:
            if np.count_nonzero(move) == 1 and not contender.costly(move):
                refine(walk, move)
        return self._choice(walk, loss, began)

    def _grid(self, n_draws: int, searched: list[Record]) -> list[Record]:
        began, loss, start = clock(), self._loss(n_draws), winner(searched)
        if self.model == "svm":
            grid = [step(start, move) for move in product(*SVM_GRID)]
        else:  # its sweep covers every width up to the cap
            grid = list(product([log2(self.protocol.max_width or 1) - 0.5], *ELM_GRID))
        walk = loss.walk(GAIN)
        walk.start([start, *grid])
        return self._choice(walk, loss, began)

    def _choice(self, walk: Walk, loss: "DrawLoss", began: float) -> list[Record]:
        contender = self.contender
        settings = contender.settings(walk.winner, loss.splits[0][0].n_features)
        found = {
            "n_draws": len(loss.splits),
            "n_settings": len(walk.tried),
            "exhausted": walk.exhausted,
            "on_edge": " ".join(contender.edges(walk.winner, self.size)) or None,
            "loss": walk.losses[walk.winner],
            "tune_seconds": clock() - began,
            "point": dumps(walk.winner),
        }
        return [self._labels() | found | {f"param_{k}": v for k, v in settings.items()}]

    def _test(self, repeats: range, chosen: list[Record]) -> list[Record]:
        records, contender, point = [], self.contender, winner(chosen)
        seeds = self.problem.seeds(repeats.stop, f"testing {self.size}")
        for repeat in repeats:
            seed = seeds[repeat]
            split = self.split(seed)
            record = self._labels() | {"repeat": repeat, "seed": seed}
            record |= measure_point(contender, point, split, seed)
            record |= {name: chosen[0][name] for name in ("n_settings", "exhausted")}
            if repeat < REPEATS_A_JOB and self.variant == "study":
                settings = contender.settings(point, split.n_features)
                record |= default_cutoff_error(contender, settings, split, seed)
            records.append(record | self.problem.labels())
        return records


class DrawLoss(ValidationLoss):
    """Whole draws are the unit here: the rows of one draw all share its fit's luck."""

    least_count = 4

    def row_losses(
        self, point: Point, split: Split, seed: int
    ) -> dict[Point, np.ndarray]:
        found = super().row_losses(point, split, seed)
        return {p: losses.mean(keepdims=True) for p, losses in found.items()}


def refine(walk: Walk, move: Point) -> None:
    """Halve a move until the loss is flat along it, so that the lattice decides nothing."""
    for halvings in range(1, HALVINGS + 1):
        both = [tuple(sign * x / 2**halvings for x in move) for sign in (1, -1)]
        walk.descend(both)
        beside = [walk.losses.get(step(walk.winner, m), 0.0) for m in both]
        if not STEEP * walk.losses[walk.winner] < max(beside) < np.inf:
            return


def winner(chosen: list[Record]) -> Point:
    return tuple(loads(chosen[0]["point"]))


@cache
def reserved_rows(problem: Problem) -> tuple[Table, Table, Table]:
    """A table's rows for training, for tuning and for testing, parted once for all."""
    rng = np.random.default_rng(problem.seeds(1, "reserve"))
    rest, test = TableSource(problem.table(), problem.test_size)(rng)
    return *TableSource(rest, problem.test_size)(rng), test
