"""Time `python -m assignments grade` on a made-up class, and print Markdown.

    python -m benchmarks.grading [--students 80] [--jobs 2] [ASSIGNMENT ...]

Every notebook holds the reference's answers, with one line of its own so that none is
taken from the cache. Processor time is counted on Linux and macOS only.
"""

import argparse
import contextlib
import csv
import io
import os
import re
import tempfile
import time
import zipfile
from pathlib import Path

import nbformat

from assignments.__main__ import main as kit
from assignments._release import student_copy
from assignments._sources import is_answer, load_source, name_of, sources


def write_download(path: Path, assignment: str, students: int) -> None:
    notebook = student_copy(assignment, 0)
    answers = {name_of(c): c for c in load_source(assignment, 0).cells if is_answer(c)}
    for cell in filter(is_answer, notebook.cells):
        cell.source = re.sub(
            r" *# (BEGIN|END) SOLUTION\n?", "", answers[cell.id].source
        )
    notebook.cells.append(nbformat.v4.new_code_cell())
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(1, students + 1):
            notebook.cells[-1].source = f"student_number = {number}"
            name = f"fixture_{number}_{number}_{assignment}.ipynb"
            archive.writestr(name, nbformat.writes(notebook))


def measure(assignment: str, students: int, options: list[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        download = Path(folder, "class.zip")
        write_download(download, assignment, students)
        began, processor = time.perf_counter(), sum(os.times()[:4])
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            kit(["grade", str(download), *options])
        elapsed = time.perf_counter() - began
        each = (sum(os.times()[:4]) - processor) / students
        marks = Path(folder, "class-marks/marks.csv").read_text(encoding="utf-8-sig")
    (mark,) = {row["automatic"] for row in csv.DictReader(marks.splitlines())}
    sandbox = "no" if "NO SANDBOX" in printed.getvalue() else "yes"
    return f"| `{assignment}` | {sandbox} | {mark} | {each:.1f} s | {elapsed:.0f} s |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("assignments", nargs="*", help="such as 1-dual (default: all)")
    parser.add_argument("--students", type=int, default=80, help="default: 80")
    parser.add_argument("--jobs", default="2", help="default: 2")
    parser.add_argument("--no-sandbox", action="store_true")
    args = parser.parse_args()
    names = list(sources())
    if args.students < 1 or not set(args.assignments) <= set(names):
        parser.error(f"give at least one student, and choose from {', '.join(names)}")
    options = ["--jobs", args.jobs, *["--no-sandbox"] * args.no_sandbox]
    print(
        f"| Assignment | Sandbox | Mark | Processor, a notebook | Clock, {args.students} |"
    )
    print("|---|---|---|---|---|")
    for assignment in args.assignments or names:
        print(measure(assignment, args.students, options), flush=True)


if __name__ == "__main__":
    main()
