"""Run the book's studies, or whatever part of them is still missing."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import joblib

from svmelm.experiments import _audit, _choices, _sample_size, _timings
from svmelm.experiments._large_samples import STUDIES
from svmelm.experiments._load import RESULTS
from svmelm.experiments._resume import Job, run_jobs

NAMES = [*_sample_size.SIZES, *STUDIES, "audit"]


def plan(name: str) -> Iterator[Job]:
    if name == "audit":
        yield from _audit.jobs()
    elif name in STUDIES:
        yield from STUDIES[name].jobs()
        if (problem := STUDIES[name].problem.label) in _choices.RETESTED:
            yield from _choices.jobs(problem)
    else:
        yield from _sample_size.jobs(name)


def run_or_exit(jobs: Sequence[Job], directory: Path, n_jobs: int) -> int:
    try:
        return run_jobs(jobs, directory, n_jobs=n_jobs, progress=True)
    except KeyboardInterrupt:
        print("Interrupted. The same command carries on from here.", file=sys.stderr)
        sys.exit(130)
    except OSError as error:
        sys.exit(
            f"Cannot use {error.filename or directory}: {error.strerror or error}."
        )
    except (ValueError, MemoryError) as error:
        sys.exit(str(error))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m svmelm.study", description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=NAMES, metavar="NAME", help="these studies only")
    add("--quick", action="store_true", help="six repeats, and N up to 100")
    add(
        "--out",
        type=Path,
        help="default: the package's own results, or _build/quick-study",
    )
    add("--jobs", type=int, default=-1, help="workers (default: one a core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's cluster")
    add("--timings", action="store_true", help="instead, run the experiments on cost")
    options = parser.parse_args(arguments)
    if options.timings and (options.only or options.quick or options.scheduler):
        parser.error("--timings runs alone on this machine; it takes only --out")

    names = dict.fromkeys(
        options.only or (_sample_size.SIZES if options.quick else NAMES)
    )
    if options.timings:
        jobs = list(_timings.jobs())
    elif not options.quick:
        jobs = [job for name in names for job in plan(name)]
    elif names.keys() <= _sample_size.SIZES.keys():
        jobs = [job for name in names for job in _sample_size.jobs(name, quick=True)]
    else:
        parser.error(f"--quick is for {', '.join(_sample_size.SIZES)}")
    directory = options.out or (
        Path("_build", "quick-study") if options.quick else RESULTS
    )
    with ExitStack() as stack:
        if options.scheduler:
            from distributed import Client

            try:
                stack.enter_context(Client(options.scheduler))
            except (OSError, ValueError) as error:
                sys.exit(f"Cannot reach the scheduler: {error}")
            stack.enter_context(joblib.parallel_config(backend="dask"))
        count = run_or_exit(jobs, directory, 1 if options.timings else options.jobs)
    print(f"Ran {count} jobs; {directory} is complete. To start afresh, use --out DIR.")
