"""Run the stored random-rank experiment, continuing from the draws already saved."""

import argparse
from pathlib import Path

from svmelm.experiments import _ranks
from svmelm.experiments.__main__ import run_or_exit
from svmelm.experiments._load import RESULTS

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--out", type=Path, default=RESULTS / "ranks.csv", help="the CSV file to write"
    )
    path = parser.parse_args().out
    run_or_exit(_ranks.jobs(path.name), path.parent, n_jobs=1)
    ranks = _ranks.load_ranks(path)
    n_full = (ranks["certified_rank"] == ranks["n_hidden"]).sum()
    print(f"{n_full} of {len(ranks)} draws are certified to have full rank.")
