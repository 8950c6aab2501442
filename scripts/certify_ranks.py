"""Run the stored random-rank experiment, continuing from the draws already saved."""

import argparse
import itertools
import zlib
from functools import partial
from importlib.metadata import version
from pathlib import Path

from svmelm import __version__
from svmelm.study.__main__ import run_or_exit
from svmelm.study._stored.resume import Job
from svmelm.study._trial import Record
from svmelm.vc import load_ranks, rank_experiment
from svmelm.vc._experiment import OUTCOMES, RANKS_FORMAT, STORED

ACTIVATIONS = ("sigmoid", "tanh", "sine")
N_FEATURES = (1, 2, 3, 5, 10, 20)
DRAWS_PER_WIDTH = {10: 20, 20: 20, 50: 20, 100: 10, 200: 2}  # a wide draw takes seconds
WEIGHT_SCALE = 1.0
MAX_BITS = 4096


def jobs(table: str = "ranks.csv") -> list[Job]:
    return [
        Job(table, draw, 1, partial(certify, draw), format=RANKS_FORMAT)
        for draw in plan()
    ]


def plan() -> list[Record]:
    """The settings of every draw, cheapest first."""
    return [
        {
            "activation": activation,
            "n_features": n_features,
            "n_hidden": n_hidden,
            "weight_scale": WEIGHT_SCALE,
            "max_bits": MAX_BITS,
            # A seed of its own for each draw, whatever else the grid holds.
            "seed": zlib.crc32(f"{activation} {n_features} {n_hidden} {draw}".encode()),
        }
        for n_hidden, n_draws in DRAWS_PER_WIDTH.items()
        for n_features, activation, draw in itertools.product(
            N_FEATURES, ACTIVATIONS, range(n_draws)
        )
    ]


def certify(settings: Record) -> list[Record]:
    options = {name: value for name, value in settings.items() if name != "seed"}
    trial = rank_experiment(**options, n_trials=1, rng=settings["seed"])
    record = {
        "format": RANKS_FORMAT,
        **settings,
        **{name: int(trial.loc[0, name]) for name in OUTCOMES},
        "svmelm_version": __version__,
        "numpy_version": version("numpy"),
        "python_flint_version": version("python-flint"),
    }
    return [record]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--out", type=Path, default=STORED, help="the CSV file to write"
    )
    path = parser.parse_args().out
    run_or_exit(jobs(path.name), path.parent, n_jobs=1)
    ranks = load_ranks(path)
    n_full = (ranks["certified_rank"] == ranks["n_hidden"]).sum()
    print(f"{n_full} of {len(ranks)} draws are certified to have full rank.")
