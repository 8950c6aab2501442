"""Run the book's studies, or whatever part of them is still missing."""

import argparse
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import joblib

from svmelm.study._stored import audit, plan, timings
from svmelm.study._stored.load import RESULTS
from svmelm.study._stored.problems import PROBLEMS
from svmelm.study._stored.resume import Job, run_jobs

OTHER_TABLES = {
    "entry": plan.entry_jobs,
    "checks": plan.check_jobs,
    "choices": plan.choice_jobs,
    "audit": audit.jobs,
    "timings": timings.jobs,
}
NAMES = [*PROBLEMS, *OTHER_TABLES]


def jobs_of(name: str, *, quick: bool = False) -> Iterator[Job]:
    return plan.jobs(name, quick=quick) if name in PROBLEMS else OTHER_TABLES[name]()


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
    add(
        "--only",
        nargs="+",
        choices=[*NAMES, *(f"{name}-large" for name in PROBLEMS)],
        metavar="NAME",
        help="these problems or tables only",
    )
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

    usual = [*PROBLEMS] if options.quick else [n for n in NAMES if n != "timings"]
    names = ["timings"] if options.timings else options.only or usual
    names = [name.removesuffix("-large") for name in names]
    if options.quick and not set(names) <= PROBLEMS.keys():
        parser.error(f"--quick is for {', '.join(PROBLEMS)}")
    jobs = [
        job
        for name in dict.fromkeys(names)
        for job in jobs_of(name, quick=options.quick)
    ]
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


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so the workers end too
    main()
