"""Time svmelm and its peers side by side, and print the results as Markdown."""

import argparse
import os

BENCHMARKS = (
    "ridge",
    "basic",
    "cv",
    "million",
    "svr",
    "svr-other",
    "low-rank",
    "low-rank-elm",
    "low-rank-million",
    "svc",
    "svc-tables",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "--only", choices=BENCHMARKS, action="append", help="repeatable"
    )
    parser.add_argument("--rounds", type=int, default=5, help="default: 5")
    parser.add_argument("--threads", type=int, default=2, help="default: 2")
    parser.add_argument(
        "--quick", action="store_true", help="one round on a twentieth of the rows"
    )
    options = parser.parse_args()
    if min(options.rounds, options.threads) < 1:
        parser.error("--rounds and --threads must be at least 1")

    # BLAS reads these when NumPy is first imported, hence the late imports.
    for library in ("OPENBLAS", "OMP", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = str(options.threads)
    from benchmarks import _elm, _large_svm, _svc, _svr
    from benchmarks._measure import Settings
    from benchmarks._report import print_machine

    settings = Settings(
        rounds=1 if options.quick else options.rounds,
        threads=options.threads,
        quick=options.quick,
    )
    runners = (
        _elm.ridge,
        _elm.basic,
        _elm.cv,
        _elm.million,
        _svr.friedman,
        _svr.other,
        _large_svm.peers,
        _large_svm.against_elm,
        _large_svm.million,
        _large_svm.many_classes,
        _svc.tables,
    )
    print_machine(settings)
    for name, run in zip(BENCHMARKS, runners, strict=True):
        if options.only is None or name in options.only:
            run(settings)


if __name__ == "__main__":
    main()
