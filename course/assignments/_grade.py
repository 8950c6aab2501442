"""Mark a class."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import LifoQueue

from assignments._assignment import load_assignment
from assignments._autograde import run_once, steps_of
from assignments._download import Student, read_class
from assignments._gradebooks import write_gradebooks
from assignments._identity import follow_students
from assignments._kernel import Kernel
from assignments._likeness import note_likeness
from assignments._marks import Marks
from assignments._reports import write_feedback, write_marking, write_marks
from assignments._sandbox import Limits
from assignments._sources import sources
from assignments._work import Work, find_work
from assignments._worksheet import read_worksheet


def _due(works: list[Work], path: Path) -> list[str]:
    """The assignments that anyone handed in; from a platform, the one that most did."""
    counts = Counter(work.assignment.name for work in works if work.submission.file)
    if not counts:
        named = (w for w in works for file in w.beside if w.assignment.name in file)
        counts = Counter(work.assignment.name for work in named)
    if not counts:
        raise ValueError(
            f"no assignment found in {path}: it must be a download from Canvas or "
            "Moodle, or have one subfolder per student, holding notebooks such as "
            f"{next(iter(sources()))}.ipynb"
        )
    if any(work.student.platform for work in works):
        return [counts.most_common(1)[0][0]]
    return sorted(counts)


def _course_seed(works: list[Work], requested: int | None) -> int:
    counts = Counter(w.submission.seed for w in works if w.submission.seed is not None)
    found = ", ".join(f"seed {seed} in {n}" for seed, n in counts.most_common())
    if requested is None:
        usual, count = counts.most_common(1)[0] if counts else (0, 1)
        if 2 * count <= counts.total():
            raise ValueError(f"the notebooks disagree ({found}): give the course seed")
        return usual
    if counts[requested] < max(counts.values(), default=0):
        raise ValueError(
            f"the notebooks were not released with seed {requested} (found {found})"
        )
    return requested


def _find_work(students: list[Student], path: Path, seed: int | None) -> list[Work]:
    every = [load_assignment(name, 0) for name in sources()]
    works = [work for student in students for work in find_work(student, every)]
    names = _due(works, path)
    seed = _course_seed([work for work in works if work.assignment.name in names], seed)
    due = [load_assignment(name, seed) for name in names]
    return [work for student in students for work in find_work(student, due)]


def run_class(works: list[Work], limits: Limits, cache: Path, jobs: int) -> None:
    """Run whatever code has not been run before. Each job has one judge throughout."""

    def run(work: Work) -> Work:
        steps, judge = steps_of(work.submission, work.assignment), idle.get()
        try:
            work.run = run_once(steps, limits, judge, cache)
            return work
        finally:
            idle.put(judge)

    works = [copy for work in works for copy in work.copies if copy.submission.file]
    sandbox = "NO SANDBOX" if limits.sandbox == "none" else limits.sandbox
    print(f"The students' code runs in: {sandbox}.")
    idle: LifoQueue[Kernel] = LifoQueue()
    for _ in range(jobs):
        idle.put(Kernel(limits, "_judge"))
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for count, work in enumerate(pool.map(run, works), 1):
                name = f"{work.student.name!r} {work.assignment.name}"
                failed = f"checks failed: {len(work.run.problems())}"
                print(f"[{count}/{len(works)}] {name}: {failed}", flush=True)
        finally:  # before the pool's threads end, which would kill their sandboxes
            for judge in [idle.get() for _ in range(jobs)]:
                judge.close()
                idle.put(judge)


def marks_folder(path: Path) -> Path:
    """Not under _build: marks entered by hand must survive a clean."""
    path = path.resolve()
    return path.parent / f"{path.name if path.is_dir() else path.stem}-marks"


def read_works(
    path: Path, out: Path, seed: int | None, worksheet: Path | None
) -> list[Work]:
    students = read_class(path)
    if out.resolve().is_relative_to(path.resolve()):
        raise ValueError(f"{out} is inside {path} and would be taken for a student")
    works = _find_work(students, path, seed)
    Marks(out)  # so that a damaged sheet is reported before the long run

    name, seed = works[0].assignment.name, works[0].assignment.seed
    read_worksheet(students, worksheet, out / f"{name}-worksheet.csv")
    if any(student.platform for student in students):
        follow_students(students, name, out)
    for due in {work.assignment.name for work in works}:
        note_likeness([c for w in works for c in w.copies if w.assignment.name == due])
    print(f"Marking with seed {seed}.")
    return works


def report(works: list[Work], out: Path, *, uploads: bool = True) -> None:
    """Write everything that follows from the runs and the marks entered so far."""
    marks = Marks(out)
    results = [marks.result(work) for work in works]
    marks.save()
    write_marks(results, out / "marks.csv")
    write_feedback(results, out)
    names = {work.assignment.name for work in works}
    for name in names:
        write_marking(results, name, out / "marking")

    for result in results:
        if notes := result.notes() + result.work.asides:
            print(
                f"{result.work.student.name!r} {result.work.assignment.name}:", *notes
            )
    for sheet in (marks.written, marks.overrides):
        for key in sheet.unused():
            if (name := key.partition("/")[0]) in names or name not in sources():
                print(f"Not used: {key} in {sheet.path.name} matches nothing here.")
    finished = sum(result.final is not None for result in results)
    print(
        f"Totals: {finished} of {len(results)}. marks.csv and the feedback are in {out}"
    )
    if uploads and (new := write_gradebooks(results, out)):
        print(
            "To upload, after any earlier ones:", " and then ".join(p.name for p in new)
        )
    if finished < len(results):
        waiting = sum(each.mark is None for r in results for each in r.answers)
        print(
            f"Written answers to mark: {waiting}. "
            f"Rows held: {sum(bool(result.holds) for result in results)}. "
            "Use `mark` in place of `grade`, or fill in written.csv and overrides.csv."
        )
